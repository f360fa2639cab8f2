// Times the native hooks on a store of that many memories and 200 rules with checks, a third of which concern every edit.
//
//   node bench/rules.mjs 100000

import { spawnSync } from "node:child_process";
import { join } from "node:path";

import { native } from "../tests/support/hosts.mjs";
import { inBox } from "../tests/support/scenario.mjs";
import { compare } from "./timing.mjs";
import { times, words } from "./words.mjs";

const RULES = 200;
const SESSIONS = 55;
const CHECKS = [(n) => `ban tool${n} --force`, (n) => `protect vendor${n}/**`, (n) => `ban-in-edit legacy${n}`];

await inBox(native, (box) => {
  box.load(times(Number(process.argv[2]), (_, id) => ({ id, text: words(24) })));
  times(RULES, (_, n) => box.remember(`Rule ${n}: ${words(8)}`, "--kind", "rule", "--check", CHECKS[n % 3](n)));
  box.run("index");
  const edit = () => ({ file_path: join(box.project, "src/cart.ts"), old_string: words(30), new_string: words(60) });
  const commands = {
    "empty process": () => spawnSync("true", { env: box.env, input: "" }),
    "session start": (session) => session.start(),
    prompt: (session) => session.prompt(`Add ${words(12)}`),
    "before an edit": (session) => session.fire("PreToolUse", { tool_name: "Edit", tool_input: edit() }),
    "after an edit": (session) => session.fire("PostToolUse", { tool_name: "Edit", tool_input: edit() }),
    "before a command": (session) => session.propose("cargo test"),
    "after a command": (session) => session.ran("cargo test", "ok"),
    Stop: (session) => session.stop(`Added ${words(20)}.`),
  };
  compare(
    commands,
    times(SESSIONS, () => box.session()),
  );
});
