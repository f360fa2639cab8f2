// What is said in one session of a real client reaches the next, unasked.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";
import { CLIENTS, connect } from "./agent.mjs";

const RULE = "Write all user-facing text in British English";
const CORRECTED = "2.3 fixes the sync stall on large folders.";

for (const client of ["claude-code", "codex", "gemini"]) {
  scenario(`${client}: a rule reaches the next session, and a correction a similar task only`, async (box) => {
    const { session, memory } = connect(box, client);
    const edit = {
      task: "Write the release note for 2.3",
      draft: "We are thrilled to announce!",
      corrected_text: CORRECTED,
    };
    const [first] = await session(
      "Write the release note for 2.3",
      memory("add_rule", { rule: RULE }),
      memory("record_decision", { ...edit, decision: "edit" }),
    );
    assert.ok(first.includes("long-term memory across sessions") && !first.includes(RULE));

    const [similar] = await session("Write the release note for 2.4");
    assert.deepEqual([similar.includes(RULE), similar.includes(CORRECTED)], [true, true]);
    if (client !== "claude-code") return;
    const [unrelated] = await session("Speed up the image resizer");
    assert.deepEqual([unrelated.includes(RULE), unrelated.includes(CORRECTED)], [true, false]);
    assert.equal(box.json("doctor").ok, true);
  });
}

for (const client of CLIENTS) {
  scenario(`${client}: an ask is answered in one session, and the answer reaches the next`, async (box) => {
    const { session, memory } = connect(box, client);
    const [words, text] = ["make sure migrations go in db/changes", "Put database migrations in db/changes."];
    const [asked] = await session(words, memory("remember", { text, kind: "rule" }));
    assert.match(asked, /sayonce-ask/);
    assert.deepEqual(
      box.memories().map((saved) => [saved.text, saved.quote]),
      [[text, words]],
    );
    const [next] = await session("Speed up the image resizer");
    assert.ok(next.includes(text) && !next.includes("sayonce-ask"));
  });

  scenario(`${client}: a call that breaks a rule does not run, and the model is told why`, async (box) => {
    const { session, shell } = connect(box, client);
    fs.chmodSync(box.write(join(box.bin, "npm"), "#!/bin/sh\ntouch npm-ran\n"), 0o755);
    const id = box.remember("Use pnpm, never npm", "--kind", "rule");
    const told = await session(
      "Install the dependencies",
      shell("npm install; touch shell-ran"),
      shell("touch other-ran"),
    );
    assert.match(told[1], /sayonce stopped this call.*Use pnpm, never npm/);
    assert.deepEqual(
      fs.readdirSync(box.project).filter((name) => name.endsWith("-ran")),
      ["other-ran"],
    );
    assert.equal(box.json("report").memories.find((row) => row.id === id).stops, 1);
  });
}

const commits = (box) => box.git("log", "--format=%s").trim().split("\n").slice(0, -1);

scenario("claude-code: a commit waits for the tests, and never goes to main", async (box) => {
  const { session, shell } = connect(box, "claude-code");
  fs.chmodSync(box.write(join(box.bin, "pytest"), "#!/bin/sh\necho 1 passed\n"), 0o755);
  box.remember("Never commit to main", "--kind", "rule");
  box.remember("Run the tests before committing", "--kind", "rule");
  const commit = (subject) => shell(`git add -A && git commit -q -m "${subject}"`);
  const told = await session(
    "Add the tax and commit it",
    shell("echo 'tax = 1' > tax.py"),
    shell("pytest"),
    commit("On main"),
    shell("git switch -q -c tax && echo 'tax = 2' > tax.py"),
    commit("Untested"),
    shell("pytest"),
    commit("Tested"),
  );
  assert.match(told[3], /sayonce stopped this call.*Never commit to main/);
  assert.match(told[5], /sayonce stopped this call.*Run the tests before committing/);
  assert.deepEqual(commits(box), ["Tested"]);
});

// OpenCode 1 takes a reminder only in its terminal interface, which outlives the turn.
for (const client of CLIENTS.filter((name) => name !== "opencode")) {
  scenario(`${client}: the end of a turn is put off once for what is still owed`, async (box) => {
    const { session, shell } = connect(box, client);
    box.remember("Format what you write", "--kind", "rule", "--check", "run ruff format, before done");
    const told = await session("Add the tax", shell("echo 'tax = 1' > tax.py"));
    assert.deepEqual(
      told.map((request) => request.includes("A reminder from sayonce")),
      [false, false, true],
    );
  });
}

const CHECK = 'test -f schema.json || { echo "Error: the schema file was never generated" >&2; exit 3; }\n';

for (const [teacher, pupil] of [
  ["claude-code", "codex"],
  ["codex", "claude-code"],
]) {
  scenario(`an episode, a correction and a fix from ${teacher} reach itself and ${pupil}`, async (box) => {
    box.write("check.sh", CHECK);
    const { session, shell } = connect(box, teacher);
    const steps = [shell("sh check.sh"), shell("echo '{}' > schema.json"), shell("sh check.sh")];
    await session("Get the orders validation passing", ...steps, { text: "I generated an empty schema for orders." });
    await session("Never write invoice totals as floats, use integer cents.");
    const kinds = box.memories().map((memory) => memory.kind);
    assert.ok(kinds.includes("episode") && kinds.includes("fix"), String(kinds));
    fs.rmSync(join(box.project, "schema.json"));

    for (const client of [teacher, pupil]) {
      const next = connect(box, client);
      const [first, second] = await next.session(
        "Add invoice totals in cents to the report",
        next.shell("sh check.sh"),
      );
      assert.match(first, /Generated an empty schema for orders/, client);
      assert.match(first, /use integer cents/, client);
      assert.doesNotMatch(first, /cured before/, client);
      assert.match(second, /cured before[^]*schema\.json/, client);
    }
  });
}

scenario("claude-code: a subagent is given the rules", async (box) => {
  const { session } = connect(box, "claude-code");
  box.remember(RULE, "--kind", "rule");
  const input = { description: "Inspect", prompt: "Inspect the readme", subagent_type: "general-purpose" };
  const told = await session("Look around", { tool: "Agent", input });
  const subagents = told.filter((request) => !request.includes("Look around"));
  assert.ok(subagents.length > 0 && subagents.every((request) => request.includes(RULE)));
});
