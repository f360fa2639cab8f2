// Of two memories that disagree, one is the current answer.

import assert from "node:assert/strict";

import { idIn } from "../support/mcp.mjs";
import { scenario } from "../support/scenario.mjs";

const port = (box, number, ...flags) => box.remember(`The admin port is ${number}`, ...flags);
const portsGiven = (box) =>
  [...box.injected("what is the admin port").matchAll(/admin port is (\d+)/g)].map((it) => it[1]);
const questions = (box) => box.json("review").memories.map((memory) => memory.id);
const stopped = (box, cwd) =>
  ["npm", "pnpm"].filter((program) => box.session({ cwd }).propose(`${program} i`).decision);

scenario("rewording the older memory makes it the latest word", (box) => {
  const [older, newer] = [port(box, 8080), port(box, 9090)];
  assert.match(box.run("edit", older, "--text", "The admin port is 7070"), new RegExp(`contradict ${newer}`));
  assert.deepEqual([portsGiven(box), questions(box)], [["7070"], [older]]);
});

scenario("rewording either memory to something else ends the contradiction", (box) => {
  const [older, newer] = [port(box, 8080), port(box, 9090)];
  box.run("edit", newer, "--text", "The metrics port is 9090");
  assert.deepEqual([portsGiven(box), questions(box)], [["8080"], []]);
  port(box, 7070);
  box.run("edit", older, "--text", "Invoices go by post");
  assert.deepEqual([box.json("recall", "invoices").results[0].caveats, questions(box)], [undefined, []]);
});

scenario("a rule guards again once its rival says something else", (box) => {
  box.remember("Use pnpm, never npm", "--kind", "rule");
  const rival = box.remember("Use npm, never pnpm", "--kind", "rule");
  assert.deepEqual(stopped(box), ["pnpm"]);
  box.run("edit", rival, "--text", "Keep functions short");
  assert.deepEqual(stopped(box), ["npm"]);
});

scenario("what is said again is current, and stays so when it is confirmed", (box) => {
  const [id] = [port(box, 8080), port(box, 9090), port(box, 8080)];
  assert.deepEqual([portsGiven(box), questions(box)], [["8080"], [id]]);
  box.run("edit", id, "--confirm");
  assert.deepEqual([portsGiven(box).includes("8080"), questions(box)], [true, []]);
});

scenario("a restored memory is no equal of the one that replaced it", (box) => {
  const older = port(box, 8080);
  const newer = port(box, 9090, "--replaces", older);
  assert.match(box.run("restore", older), new RegExp(`${newer} .* is newer`));
  assert.deepEqual([portsGiven(box), questions(box)], [["9090"], [newer]]);
  box.remember("Administration goes through the tunnel", "--replaces", newer);
  assert.match(box.run("restore", newer), /tunnel.*replaced it, is still live/);
});

scenario("a project's exception leaves the user's rule to the other projects", async (box) => {
  const general = box.remember("Use pnpm, never npm", "--kind", "rule", "--user");
  const [client, other, text] = [await box.mcp(), box.newProject("blog"), "Use npm, never pnpm"];
  const told = await client.call("add_rule", { rule: text });
  assert.match(told, /for every project.*--confirm/);
  assert.match(await client.refusal("remember", { text, replaces: general }), /for every project/);
  assert.deepEqual(stopped(box), ["npm"]);
  box.run("edit", idIn(told), "--confirm");
  assert.deepEqual([stopped(box), stopped(box, other), questions(box)], [["pnpm"], ["npm"], []]);
  assert.doesNotMatch(told + box.run("remember", text), /replaces|forget/);
  const replaces = idIn(await client.call("remember", { text: "The editor is Vim", scope: "user" }));
  const change = { text: "The editor is Zed", replaces, scope: "user" };
  assert.match(await client.call("remember", change), /for every project, replacing/);
});
