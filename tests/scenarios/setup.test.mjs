// Connecting clients, by their settings files. `tests/clients` runs the real ones.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";

import { scenario } from "../support/scenario.mjs";

const fixtures = fileURLToPath(new URL("../fixtures/settings", import.meta.url));

/** The text of each file in the home, apart from the store and what the box itself made. */
function settingsOf(box) {
  const files = box.files(box.home).map((file) => relative(box.home, file).replaceAll("\\", "/"));
  const own = files.filter((file) => !/^(\.sayonce|shop\/\.git|bin)\/|^\.gitconfig/.test(file));
  return Object.fromEntries(own.map((file) => [file, fs.readFileSync(join(box.home, file), "utf8")]));
}

const commentsIn = (text) => text.match(/\/\/ .*|\/\* .*\*\/|# .*/g) ?? [];

for (const client of fs.readdirSync(fixtures)) {
  scenario(`${client} is found and connected, twice harmlessly, and left as it was`, (box) => {
    fs.cpSync(join(fixtures, client, "before"), box.home, { recursive: true });
    const before = settingsOf(box);
    box.run("setup", client, "--dry-run");
    assert.deepEqual(settingsOf(box), before);
    const names = box.json("setup", ...(process.platform === "linux" ? [] : [client])).clients.map((it) => it.name);
    assert.ok(names.includes(client));

    const after = settingsOf(box);
    assert.ok(Object.values(after).some((text) => text.includes('"mcp"')));
    for (const [file, text] of Object.entries(before)) {
      for (const comment of commentsIn(text)) assert.ok(after[file].includes(comment), comment);
    }
    box.run("setup", client);
    assert.deepEqual(settingsOf(box), after);
    const checks = box.json("doctor").checks.filter((check) => check.name.startsWith(client));
    assert.ok(checks.length > 0);
    box.run("setup", "--uninstall");
    assert.deepEqual(settingsOf(box), before);
  });
}

scenario("the user's entries stay beside ours, and their later changes outlive an uninstall", (box) => {
  fs.cpSync(join(fixtures, "claude-code", "before"), box.home, { recursive: true });
  const file = join(box.home, ".claude", "settings.json");
  const read = () => JSON.parse(fs.readFileSync(file, "utf8"));
  const original = read();
  box.run("setup", "claude-code", "--allow-tools");
  assert.deepEqual(read().permissions, { allow: ["Bash(npm test:*)", "mcp__sayonce"], deny: ["Read(.env)"] });
  assert.deepEqual(read().hooks.PostToolUse[0], original.hooks.PostToolUse[0]);
  const guarded = new RegExp(read().hooks.PreToolUse[0].matcher);
  const tools = ["Read", "Monitor", "mcp__github__merge_pull_request", "Grep", "TodoWrite"];
  assert.deepEqual(
    tools.filter((name) => guarded.test(name)),
    tools.slice(0, 3),
  );
  fs.writeFileSync(file, JSON.stringify({ ...read(), model: "opus" }));
  box.run("setup", "--uninstall");
  assert.deepEqual(read(), { ...original, hooks: { PostToolUse: original.hooks.PostToolUse }, model: "opus" });
});

scenario("a file that cannot be parsed is left alone, with its line named", (box) => {
  box.write(join(box.home, ".claude", "settings.json"), '{\n  "permissions": {\n    "deny": [oops\n}\n');
  const before = settingsOf(box);
  assert.match(box.refusal("setup", "claude-code"), /settings\.json.*line 3/);
  assert.deepEqual(settingsOf(box), before);
});

scenario("a custom store with an awkward path reaches hooks that lack the variable", (box) => {
  const env = { SAYONCE_HOME: join(box.home, "it's a $store") };
  const id = box.remember("Keep functions short", "--kind", "rule", { env });
  const [{ hook_command }] = box.json("setup", "claude-code", { env }).clients;
  const input = box.session().payload("SessionStart");
  assert.ok(execSync(hook_command, { input, env: box.env, encoding: "utf8", shell: "bash" }).includes(id));
  assert.equal(box.json("doctor", { env }).ok, true);
});

scenario("doctor fails when the installed hook no longer runs", (box) => {
  box.run("setup", "claude-code");
  const file = join(box.home, ".claude", "settings.json");
  const moved = fs
    .readFileSync(file, "utf8")
    .replaceAll(/"command": "[^\n]* hook /g, '"command": "/moved/sayonce hook ');
  fs.writeFileSync(file, moved);
  const { status, stdout } = box.attempt("doctor");
  assert.equal(status, 1);
  assert.match(stdout, /FAILED +claude-code hooks.*sayonce setup/);
});

scenario("a plugin is written whole, follows the program, and never takes the place of the user's own file", (box) => {
  const file = join(box.home, ".pi/agent/extensions/sayonce.js");
  box.write(file, "export default function () {}\n");
  assert.match(box.refusal("setup", "pi"), /sayonce\.js, line 1.*rename the file/);
  fs.rmSync(file);
  const env = { SAYONCE_HOME: join(box.home, "it's a $store") };
  box.run("setup", "pi", { env });
  assert.ok(fs.readFileSync(file, "utf8").includes("it's a $store"));
  assert.equal(box.json("doctor", { env }).ok, true);
  assert.match(box.attempt("doctor").stdout, /FAILED +pi hooks.*uses the store/);
  fs.appendFileSync(file, "// Changed.\n");
  box.run("setup", "--uninstall");
  assert.ok(!fs.existsSync(file));
});
