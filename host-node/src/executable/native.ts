// Hands a command to the native executable, where npm has installed one for this platform.

import { dirname, join, sep } from "node:path";

import { orNothing } from "../machine/failure";
import { builtin, load } from "../machine/lazy";

declare const SAYONCE_VERSION: string;

const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function nativeExecutable(): string | undefined {
  // Setup's copy of this script is there because no executable was, and must not pay for the search.
  if (!__dirname.includes(`${sep}node_modules${sep}`)) return undefined;
  const name = `@sayonce/${process.platform}-${process.arch}/package.json`;
  const manifest = orNothing(() => load.resolve(name, { paths: [__dirname] }));
  if (!manifest) return undefined;
  const version = orNothing(() => (load(manifest) as { version: string }).version);
  if (version !== SAYONCE_VERSION) return undefined;
  return join(dirname(manifest), process.platform === "win32" ? "sayonce.exe" : "sayonce");
}

/** Ends as the executable does. `otherwise` runs instead if there is none, or it cannot be started. */
export function handOver(words: string[], otherwise: () => void): void {
  const executable = nativeExecutable();
  const child = executable && orNothing(() => builtin("child_process").spawn(executable, words, { stdio: "inherit" }));
  if (!child) return otherwise();
  if (child.pid === undefined) return void child.once("error", otherwise);
  for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal);
    process.exitCode = 1;
    process.kill(process.pid, signal);
  });
}
