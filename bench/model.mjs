// Times cold prompt hooks with each model, at 10,000 memories, beside an empty Node process. Linux and macOS only.
//
//   SAYONCE_TEST_PROFILE=release node bench/model.mjs [MODEL]…

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

import { hosts, native, root } from "../tests/support/hosts.mjs";
import { inBox } from "../tests/support/scenario.mjs";

const MEMORIES = 10_000;
const ROUNDS = 15;
const NETWORK = /^(HF_\w+|SSL_CERT_\w+|(HTTPS?|ALL|NO)_PROXY)$/i;
/** Prints the processor time of a command, which holds on a busy machine where the time on the clock does not. */
const TIMED = 'TIMEFORMAT="%3R %3U %3S"; time "$@" >/dev/null';

const words = fs.readFileSync(join(root, "docs/store-format.md"), "utf8").match(/[A-Za-z]+/g);
const run = (start, length) => Array.from({ length }, (_, at) => words[(start + at) % words.length]).join(" ");
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

function measure(box, command, input) {
  const options = { cwd: box.project, env: box.env, input, encoding: "utf8" };
  const { status, stderr } = spawnSync("bash", ["-c", TIMED, "bash", ...command], options);
  assert.equal(status, 0, stderr);
  const [clock, user, system] = stderr.split(" ").map((seconds) => 1000 * seconds);
  return { clock, processor: user + system };
}

await inBox(native, (box) => {
  const env = { HF_HOME: join(homedir(), ".cache/huggingface") };
  Object.assign(env, Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK.test(name))));
  box.load(
    Array.from({ length: MEMORIES }, (_, n) => ({
      id: `m${n}`,
      text: `${run(n * 7, 4)} ${run(n * 13 + (n >> 6), 3)}`,
    })),
  );
  for (const model of process.argv.length > 2 ? process.argv.slice(2) : ["none", "minilm", "multilingual"]) {
    box.run("model", "use", model, { env });
    const samples = {};
    for (let round = 0; round < ROUNDS; round++) {
      (samples["empty node"] ??= []).push(measure(box, [process.execPath, "-e", ""]));
      for (const [host, length] of hosts.flatMap((host) => [
        [host, 15],
        [host, 100],
      ])) {
        // A long line that opens several sessions is taken for a wrapper's, and is not searched for.
        const prompt = `${run(round * 53, length)} ${model} ${host.name}`;
        const input = box.session().payload("UserPromptSubmit", { prompt });
        (samples[`${host.name}, ${length} words`] ??= []).push(measure(box, [...host.command, "hook"], input));
      }
    }
    assert.ok(!fs.existsSync(join(box.store, "faults.jsonl")), "a hook failed");
    const medians = (all) =>
      Object.fromEntries(["clock", "processor"].map((kind) => [kind, Math.round(median(all.map((it) => it[kind])))]));
    console.log(`${model}, median ms`);
    console.table(Object.fromEntries(Object.entries(samples).map(([name, all]) => [name, medians(all)])));
  }
});
