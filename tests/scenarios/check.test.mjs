// `sayonce check`: a change against the rules that a repository shares.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";

const share = (box, name, check) =>
  box.write(`.sayonce/${name}.md`, `---\nkind: rule\ncheck: ${check}\n---\nThe rule on ${name}\n`);

function commit(box, message = "Change") {
  box.git("add", "-A");
  box.git("commit", "-qm", message);
}

/** The exit code, and then where each violation is. */
function check(box, ...words) {
  const { status, stdout, stderr } = box.attempt("--json", "check", ...words);
  assert.ok(stdout, stderr);
  const place = (it) => (it.commit ? "commit" : [it.file, it.line].filter(Boolean).join(":"));
  return [status, ...JSON.parse(stdout).violations.map(place)];
}

scenario("only what a change adds is judged, with no home and nothing written", (box) => {
  share(box, "logs", "ban-in-edit console.log");
  box.write("src/a.js", "console.log(1)\none\ntwo\nthree\nconsole.log(2)\n");
  commit(box);
  assert.deepEqual(check(box), [0]);
  box.write("src/a.js", "one\ntwo\n  console.log(1)\nthree\nconsole.log(2, 3)\n");
  assert.deepEqual(check(box), [0]);

  box.write("src/a.js", "one\ntwo\nconsole.log(4)\nthree\nconsole.log(2)\n");
  box.git("add", "-A");
  box.write("src/new.js", "\r\nconsole.log(5)\r\n");
  box.write("src/logo.png", "\0console.log(6)");
  const index = fs.readFileSync(join(box.project, ".git/index"));
  const below = { cwd: join(box.project, "src"), env: { HOME: "", SAYONCE_HOME: "" } };
  assert.deepEqual(check(box, below), [1, "src/a.js:3", "src/new.js:2"]);
  assert.deepEqual(check(box, "--staged", below), [1, "src/a.js:3"]);
  assert.match(
    box.attempt("check").stdout,
    /^src\/a.js:3: adds `console.log`.*\n {2}The rule on logs \(.sayonce\/logs.md\)/,
  );
  assert.deepEqual(fs.readFileSync(join(box.project, ".git/index")), index);
  assert.equal(fs.existsSync(box.store), false);
});

scenario("a diff gives one result however git was set to print it", (box) => {
  share(box, "logs", "ban-in-edit console.log, in src/**; protect src/art/**");
  box.write("src/été 1.js", "one\n\ntwo\n");
  commit(box);
  box.write("src/été 1.js", "one\n\ntwo\r\nconsole.log(1)");
  box.write("src/art/a b.png", "\0\x01");
  box.git("add", "-A");
  const expected = [1, "src/art/a b.png", "src/été 1.js:4"];
  const settings = ["color.ui=always", "diff.noprefix=true", "diff.mnemonicPrefix=true", "core.quotePath=false"];
  for (const setting of [...settings, "diff.suppressBlankEmpty=true"]) {
    assert.deepEqual(check(box, "-", { input: box.git("-c", setting, "diff", "--cached") }), expected, setting);
  }
  const saved = Buffer.from(`\ufeff${box.git("diff", "--cached", "--binary").replace(/\r?\n/g, "\r\n")}`, "utf16le");
  assert.deepEqual(check(box, box.write("../saved.diff", saved)), expected);
  const plain = "--- old/src/a.js\t2026-03-04\n+++ new/src/a.js\t2026-03-05\n@@ -7 +7,2 @@\n x\n+console.log(1)\n";
  assert.deepEqual(check(box, "-", { input: plain }), [1, "src/a.js:8"]);
  for (const setting of [...settings, "diff.external=false"]) box.git("config", ...setting.split("="));
  assert.deepEqual(check(box, "--staged"), expected);
  assert.deepEqual(check(box, "-", { input: "" }), [0]);
  for (const input of ["hello\n", plain.replace("+7,2", "+7,5")]) {
    assert.equal(box.attempt("check", "-", { input }).status, 2);
  }
});

scenario("names, deletions, renames and files that change together", (box) => {
  share(box, "names", 'file-name "^[a-z-]+[.]js$", in src/**');
  share(box, "keep", "ban-delete db/**; ban-in-edit TODO");
  share(box, "notes", "change CHANGES.md, after api/**, before commit");
  for (const file of ["src/Old.js", "db/1.sql", "db/2.sql", "api/a.js"]) box.write(file, `${file} TODO\n`);
  commit(box);
  box.write("src/Old.js", "edited\n");
  box.write("src/New.js", "");
  box.write("src/fine.js", "fine\n");
  box.git("rm", "-q", "db/1.sql");
  box.git("mv", "db/2.sql", "2.sql");
  box.write("api/a.js", "edited\n");
  box.git("add", "-A");
  assert.deepEqual(check(box, "--staged"), [1, "api/a.js", "db/1.sql", "db/2.sql", "src/New.js"]);
  box.write("CHANGES.md", "Edited\n");
  assert.deepEqual(check(box), [1, "db/1.sql", "db/2.sql", "src/New.js"]);
});

scenario("a range is judged by its messages and by what it has gained over its base", (box) => {
  share(box, "subjects", 'commit-subject "^fix: "; ban-in-edit TODO');
  commit(box);
  box.git("branch", "base");
  box.write("a.js", "fine\n");
  commit(box, "fix: a");
  box.git("checkout", "-q", "base");
  box.write("theirs.js", "TODO\n");
  commit(box, "theirs");
  box.git("checkout", "-q", "-");
  assert.deepEqual(check(box, "--range", "base..HEAD"), [0]);
  box.git("merge", "-q", "--no-commit", "base");
  assert.deepEqual(check(box, "--staged"), [0]);
  commit(box, "Merge");
  assert.deepEqual(check(box, "--range", "HEAD"), [0]);
  box.write("a.js", "fine\nTODO\n");
  commit(box, "it's $bad\n\nfix: later");
  for (const range of ["base..", "base...HEAD", "HEAD"]) {
    assert.deepEqual(check(box, "--range", range), [1, "commit", "a.js:2"], range);
  }

  const cwd = join(box.home, "shallow");
  box.git("clone", "-q", "--depth=1", "--no-local", box.project, cwd);
  for (const range of ["HEAD", "HEAD~1..HEAD"]) {
    const { status, stderr } = box.attempt("check", "--range", range, { cwd });
    assert.equal(status, 2);
    assert.match(stderr, /--unshallow/);
  }
});

scenario("a first commit is judged whole", (box) => {
  box.git("checkout", "-q", "--orphan", "fresh");
  share(box, "marks", "ban-in-edit TODO, in **");
  box.write("a.js", "TODO\n");
  box.git("add", "-A");
  assert.deepEqual(check(box, "--staged"), [1, "a.js:1"]);
  commit(box);
  assert.deepEqual(check(box, "--range", "HEAD"), [1, "a.js:1"]);
});

scenario("what cannot be judged is named, and what cannot be read fails", (box) => {
  assert.match(box.run("check"), /shares no rules/);
  share(box, "a", "ban npm");
  share(box, "b", "protect a.js, on-branch main");
  share(box, "c", "ban-in-commit WIP");
  box.write(".sayonce/d.md", "---\nkind: rule\n---\nBe kind\n");
  share(box, "e", "ban-edit yarn.lock");
  box.write("yarn.lock", "left-pad\n");
  const reasons = box.json("check").unjudged.map((it) => it.why);
  assert.match(reasons.join("\n"), /what an agent does.*\n.*the branch\n.*range of commits\n.*no check\n.*lock file/);
  for (const text of ["---\ncheck: bann x\n---\nNo x\n", "---\nkind: rule\nchek: ban x\n---\nNo x\n"]) {
    box.write(".sayonce/broken.md", text);
    const { status, stderr } = box.attempt("check");
    assert.equal(status, 2);
    assert.match(stderr, /broken.md was not checked/);
  }
});
