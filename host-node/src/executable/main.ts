// The `sayonce` executable.

import { join } from "node:path";

import type { Engine } from "../engine";
import { Crash } from "../instance";
import { machine } from "../machine";
import { codeOf, orNothing } from "../machine/failure";
import { builtin, load } from "../machine/lazy";
import { complain, stopInputBlocking } from "../machine/streams";
import { handOver } from "./native";
import { loadEngine } from "./start";

/** As a Rust program exits after a panic. */
const CRASHED = 101;

/** Even a bug of ours must not get in the agent's way. */
function runHook(engine: Engine, words: string[], timeLimit: number): void {
  const host = machine(__dirname, Date.now() + timeLimit);
  // The time limit stops JavaScript and WebAssembly, but not a read that blocks.
  stopInputBlocking();
  try {
    const run = () => engine.use((exports) => exports.run(host, words));
    Object.assign(globalThis, { sayonceHook: run });
    builtin("vm").runInThisContext("sayonceHook()", { timeout: timeLimit });
  } catch (error) {
    if (error instanceof Crash) orNothing(() => engine.use((exports) => exports.noteCrash(host, words, error.reason)));
    if (codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT")
      orNothing(() => engine.use((exports) => exports.noteTimeout(host, words)));
  }
}

function main(words: string[]): void {
  const engine = loadEngine(join(__dirname, "engine.wasm"));
  const timeLimit = engine.use((exports) => exports.hookTimeLimit(words));
  if (timeLimit !== undefined) {
    runHook(engine, words, timeLimit);
    process.exit(0);
  }
  const host = machine(__dirname);
  const outcome = engine.use((exports) => exports.run(host, words));
  switch (outcome.next) {
    case "exit":
      return process.exit(outcome.code);
    case "mcp":
      return (load(join(__dirname, "mcp.cjs")) as typeof import("./mcp")).serve(outcome, (work) => {
        try {
          return engine.use((exports, isFresh) => {
            if (isFresh) exports.run(host, words);
            return work(exports);
          });
        } finally {
          host.release();
        }
      });
    case "ui":
      return (load(join(__dirname, "ui.cjs")) as typeof import("./ui")).serve(outcome, (work) => {
        try {
          return engine.use(work);
        } catch (error) {
          // The token went with the instance, so the page could not reach a new one.
          return crash(error);
        } finally {
          host.release();
        }
      });
  }
}

function crash(error: unknown): never {
  complain((error as Error).message);
  // With no engine to ask, a hook is known by the words that setup registers.
  process.exit(process.argv[2] === "hook" ? 0 : error instanceof Crash ? CRASHED : 1);
}

function runEngine(): void {
  try {
    main(process.argv.slice(2));
  } catch (error) {
    crash(error);
  }
}

handOver(process.argv.slice(2), runEngine);
