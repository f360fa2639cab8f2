// Drives the real clients against a scripted model.
//
// Invariant: a client sees a throwaway home, a dummy key, a cleared environment, and no network but its own loopback.
// It needs Linux, with `unshare` and `ip`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

import { executableOf } from "./install.mjs";

const inside = fileURLToPath(new URL("inside.mjs", import.meta.url));

/**
 * Runs a client to its end, and fails unless it exits 0.
 *
 * @param {string} client A key of `MODELS`.
 * @param {object} options
 * @param {string} options.home A throwaway home folder.
 * @param {string} options.cwd A git repository.
 * @param {string} [options.prompt] Starts a headless session; without it, `args` is the whole command line.
 * @param {object[]} [options.steps] The model's replies, in order. After them it says "Done."
 * @param {string[]} [options.args] More arguments.
 * @param {string[]} [options.path] Folders to put first on the PATH.
 * @param {object} [options.env] More variables.
 * @returns {Promise<{stdout: string, stderr: string, requests: object[]}>} `requests` holds each turn's request body.
 */
export async function runClient(client, { home, cwd, prompt, steps = [], args = [], path = [], env = {} }) {
  assert.equal(process.platform, "linux", "the real clients run in a network namespace, which only Linux has");
  assert.notEqual(resolve(home), homedir(), "give the client a throwaway home");
  const executable = executableOf(client);
  const scratch = mkdtempSync(join(tmpdir(), "sayonce-client-"));
  try {
    // Node alone, since its own folder may hold globally installed programs.
    const bin = join(scratch, "bin");
    mkdirSync(bin);
    symlinkSync(executableOf("node"), join(bin, "node"));
    const PATH = [bin, ...path, "/usr/bin", "/bin"].join(":");
    const environment = { HOME: home, PATH, TMPDIR: scratch, SHELL: "/bin/bash", LANG: "C.UTF-8", ...env };

    const namespaces = process.getuid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
    const start = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, inside];
    const child = spawn("unshare", [...namespaces, ...start], { env: { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" } });
    // If the namespace is refused nobody reads the job, and the assertion below gives the reason.
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify({ client, executable, cwd, prompt, steps, args, env: environment }));
    const [output, errors, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    assert.equal(status, 0, `cannot run ${client} in a private network namespace:\n${errors}`);

    const { code, ...result } = JSON.parse(output);
    assert.equal(code, 0, `${client} failed:\n${result.stderr}\n${result.stdout}`);
    return result;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Every string in a request, so that a test can ask what the model was told wherever the client put it. */
export function toldIn(request) {
  if (typeof request === "string") return request;
  return request && typeof request === "object" ? Object.values(request).map(toldIn).join("\n") : "";
}

/** How many times the model was told `phrase` in one request. */
export function timesTold(request, phrase) {
  return toldIn(request).split(phrase).length - 1;
}
