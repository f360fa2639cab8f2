// Times the native prompt hook with and without a long history, and a search of it. The commands take turns.
//
//   SAYONCE_TEST_HOSTS=native SAYONCE_TEST_PROFILE=release node bench/history.mjs 100000

import { spawnSync } from "node:child_process";

import { native } from "../tests/support/hosts.mjs";
import { inBox } from "../tests/support/scenario.mjs";
import { Transcript } from "../tests/support/transcript.mjs";
import { compare, milliseconds } from "./timing.mjs";
import { times, words } from "./words.mjs";

const MEMORIES = 10_000;
const TURNS_PER_SESSION = 50;
const ROUNDS = 200;
const HOUR = 3_600_000;

function addHistory(box, turns) {
  const sessions = turns / TURNS_PER_SESSION;
  times(sessions, (_, at) => {
    const session = new Transcript(box.project, { time: Date.now() - (sessions - at) * HOUR });
    times(TURNS_PER_SESSION, () => session.prompt(`Explain ${words(20)}`).stop(`${words(60)}. ${words(60)}.`));
    box.write(session.path(box.home), `${session}`);
  });
  const taken = milliseconds(() => box.run("import", "--from", "claude-code"));
  console.log(`import: ${(taken / 1000).toFixed(0)} s; store: ${(box.bytesStored() / 1e6).toFixed(0)} MB`);
}

await inBox(native, (plain) =>
  inBox(native, (long) => {
    const rows = times(MEMORIES, (_, id) => ({ id, text: words(24) }));
    for (const box of [plain, long]) box.load(rows);
    addHistory(long, Number(process.argv[2]));
    for (const box of [plain, long]) box.run("index");
    const commands = {
      "empty process": () => spawnSync("true", { env: plain.env, input: "" }),
      "prompt hook, no history": (prompt) => plain.injected(prompt),
      "prompt hook": (prompt) => long.injected(prompt),
      search: (prompt) => long.run("recall", "--", prompt),
    };
    const prompts = times(ROUNDS, () => words(12));
    compare(commands, prompts);
  }),
);
