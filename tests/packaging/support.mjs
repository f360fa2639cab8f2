// Builds and installs sayonce as people do, away from the checkout.

import assert from "node:assert/strict";
import { execFileSync, execSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

import { executableOf } from "../clients/install.mjs";
import { root } from "../support/hosts.mjs";

export const manifest = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));

const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
/** Kept between runs, so that dependencies are compiled once. */
const scratch = join(cache, "sayonce-dev", `packaging-${createHash("sha256").update(root).digest("hex").slice(0, 8)}`);

const NEEDED_TO_BUILD = /^(PATH|CARGO_|RUSTUP_|MAMBA_|SSL_|NODE_EXTRA_CA|CURL_CA|GIT_SSL|(HTTPS?|NO)_PROXY|CC$)/i;

/** What compilers and package managers need of this machine. Their home is still the box's. */
export const toolsEnvironment = {
  CARGO_HOME: join(homedir(), ".cargo"),
  RUSTUP_HOME: join(homedir(), ".rustup"),
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => NEEDED_TO_BUILD.test(name))),
  XDG_CACHE_HOME: cache,
  // Not the checkout's own: Cargo would take a copy's crates for the checkout's, and replace them.
  CARGO_TARGET_DIR: join(scratch, "target"),
  npm_config_userconfig: join(homedir(), ".npmrc"),
};

/** What a tool prints. It must succeed. */
export function tool(box, [program, ...words], cwd = box.home) {
  const env = { ...box.env, ...toolsEnvironment };
  const { status, stdout, stderr, error } = spawnSync(program, words, { cwd, env, encoding: "utf8" });
  assert.equal(status, 0, `${program} ${words.join(" ")} failed: ${error ?? stderr}`);
  return stdout;
}

/** A git repository of the checkout's files as they are now, without what git ignores. */
export function sourceCopy(box) {
  const copy = join(scratch, "source");
  fs.rmSync(copy, { recursive: true, force: true });
  const listing = execSync("git ls-files -z --cached --others --exclude-standard", { cwd: root, encoding: "utf8" });
  for (const file of listing.split("\0").filter((file) => file && fs.existsSync(join(root, file)))) {
    fs.cpSync(join(root, file), join(copy, file), { verbatimSymlinks: true });
  }
  for (const words of [["init"], ["add", "--all"], ["commit", "-m", "Copy"]]) box.git(...words, { cwd: copy });
  return copy;
}

/** Packs dist/ as it has been built, or a platform's package, and gives npm's account of the tarball with its `path`. */
export function pack(box, ...platform) {
  return JSON.parse(tool(box, [process.execPath, "host-node/pack.mjs", join(box.home, "packed"), ...platform], root));
}

/** Puts that version of npm on the box's PATH, which has no Rust. */
export function useNpm(box, version) {
  const link = (target, name) => {
    fs.rmSync(join(box.bin, name), { force: true });
    fs.symlinkSync(target, join(box.bin, name));
  };
  for (const name of ["npm", "npx"]) link(join(executableOf(`npm${version}`), name), name);
  if (version >= 12) link(executableOf("node"), "node");
  Object.assign(box.env, { npm_config_audit: "false", npm_config_update_notifier: "false" });
}

/** A host that starts the last of `words` through npx. */
export const throughNpx = (box, ...words) => ({ command: [join(box.bin, "npx"), "-y", ...words] });

export const cleanNpxCache = (box) => fs.rmSync(join(box.home, ".npm"), { recursive: true });

/** Sets up a client, and sees a correction come back in a later session, and a rule enforced. */
export async function mainJob(box, host, afterSetup = () => {}) {
  assert.equal(box.run("--version", { host }), `sayonce ${manifest.version}\n`);
  const rule = box.remember("Use pnpm, never npm", "--kind", "rule", { host });
  box.run("setup", "claude-code", { host });
  afterSetup();

  const read = (file) => JSON.parse(fs.readFileSync(join(box.home, file), "utf8"));
  const [{ command }] = read(".claude/settings.json").hooks.UserPromptSubmit[0].hooks;
  const fire = (session, event, fields) => {
    const options = { input: session.payload(event, fields), cwd: box.project, env: box.env, encoding: "utf8" };
    return execFileSync("sh", ["-c", command], options);
  };
  const [first, second] = [box.session(), box.session()];
  fire(first, "UserPromptSubmit", { prompt: "No, never use floats for prices in the billing service" });
  fire(first, "Stop", { stop_hook_active: false });
  assert.match(fire(second, "SessionStart", { source: "startup" }), /never use floats/);
  assert.match(fire(second, "PreToolUse", { tool_name: "Bash", tool_input: { command: "npm install" } }), /"deny"/);

  const server = read(".claude.json").mcpServers.sayonce;
  const client = await box.mcp({ host: { command: [server.command, ...server.args.slice(0, -1)] } });
  assert.ok((await client.call("recall", { query: "pnpm" })).includes(rule));
  return command;
}

/** A project that has installed the tarball. */
export function dependent(box) {
  const { path } = pack(box);
  const folder = dirname(box.write(join(box.home, "app", "package.json"), "{}"));
  tool(box, ["npm", "install", "--offline", "--no-audit", path], folder);
  return folder;
}
