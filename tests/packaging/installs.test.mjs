// Each way to install ends in a sayonce that does the main job. The builds share one target folder, so they are in
// one file and take turns.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { native, root } from "../support/hosts.mjs";
import { inBox } from "../support/scenario.mjs";
import {
  cleanNpxCache,
  mainJob,
  manifest,
  pack,
  sourceCopy,
  throughNpx,
  tool,
  toolsEnvironment,
  useNpm,
} from "./support.mjs";

const route = (name, body) => test(name, () => inBox(native, body));

function publishedCrates(box) {
  const { packages } = JSON.parse(tool(box, ["cargo", "metadata", "--no-deps", "--format-version=1"], root));
  return packages.filter(({ publish }) => publish === null).map(({ name }) => name);
}

function cargoInstall(box, ...source) {
  // Cargo never looks for changes in a source from git, so it would reuse an earlier build of our crates.
  tool(box, ["cargo", "clean", ...publishedCrates(box).map((name) => `--package=${name}`)], root);
  // Unoptimised, since what is tested is that the files suffice.
  tool(box, ["cargo", "install", "--locked", "--debug", "--root", join(box.home, "cargo"), ...source]);
  return { command: [join(box.home, "cargo/bin/sayonce")] };
}

route("the tarball through npx, with no Rust and no network, outlives npx's cache", async (box) => {
  assert.ok(spawnSync("cargo", { env: box.env }).error, "this test needs a PATH without Rust");
  useNpm(box, 10);
  box.env.npm_config_offline = "true";
  const hook = await mainJob(box, throughNpx(box, `file:${pack(box).path}`), () => cleanNpxCache(box));
  assert.ok(hook.includes(join(box.store, "runtime", manifest.version, "sayonce.cjs")), hook);
});

route("setup through npx replaces an older copy, and prefers a native twin", async (box) => {
  useNpm(box, 10);
  box.env.npm_config_offline = "true";
  const host = throughNpx(box, `file:${pack(box).path}`);
  box.run("setup", "claude-code", { host });
  const copy = (version) => join(box.store, "runtime", version);
  fs.renameSync(copy(manifest.version), copy("0.0.1"));
  for (const file of box
    .files(box.home)
    .filter((path) => /\.(claude|sayonce)/.test(path) && !/\.(wasm|cjs)$/.test(path))) {
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll(copy(manifest.version), copy("0.0.1")));
  }
  assert.ok((await mainJob(box, host)).includes(copy(manifest.version)));
  assert.ok(!fs.existsSync(copy("0.0.1")));

  fs.copyFileSync(native.command[0], join(box.bin, "sayonce"));
  const [{ hook_command }] = box.json("setup", "claude-code", { host }).clients;
  assert.ok(hook_command.startsWith(join(box.bin, "sayonce")), hook_command);
});

route("cargo install --path", (box) => mainJob(box, cargoInstall(box, "--path", join(sourceCopy(box), "host-native"))));

route("cargo install --git", (box) =>
  mainJob(box, cargoInstall(box, "--git", pathToFileURL(sourceCopy(box)).href, "sayonce")),
);

route("the crates as they are published", async (box) => {
  const source = sourceCopy(box);
  const crates = publishedCrates(box);
  tool(box, ["cargo", "package", "--locked", "--no-verify", ...crates.map((name) => `--package=${name}`)], source);
  const unpacked = join(box.home, "crates");
  const folders = crates.map((name) => `${name}-${manifest.version}`);
  const patches = crates.map((name, at) => `${name} = { path = "${folders[at]}" }`);
  const workspace = [
    "[workspace]",
    'resolver = "3"',
    `members = ${JSON.stringify(folders)}`,
    "[profile.dev]",
    "debug = false",
  ];
  box.write(join(unpacked, "Cargo.toml"), [...workspace, "[patch.crates-io]", ...patches].join("\n"));
  fs.copyFileSync(join(root, "Cargo.lock"), join(unpacked, "Cargo.lock"));
  for (const folder of folders) {
    // With today's dates, or Cargo would reuse the last run's build.
    tool(box, ["tar", "-xmzf", join(toolsEnvironment.CARGO_TARGET_DIR, "package", `${folder}.crate`)], unpacked);
  }
  tool(box, ["cargo", "build", "--package", "sayonce"], unpacked);
  await mainJob(box, { command: [join(toolsEnvironment.CARGO_TARGET_DIR, "debug/sayonce")] });
});

route("the git URL through npx says what is missing without Rust, and works with it", async (box) => {
  useNpm(box, 12);
  const host = throughNpx(box, "--allow-git=all", `git+${pathToFileURL(sourceCopy(box))}`);
  const withoutRust = box.attempt("--version", { host, env: { ...toolsEnvironment, PATH: box.env.PATH } });
  assert.notEqual(withoutRust.status, 0);
  assert.match(withoutRust.stderr, /needs Rust 1\.95 or later.*not on the PATH/);
  box.run("--version", { host, env: toolsEnvironment });
  await mainJob(box, host, () => cleanNpxCache(box));
});
