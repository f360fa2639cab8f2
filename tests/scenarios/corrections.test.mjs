// The user's own words, caught as they correct the agent.

import assert from "node:assert/strict";
import fs from "node:fs";

import { scenario } from "../support/scenario.mjs";

const caught = (box) => box.memories("--kind", "correction", "--kind", "rule", "--kind", "preference");

function afterWork(box, task = "Write the changelog entry for the export feature") {
  const session = box.session();
  session.prompt(task);
  session.stop("The entry is written.");
  return session;
}

scenario("a correction is kept with its task as a candidate, silently, and is injected once confirmed", (box) => {
  assert.equal(afterWork(box).prompt("No, that's too chatty. Keep it to one line.").notice, "");
  const [{ id, kind, task, origin, tier }] = caught(box);
  assert.deepEqual(
    [kind, task, origin, tier],
    ["correction", "Write the changelog entry for the export feature", "observed", "candidate"],
  );
  const similar = "Write the changelog entry for the import feature";
  assert.deepEqual([box.recall("chatty"), box.json("review").memories[0].id], [[id], id]);
  assert.doesNotMatch(box.injected(similar) + box.session().start().context, /one line/);
  box.run("edit", id, "--confirm");
  assert.match(box.injected(similar), /Keep it to one line/);
  assert.equal(box.injected("Speed up the image resizer"), "");
});

scenario("a plainly standing one becomes a rule that guards at once", (box) => {
  assert.match(afterWork(box).prompt("From now on, never run git push --force").notice, /kept a rule.*guards/);
  assert.equal(box.session().propose("git push -f origin main").decision, "deny");
});

scenario("corrections are caught in other languages, and questions and logs are not", (box) => {
  const kept = [
    "不对，不要用 var，用 const",
    "Không, đừng dùng var, hãy dùng let",
    "違う、varは使わないで",
    "Nein, benutze keine Tabs",
  ];
  const others = [
    "Why not use a map here?",
    "Now add a test for it",
    "error: never type is not allowed here\n  at a.rs:3:1",
  ];
  for (const text of [...kept, ...others]) afterWork(box).prompt(text);
  assert.deepEqual(
    caught(box)
      .map((memory) => memory.text)
      .reverse(),
    kept,
  );
});

scenario("a correction that recurs counts as violated and is suggested as a rule", (box) => {
  const words = "No, don't mention internal ticket numbers";
  afterWork(box).prompt(words);
  const again = afterWork(box);
  assert.match(again.prompt(words).notice, /said this before.*Undo: sayonce forget/);
  assert.match(box.session().start().context, /internal ticket numbers/);
  again.stop();
  const [{ id, question }, ...others] = box.json("review").memories;
  assert.deepEqual([question, others], ["suggested_rule", []]);
  assert.equal(box.json("show", id).usage.violated, 1);
  box.run("edit", id, "--kind", "rule");
  assert.deepEqual(box.json("review").memories, []);
  assert.ok(box.session().start().context.includes(id));
});

scenario("what a rule says already counts towards that rule", (box) => {
  const rule = box.remember("Use pnpm, never npm", "--kind", "rule");
  for (let n = 0; n < 2; n++) assert.equal(afterWork(box).prompt("No! I told you not to use npm").notice, "");
  assert.deepEqual(
    caught(box).map(({ id, text, origin, repeats }) => [id, text, origin, repeats]),
    [[rule, "Use pnpm, never npm", "user", 2]],
  );
  afterWork(box).prompt("You can use npm again from now on");
  assert.ok(box.memories("--kind", "rule").some((memory) => memory.contradicts?.includes(rule)));
});

scenario("new work asked for beside a rule is a task of its own", (box) => {
  const session = box.session();
  session.prompt("Paginate the orders endpoint with cursors");
  session.wrote("src/orders.ts", "export function pageOrders() {}");
  session.stop();
  session.prompt("Never mention Project Falcon in commit messages. Also bump the version.");
  session.wrote("package.json", "{}");
  session.stop();
  const titles = box.memories("--kind", "episode").map((episode) => episode.title);
  assert.deepEqual(titles.sort(), ["Also bump the version", "Paginate the orders endpoint with cursors"]);
});

scenario("what the user asks to have remembered is kept without a task, for review", (box) => {
  assert.match(afterWork(box).prompt("Remember that staging is at stage.example.com").notice, /kept a correction/);
  assert.equal(box.json("review").memories[0].task, undefined);
  assert.match(box.injected("Where is staging? Open stage.example.com"), /staging is at/);
});

scenario("feedback typed with a rejection is read from the transcript, once", (box) => {
  const use = { type: "tool_use", id: "toolu_1", name: "Bash", input: { command: "touch a.txt" } };
  const result = { type: "tool_result", tool_use_id: "toolu_1", is_error: true, content: "rejected" };
  const rejection = { type: "user", message: { content: [result] }, toolDenialKind: "user-rejected" };
  const records = [
    { type: "assistant", message: { content: [use] } },
    rejection,
    { ...rejection, userFeedback: "Name it b.txt", timestamp: "2026-01-01T00:00:00Z" },
  ];
  const [session, fork] = [box.session(), box.session()];
  session.prompt("Create the marker file");
  fs.writeFileSync(session.transcript, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  for (let n = 0; n < 2; n++) assert.deepEqual(session.stop().output, {});
  fork.start("fork");
  fs.copyFileSync(session.transcript, fork.transcript);
  fork.stop();
  const summary = caught(box).map(({ text, task, draft, repeats }) => [text, task, draft, repeats]);
  assert.deepEqual(summary, [["Name it b.txt", "Create the marker file", "touch a.txt", undefined]]);
});
