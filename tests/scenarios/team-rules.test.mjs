// From one person's correction to a rule that holds for the team.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { Machine } from "../support/machine.mjs";
import { scenario } from "../support/scenario.mjs";

const offer = (box, name, text, fields = "") =>
  box.write(`.sayonce/${name}.md`, `---\nkind: rule\n${fields}---\n${text}\n`);
const texts = (box) =>
  box
    .memories()
    .map((memory) => memory.text)
    .sort();
const read = (box, name) => fs.readFileSync(join(box.project, name), "utf8");

scenario("a correction becomes a teammate's enforced rule with a commit, a pull and trust --enforce", (box) => {
  const them = new Machine(box, "them");
  box.session().prompt("From now on, never use npm");
  box.run("share", box.memories()[0].id);
  box.git("add", "-A");
  box.git("commit", "-qm", "Share a rule");
  box.git("pull", "-q", { cwd: them.cwd });

  const unasked = box.attempt("trust", "--enforce", them.options);
  assert.match(unasked.stdout, /never use npm[^]*Check: stops `npm`/i);
  assert.match(unasked.stderr, /Let 1 check stop its tool calls\? Nothing was accepted/);
  assert.equal(them.session().propose("npm install").decision, "");
  assert.match(them.run("trust", "--enforce", "--yes"), /1 rule is now enforced/);
  assert.equal(them.session().propose("npm install").decision, "deny");
  assert.equal(box.git("status", "--porcelain", { cwd: them.cwd }), "");
});

scenario("--enforce takes what was accepted before, but no later change, failing check or guard that is off", (box) => {
  offer(box, "yarn", "Never use yarn");
  offer(box, "bun", "Never use bun", "guard: off\n");
  offer(box, "make", "Deploys go through CI", "check: ban make\n# must_pass: make test\n");
  box.run("trust", "--yes");
  assert.match(
    box.run("trust", "--enforce", "--yes"),
    /1 rule is now enforced[^]*make\.md is not enforced: its examples fail/,
  );
  const decisions = () => ["yarn", "bun i", "make", "pip"].map((command) => box.session().propose(command).decision);
  assert.deepEqual(decisions(), ["deny", "", "", ""]);
  offer(box, "yarn", "Never use pip");
  box.run("trust", "--yes");
  assert.deepEqual(decisions(), ["", "", "", ""]);
});

scenario("a declined memory stops waiting, and a declined change leaves the old words", (box) => {
  offer(box, "tabs", "Indent with tabs");
  offer(box, "names", "Name branches after the ticket");
  const [, id] = box.run("trust", "--decline", "tabs.md").match(/Undo: sayonce restore (\w+)/);
  box.run("trust", "--yes");
  offer(box, "tabs", "Indent with two tabs");
  offer(box, "names", "Name branches after a fruit");
  box.run("trust", "--decline", ".sayonce/names.md");
  assert.deepEqual(box.json("trust", "--dry-run").waiting, []);
  assert.deepEqual(texts(box), ["Name branches after the ticket"]);
  box.run("restore", id);
  assert.deepEqual(texts(box), ["Indent with tabs", "Name branches after the ticket"]);
  assert.match(box.refusal("trust", "--decline", "nothing.md"), /is no shared memory/);
});

scenario("a shared rule that contradicts the user's own is raised in review, and the user's holds", (box) => {
  const own = box.remember("Use pnpm, never npm", "--kind", "rule");
  offer(box, "npm", "Use npm, never pnpm");
  assert.match(box.run("trust", "--enforce", "--yes"), new RegExp(`npm.md seems to contradict your ${own}`));
  const asked = box.json("review").memories.map(({ question, contradicts }) => [question, contradicts]);
  assert.deepEqual(asked, [["contradiction", [own]]]);
  assert.deepEqual(
    ["npm i", "pnpm i"].map((command) => box.session().propose(command).decision),
    ["deny", ""],
  );
});

scenario("whoever changes a shared memory is told that its file is out of date", async (box) => {
  const id = box.remember("The cache is Redis");
  const [{ file }] = box.json("share", id).shared;
  assert.doesNotMatch(box.run("edit", id, "--confirm"), /out of date/);
  assert.ok(box.run("edit", id, "--text", "The cache is Valkey").includes(`${file} is now out of date`));
  box.run("share", id);
  assert.ok(box.run("remember", "There is no cache", "--replaces", id).includes(`${file} is now out of date`));
});

scenario("share --to keeps one section up to date, and every other byte", (box) => {
  const [above, below] = ["\uFEFF# Shop\r\n\r\n- Keep functions short.\r\n", "\r\nThe end, with no newline"];
  box.write("AGENTS.md", above);
  box.run("share", box.remember("Use pnpm, never npm", "--kind", "rule"), "--to", "AGENTS.md");
  fs.appendFileSync(join(box.project, "AGENTS.md"), below);
  box.run("share", box.remember("A page may hold\n<!-- sayonce:end -->\n# as text"));
  const text = read(box, "AGENTS.md");
  assert.ok(text.startsWith(`${above}\r\n<!-- sayonce:start`) && text.endsWith(`<!-- sayonce:end -->\r\n${below}`));
  assert.deepEqual(text.match(/^- .*/gm).slice(1), [
    "- Use pnpm, never npm",
    "- A page may hold &lt;!-- sayonce:end --> # as text",
  ]);
  assert.match(box.run("share", "--to", "AGENTS.md"), /up to date/);

  const elsewhere = { env: { SAYONCE_HOME: join(box.home, "their-store") } };
  box.run("import", "AGENTS.md", elsewhere);
  assert.doesNotMatch(box.run("list", elsewhere), /pnpm/);
  assert.match(box.refusal("share", "--to", "AGENTS.md", elsewhere), /waiting; run `sayonce trust`/);
  assert.equal(read(box, "AGENTS.md"), text);
});

scenario("share --to refuses marks that do not pair up, and a file outside the project", (box) => {
  const id = box.remember("The cache is Redis");
  box.write("NOTES.md", "<!-- sayonce:start -->\nMy own words\n");
  assert.match(box.refusal("share", id, "--to", "NOTES.md"), /NOTES.md was left as it is: its marks do not pair up/);
  assert.match(box.refusal("share", id, "--to", "../AGENTS.md"), /no folder of this project/);
  assert.ok(!fs.existsSync(join(box.project, ".sayonce")));
});
