// Which advice a session starts with, what waits for its occasion, and what has expired.

import assert from "node:assert/strict";
import { join } from "node:path";

import { idIn } from "../support/mcp.mjs";
import { scenario } from "../support/scenario.mjs";

const idsIn = (context) => [...context.matchAll(/^- \[(\w{12})\] /gm)].map((match) => match[1]);
const manyRules = (more) =>
  Array.from({ length: 100 }, (_, n) => ({ kind: "rule", text: `Module m${n} is reviewed by its owner`, ...more }));

scenario("imported and agent-written rules never push out the user's own, even when pinned", async (box) => {
  const own = [box.remember("Write in British English", "--kind", "rule"), box.remember("Staging resets on Mondays")];
  box.load(manyRules({ pinned: true }));
  const mcp = await box.mcp();
  for (let n = 0; n < 60; n++) await mcp.call("add_rule", { rule: `Service s${n} is deployed by its own pipeline` });
  const shown = idsIn(box.session().start().context);
  assert.ok(own.every((id) => shown.includes(id)));
});

scenario("what was said again or violated comes before what is merely recent", (box) => {
  const [violated, repeated, plain] = ["Never run `yarn`", "Don't log customer addresses", "Keep functions short"].map(
    (text) => box.remember(text, "--kind", "rule"),
  );
  const session = box.session();
  session.propose("yarn install");
  session.prompt("Stop, don't log customer addresses!");
  session.stop();
  const order = idsIn(box.session().start().context);
  assert.deepEqual(order.slice(0, 3), [repeated, violated, plain]);
});

scenario("what does not fit arrives before the call or with the request that it names, once", (box) => {
  const waiting = [
    "Commit subjects start with the ticket key",
    "Open pull requests as drafts",
    "Code in src/api/ returns typed errors",
  ];
  const [commit, pull, api] = waiting.map((text) => box.remember(text, "--kind", "rule"));
  box.run("config", "set", "inject.start_bytes", "0");
  const session = box.session();
  session.start();
  assert.deepEqual(session.propose("git status").output, {});
  const { context, decision } = session.propose("git commit -m 'Round totals'");
  assert.deepEqual([idsIn(context), decision], [[commit], ""]);
  assert.deepEqual(session.propose("git commit --amend").output, {});
  assert.deepEqual(idsIn(session.prompt("now make a PR").context), [pull]);
  const tool_input = { file_path: join(box.project, "src/api/a.ts"), content: "" };
  assert.deepEqual(idsIn(session.fire("PreToolUse", { tool_name: "Write", tool_input }).context), [api]);
});

scenario("after its last day a memory is not injected and stops nothing", async (box) => {
  const id = box.remember("Never run `yarn`", "--kind", "rule", "--until", "2999-01-31");
  const holds = () => [box.session().start().context.includes(id), box.session().propose("yarn").decision === "deny"];
  assert.match(box.run("list"), /until 2999-01-31/);
  assert.deepEqual(holds(), [true, true]);
  box.run("edit", id, "--until", "today");
  assert.deepEqual(holds(), [true, true]);
  box.run("edit", id, "--until", "yesterday");
  assert.deepEqual(holds(), [false, false]);
  assert.match(box.run("recall", "yarn"), /expired after/);
  box.run("edit", id, "--until", "");
  assert.deepEqual(holds(), [true, true]);
  assert.match(box.refusal("remember", "x", "--until", "soonish"), /not a clear date/);

  const mcp = await box.mcp();
  const fact = idIn(await mcp.call("remember", { text: "The audit freeze is on", until: "2001-01-01" }));
  assert.equal(box.injected("is the audit freeze on"), "");
  await mcp.call("update_memory", { id: fact, until: "never" });
  assert.ok(box.injected("is the audit freeze on").includes(fact));
});

scenario("a long rule is cut between sentences or not at all", (box) => {
  box.remember(`Deploy on weekdays. ${"Mind the queue and ".repeat(80)}never on Fridays.`, "--kind", "rule");
  assert.match(box.session().start().context, /: Deploy on weekdays\. \(get_memory has the rest\)$/m);
});
