// The pre-commit hook and the CI recipe, as the manual gives them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";

import { root } from "../support/hosts.mjs";
import { scenario } from "../support/scenario.mjs";

const manual = fs.readFileSync(join(root, "docs/sharing.md"), "utf8");
const [hookRecipe, ciRecipe] = [...manual.matchAll(/^```yaml\n([^]*?)^```/gm)].map((match) => match[1]);

function prepare(box) {
  const program = box.host.command.map((word) => `'${word}'`).join(" ");
  fs.chmodSync(box.write(join(box.bin, "sayonce"), `#!/bin/sh\nexec ${program} "$@"\n`), 0o755);
  box.write(".sayonce/logs.md", "---\nkind: rule\ncheck: ban-in-edit console.log, in *.js\n---\nUse the logger\n");
  return (line, env) =>
    spawnSync("sh", ["-c", line], { cwd: box.project, env: { ...box.env, ...env }, encoding: "utf8" });
}

scenario("under pre-commit, a commit that breaks a shared rule is refused", (box) => {
  const run = prepare(box);
  const cwd = box.newProject("definition");
  fs.copyFileSync(join(root, ".pre-commit-hooks.yaml"), join(cwd, ".pre-commit-hooks.yaml"));
  box.git("add", "-A", { cwd });
  box.git("commit", "-qm", "Define the hook", { cwd });
  const revision = box.git("rev-parse", "HEAD", { cwd }).trim();
  box.write(
    ".pre-commit-config.yaml",
    hookRecipe.replace(/repo: .*/, `repo: ${cwd}`).replace(/rev: .*/, `rev: "${revision}"`),
  );
  assert.equal(run(`'${process.env.SAYONCE_TEST_PRE_COMMIT}' install`).status, 0);

  box.write("a.js", "console.log(1)\n");
  assert.match(run("git add -A && git commit -m Add").stderr, /Failed[^]*a\.js:1/);
  box.write("a.js", "log(1)\n");
  assert.equal(run("git add -A && git commit -m Add").status, 0);
});

scenario("the CI recipe is a valid workflow, and fails a branch that breaks a shared rule", (box) => {
  const run = prepare(box);
  box.write(".github/workflows/rules.yml", ciRecipe);
  assert.equal(run(`'${process.env.SAYONCE_TEST_ACTIONLINT}'`).status, 0);
  run("git add -A && git commit -m Share && git update-ref refs/remotes/origin/main HEAD");
  const step = ciRecipe.match(/run: npx -y (.*)/)[1];
  for (const [text, status] of [
    ["log(1)\n", 0],
    ["console.log(1)\n", 1],
  ]) {
    box.write("a.js", text);
    assert.equal(run(`git add -A && git commit -m Add && ${step}`, { GITHUB_BASE_REF: "main" }).status, status);
  }
});
