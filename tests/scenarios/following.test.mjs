// Imported rules follow later edits to their instruction files.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";

const list = (...rules) => rules.map((rule) => `- ${rule}\n`).join("");
const texts = (box) =>
  box
    .memories()
    .map((memory) => memory.text)
    .sort();
const find = (box, words) => box.memories().find((memory) => memory.text.includes(words));
const stops = (box, command) => box.session().propose(command).decision === "deny";

function imported(box, text, file = "CLAUDE.md") {
  box.write(file, text);
  box.run("import", "--from", "markdown");
}

function edited(box, text, file = "CLAUDE.md") {
  box.write(file, text);
  return box.session().start();
}

scenario("rules come, go, move and return with their file", (box) => {
  const first = list("Never use yarn", "Never force push");
  box.write("AGENTS.md", list("Keep pages small"));
  imported(box, first);
  const { id, source_id } = find(box, "yarn");
  assert.equal(source_id, "CLAUDE.md");
  for (const words of ["yarn", "push"]) box.run("edit", find(box, words).id, "--confirm");

  assert.doesNotMatch(edited(box, `# Tools\n${list("Never use pip", "Never use yarn")}`).context, /yarn/);
  assert.deepEqual(texts(box), ["Keep pages small", "Never use pip", "Never use yarn"]);
  assert.deepEqual(
    ["yarn add x", "pip install x", "git push -f"].map((it) => stops(box, it)),
    [true, false, false],
  );

  fs.rmSync(join(box.project, "CLAUDE.md"));
  edited(box, list("Keep pages small", "Never use yarn"), "AGENTS.md");
  assert.deepEqual([find(box, "yarn").id, find(box, "yarn").source_id], [id, "AGENTS.md"]);
  edited(box, first);
  assert.deepEqual(texts(box), ["Keep pages small", "Never force push", "Never use yarn"]);
  assert.ok(stops(box, "git push -f") && stops(box, "yarn add x"));

  const bytes = box.files().filter((file) => /[\\/]log[\\/]/.test(file));
  edited(box, `\ufeff${first.replaceAll("\n", "\r\n")}`);
  assert.deepEqual(
    box.files().filter((file) => /[\\/]log[\\/]/.test(file)),
    bytes,
  );
  assert.equal(box.json("import", box.write("../all.jsonl", box.run("export"))).added, 0);
});

scenario("a reworded rule keeps its id, and its arming as long as its check", (box) => {
  imported(box, list("Never use yarn"));
  const { id } = find(box, "yarn");
  box.run("edit", id, "--confirm");
  edited(box, list("Do not use yarn"));
  assert.deepEqual([find(box, "Do not").id, stops(box, "yarn add x")], [id, true]);
  edited(box, list("Do not run `yarn publish`"));
  assert.deepEqual([find(box, "publish").id, stops(box, "yarn publish")], [id, false]);
  edited(box, list("Do not use yarn"));
  assert.ok(stops(box, "yarn add x"));
  edited(box, list("Do not use yarn", "Do not run `yarn publish`"));
  assert.deepEqual(texts(box), ["Do not run `yarn publish`", "Do not use yarn"]);
});

scenario("a check that was written for other words does not outlive them", (box) => {
  const old = list("Always deploy through the pipeline");
  imported(box, old);
  box.run("edit", find(box, "deploy").id, "--check", "ban make deploy", "--confirm");
  edited(box, list("Always deploy through the pipeline, or by hand on staging"));
  assert.equal(stops(box, "make deploy"), false);
  edited(box, old);
  assert.ok(stops(box, "make deploy"));
});

scenario("what the user forgot, purged or made their own is left alone", (box) => {
  const all = list("Never use yarn", "Keep pages small", "Use tabs", "Prefer short names");
  box.remember("Prefer short names", "--kind", "rule");
  imported(box, all.replace("small", "small and light"));
  edited(box, all);
  box.run("forget", find(box, "yarn").id);
  box.run("forget", find(box, "pages").id, "--purge");
  box.run("edit", find(box, "tabs").id, "--text", "Use wide tabs");
  for (const text of ["", all, all.replace("Never use", "Do not use")]) {
    edited(box, text);
    assert.deepEqual(texts(box), ["Prefer short names", "Use wide tabs"]);
  }
});

scenario("a file in conflict changes nothing, and a rule folder brings its new files", (box) => {
  imported(box, "Use tabs\n", ".cursor/rules/a.mdc");
  const { notice } = edited(box, "<<<<<<< ours\nUse spaces\n=======\n>>>>>>> theirs\n", ".cursor/rules/a.mdc");
  assert.match(notice, /merge conflict/);
  assert.deepEqual(texts(box), ["Use tabs"]);
  box.write(".cursor/rules/a.mdc", "Use tabs\n");
  box.write("GEMINI.md", "Never sing\n");
  edited(box, "Keep pages small\n", ".cursor/rules/b.mdc");
  assert.deepEqual(texts(box), ["Keep pages small", "Use tabs"]);
});

scenario("Claude Code is given AGENTS.md only while it does not load it", (box) => {
  imported(box, list("Keep pages small"), "AGENTS.md");
  assert.doesNotMatch(box.session().start().context, /pages/);
  assert.match(edited(box, "Use tabs\n").context, /pages/);
  assert.doesNotMatch(box.session({ args: ["--client", "codex"] }).start().context, /pages/);
  assert.doesNotMatch(edited(box, "@AGENTS.md\n\nUse tabs\n").context, /pages/);
});

scenario("an order stays whole with its list or its code, and a file's own trimmings are no memories", (box) => {
  const whole = ["Before a release, run:\n- `make lint`\n- `make docs`", "Format it like so:\n```\nmake fmt\n```"];
  const others = list("[Tools](#tools)", "Run the linter often", "Test files are in spec/", "Run one test: `make one`");
  imported(box, ["This file provides notes for agents.", others, ...whole].join("\n\n"));
  assert.deepEqual(
    box.json("export").memories.map(({ kind, text }) => `${kind}: ${text}`),
    [
      "rule: Run the linter often",
      "fact: Test files are in spec/",
      "fact: Run one test: `make one`",
      ...whole.map((text) => `rule: ${text}`),
    ],
  );
});

scenario("without a terminal, setup names the command that reads the project's rules", (box) => {
  box.write("AGENTS.md", list("Keep pages small"));
  const said = box.run("setup", "claude-code", "--yes");
  assert.match(said, /rules in AGENTS.md, run `.*import --from markdown`[^]* rules`.\n$/);
  assert.deepEqual(box.memories(), []);
});
