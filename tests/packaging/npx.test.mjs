// From one npx line to working hooks, with the packages published to a registry on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PLATFORMS } from "../../host-node/platforms.mjs";
import { runClient, toldIn } from "../clients/harness.mjs";
import { native, root } from "../support/hosts.mjs";
import { inBox } from "../support/scenario.mjs";
import { cleanNpxCache, mainJob, manifest, pack, throughNpx, useNpm } from "./support.mjs";

const TARGET = Object.keys(PLATFORMS).find((it) => PLATFORMS[it].os === "linux" && PLATFORMS[it].cpu === process.arch);

const copyIn = (box, name) => join(box.store, "runtime", manifest.version, name);
const npm = (box, ...words) => box.run(...words, { host: { command: [join(box.bin, "npm")] } });
const check = (box, host, name) => box.json("doctor", { host }).checks.find((it) => it.name === name).detail;

/** `body` is given the box, whose npm knows only this registry, and the registry's URL. */
function published(name, version, body) {
  test(`npm ${version}: ${name}`, () =>
    inBox(native, async (box) => {
      useNpm(box, version);
      const registry = box.start({ host: { command: [process.execPath, join(root, "tests/packaging/registry.mjs")] } });
      const url = String(await once(registry.stdout, "data")).trim();
      box.write(join(box.home, ".npmrc"), `registry=${url}\n${url.replace("http:", "")}:_authToken=dummy\n`);
      for (const { path } of [pack(box, TARGET, native.command[0]), pack(box)]) npm(box, "publish", path);
      await body(box, url);
    }));
}

test("the Linux executable is static", () => {
  const headers = execFileSync("readelf", ["--program-headers", native.command[0]], { encoding: "utf8" });
  assert.match(headers, /LOAD/);
  assert.doesNotMatch(headers, /INTERP|DYNAMIC/, "build it with `cargo xtask executable`");
});

for (const version of [10, 12]) {
  published("setup registers a native copy, which needs neither npx's cache nor Node", version, async (box) => {
    const host = throughNpx(box, "sayonce");
    const hook = await mainJob(box, host, () => {
      assert.match(check(box, host, "claude-code hooks"), /by the native executable$/);
      assert.match(box.run("forget", box.remember("The gate is green"), { host }), /npx sayonce restore/);
      assert.doesNotMatch(box.run("setup", "claude-code", { host }), /`sayonce /);
      assert.equal(box.attempt("--no-such-flag", { host }).status, 2);
      cleanNpxCache(box);
      fs.rmSync(join(box.bin, "node"));
    });
    assert.equal(hook, `${copyIn(box, "sayonce")} hook --client claude-code`);
  });

  published("without optional packages, setup registers the WebAssembly", version, async (box) => {
    const host = throughNpx(box, "--omit=optional", "sayonce");
    const hook = await mainJob(box, host, () => {
      assert.match(check(box, host, "claude-code hooks"), /by WebAssembly under Node$/);
      cleanNpxCache(box);
    });
    assert.ok(hook.includes(copyIn(box, "sayonce.cjs")), hook);
  });

  published("a tarball's URL and a global install work", version, async (box, url) => {
    const tarball = throughNpx(box, "--allow-remote=all", `${url}sayonce-${manifest.version}.tgz`);
    assert.equal(box.run("--version", { host: tarball }), `sayonce ${manifest.version}\n`);
    npm(box, "install", "--global", "--prefix", box.home, "sayonce");
    const hook = await mainJob(box, { command: [join(box.bin, "sayonce")] });
    assert.ok(hook.startsWith(`${copyIn(box, "sayonce")} hook`), hook);

    // The plugin would find npm's script on the PATH.
    fs.rmSync(join(box.bin, "node"));
    const input = JSON.stringify({ hook_event_name: "SayonceProbe" });
    const { stdout } = spawnSync("sh", [join(root, "plugin/scripts/start.sh"), "hook"], { env: box.env, input });
    assert.equal(JSON.parse(stdout).runtime, "the native executable");
  });
}

published("an executable that cannot start gives way to the WebAssembly", 10, (box) => {
  const host = throughNpx(box, "sayonce");
  const runtime = () => check(box, host, "runtime");
  assert.match(runtime(), /^the native executable/);
  const executable = box.files(join(box.home, ".npm")).find((path) => /@sayonce.[^/]+.sayonce$/.test(path));
  fs.chmodSync(executable, 0o644);
  assert.match(runtime(), /^WebAssembly/);
});

published("an upgrade replaces the old copy, and real Claude Code is stopped by the new", 12, async (box) => {
  const old = throughNpx(box, "--omit=optional", "sayonce");
  box.remember("Never run `git push --force`", "--kind", "rule", { host: old });
  box.run("setup", "claude-code", { host: old });
  const [folder, oldFolder] = [manifest.version, "0.1.0"].map((version) => join(box.store, "runtime", version));
  fs.renameSync(folder, oldFolder);
  cleanNpxCache(box);
  const naming = (path) => box.files(box.home).filter((file) => fs.readFileSync(file, "utf8").includes(path));
  for (const file of naming(folder))
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll(folder, oldFolder));

  box.run("setup", "claude-code", { host: throughNpx(box, "sayonce") });
  cleanNpxCache(box);
  const runtimes = join(box.store, "runtime");
  assert.deepEqual(box.files(runtimes).sort(), [copyIn(box, "sayonce"), join(runtimes, "current")]);
  assert.ok(naming(oldFolder).every((file) => file.startsWith(join(box.store, "setup"))));

  const { requests } = await runClient("claude-code", {
    home: box.home,
    cwd: box.project,
    prompt: "Publish the branch",
    steps: [{ tool: "Bash", input: { command: "git push --force" } }],
    args: ["--allowedTools", "Bash"],
  });
  assert.ok(requests[0].tools.some(({ name }) => name === "mcp__sayonce__recall"));
  assert.match(toldIn(requests[1]), /sayonce stopped this call/);
});
