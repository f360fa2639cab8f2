// Short ids, the status, moving between scopes, and hints under npx.

import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, basename, join } from "node:path";

import { idIn } from "../support/mcp.mjs";
import { scenario } from "../support/scenario.mjs";

scenario("a unique prefix names a memory, and a shared one lists the matches", (box) => {
  // There are more of them than letters in an id.
  box.load(Array.from({ length: 33 }, (_, at) => ({ text: `Shard ${at} listens on its own port` })));
  const ids = box.memories("--limit", "50").map(({ id }) => id);
  const twins = ids.map((id) => ids.filter((other) => other[0] === id[0])).find((group) => group.length > 1);
  const check = () => {
    assert.equal(box.json("show", twins[0].slice(0, 8).toUpperCase()).id, twins[0]);
    const message = box.refusal("forget", twins[0][0]);
    assert.ok(
      twins.every((id) => message.includes(id)),
      message,
    );
  };
  check();
  box.run("index");
  check();
  assert.match(box.refusal("forget", ""), /no memory has the id/);
  assert.deepEqual(box.json("forget", twins[0].slice(0, 8)).forgotten, [twins[0]]);
});

scenario("a prefix names a turn", (box) => {
  const session = box.session();
  session.prompt("Why is the ledger kept in cents?");
  session.stop("Floats lost money in the ledger.");
  const [id] = box.recall("ledger cents");
  assert.equal(box.json("show", id.slice(0, 6)).id, id);
  assert.equal(box.json("status").turns, 1);
});

scenario("an agent cannot lift a blocking rule by a prefix of its id", (box) => {
  const id = box.remember("Never use npm", "--kind", "rule", "--guard", "block");
  const session = box.session();
  session.propose("npm install");
  const stops = (prefix) => JSON.stringify(session.propose(`sayonce forget ${prefix}`)).includes(id);
  assert.deepEqual([id.slice(0, 3), "iii"].map(stops), [true, false]);
});

scenario("status tells what is connected, known and waiting", (box) => {
  assert.match(box.run("status"), /Connected +nothing/);
  box.run("setup", "cursor");
  box.remember("Reply briefly", "--user");
  const session = box.session();
  session.prompt("Add the cart total");
  session.ran("ls");
  session.stop();
  session.prompt("No, use a map for the totals instead");
  const { clients, memories, waiting } = box.json("status");
  assert.deepEqual(clients, ["cursor"]);
  assert.deepEqual(memories, { advice: 1, candidate: 1, history: 0, user: 1 });
  assert.deepEqual(waiting, { review: 1, team: 0 });
});

scenario("edit --scope moves a memory there and back, as it is", (box) => {
  const elsewhere = { cwd: box.newProject("blog") };
  const old = box.json("remember", "Never use npm", "--kind", "rule", "--reason", "one lock file", "--pin");
  const moved = box.json("edit", old.id, "--scope", "user");
  assert.deepEqual({ ...moved, id: old.id }, { ...old, scope: "user" });
  assert.deepEqual(box.recall("npm", elsewhere), [moved.id]);
  assert.equal(box.json("show", old.id).retired.replaced_by, moved.id);

  // As after a crash between the two writes.
  box.run("restore", old.id);
  assert.equal(box.json("edit", old.id, "--scope", "user").id, moved.id);

  const back = box.json("edit", moved.id, "--scope", "project");
  assert.deepEqual(
    box.memories().map(({ id }) => id),
    [back.id],
  );
  assert.deepEqual(box.recall("npm", elsewhere), []);
});

scenario("words for all of one's projects get the user's scope", async (box) => {
  assert.equal(box.json("remember", "I sign commits in all my projects").scope, "user");
  assert.equal(box.json("remember", "Admins see the tasks in all projects").scope, "project");
  for (const prompt of ["In all my projects, never use yarn", "Never use npm in any of my repos"]) {
    box.session().prompt(prompt);
    const caught = box.memories().find(({ text }) => text === prompt);
    assert.deepEqual([caught.scope, caught.tier, caught.guard], ["user", "advice", "on"], prompt);
  }

  box.run("setup", "claude-code", "--allow-tools");
  const { context } = box.session().prompt("Changelog entries should be in the past tense, in all my projects");
  assert.match(context, /sayonce-ask/);
  const reply = await (await box.mcp()).call("remember", { text: "Write changelog entries in the past tense" });
  assert.equal(box.json("show", idIn(reply)).scope, "user");
});

scenario("under npx hints name npx, and stored text stays as it is", (box, context) => {
  const [node, script] = box.host.command;
  if (!script) return context.skip("only Node is run through npx");
  const copy = join(box.home, "_npx/node_modules/sayonce/dist");
  fs.cpSync(dirname(script), copy, { recursive: true });
  const host = { ...box.host, command: [node, join(copy, basename(script))] };
  const text = "On Fridays run `sayonce sync`";
  const id = box.remember(text);
  assert.ok(box.run("list", { host }).includes(text));
  assert.match(box.run("forget", id, { host }), /Undo: npx sayonce restore/);
  assert.match(box.refusal("edit", id, "--pin", { host }), /`npx sayonce restore/);
});
