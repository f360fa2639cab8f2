// The command line, MCP and the dashboard do one thing in one way.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { Dashboard } from "../support/dashboard.mjs";
import { idIn } from "../support/mcp.mjs";
import { scenario } from "../support/scenario.mjs";

const ids = ({ memories }) => memories.map((memory) => memory.id);

scenario("an empty edit is refused everywhere", async (box) => {
  const id = box.remember("The logo is blue");
  const dashboard = await Dashboard.start(box);
  const agent = await box.mcp();
  assert.match(box.refusal("edit", id), /say what to change/);
  assert.match(await agent.refusal("update_memory", { id }), /say what to change/);
  assert.match(await dashboard.refusal("edit", { id, change: {} }), /say what to change/);
});

scenario("an edit in the dashboard says what it contradicts", async (box) => {
  const old = box.remember("The staging port is 8080");
  const id = box.remember("The logo is blue");
  const dashboard = await Dashboard.start(box);
  const { notes } = await dashboard.call("edit", { id, change: { text: "The staging port is 9090" } });
  assert.match(notes.join("\n"), new RegExp(`seems to contradict ${old}`));
});

scenario("only another live memory replaces one", async (box) => {
  const id = box.remember("The logo is blue");
  const gone = box.remember("Invoices go out on Mondays");
  box.run("forget", gone);
  const dashboard = await Dashboard.start(box);
  for (const successor of [id, gone]) {
    assert.match(await dashboard.refusal("forget", { id, replaced_by: successor }), /only another live memory/);
  }
  assert.deepEqual(ids(box.json("list")), [id]);
});

scenario("an agent names the scope to replace a memory for every project, and the user need not", async (box) => {
  const agent = await box.mcp();
  const old = idIn(await agent.call("remember", { text: "The port is 8080", scope: "user" }));
  assert.match(await agent.refusal("remember", { text: "The port is 9090", replaces: old }), /is for every project/);
  assert.equal(box.json("remember", "The port is 9090", "--replaces", old).scope, "user");
});

scenario("broken settings stop the user, who can mend them, and not the agent", async (box) => {
  box.remember("The logo is blue");
  box.write(join(box.store, "config.toml"), "capture = = on");
  const dashboard = await Dashboard.start(box);
  const agent = await box.mcp();
  assert.match(box.refusal("list"), /config\.toml/);
  assert.match(await dashboard.refusal("search"), /config\.toml/);
  assert.equal((await dashboard.call("doctor")).ok, false);
  assert.match(await agent.call("recall", { query: "logo" }), /blue/);
});

for (const [frontEnd, forget] of Object.entries({
  "command line": (box, id, cwd) => box.run("forget", id, { cwd }),
  dashboard: async (box, id, cwd) => (await Dashboard.start(box, { cwd })).call("forget", { id }),
})) {
  scenario(`forgetting from the ${frontEnd} registers the project, and a dry run does not`, async (box) => {
    const id = box.remember("I like short answers", "--user");
    const cwd = box.newProject("depot");
    box.run("forget", id, "--dry-run", { cwd });
    assert.doesNotMatch(box.run("project", "list"), /depot/);
    await forget(box, id, cwd);
    assert.match(box.run("project", "list"), /depot/);
  });
}

scenario("what a page acts on comes as fields", async (box) => {
  const rule = box.remember("Never run git push --force", "--kind", "rule");
  const file = box.write("src/price.ts", "export const cents = 1;\n");
  const note = box.remember("Prices are kept in cents", "--file", "src/price.ts");
  const dashboard = await Dashboard.start(box);
  const shown = await dashboard.call("show", { id: rule });
  assert.match(shown.check_stops, /^`git push/);
  assert.equal(shown.usage.needs_action, false);

  assert.equal(box.json("show", note).stale, undefined);
  fs.rmSync(file);
  assert.equal(box.json("show", note).stale, true);

  const fixable = async () => (await dashboard.call("doctor")).checks.filter((check) => check.fixable);
  assert.deepEqual(await fixable(), []);
  box.run("hook", { input: "{ not JSON" });
  assert.equal((await fixable())[0].name, "fault");
  await dashboard.call("doctor", { fix: true });
  assert.deepEqual(await fixable(), []);
});
