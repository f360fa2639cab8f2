// Installs the real clients from npm, once, into a cache that every checkout shares.
//
// Invariant: tests start only these pinned copies, never a client that is on the machine's PATH.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const tools = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "sayonce-dev");
const linux = `linux-${process.arch}`;

const PACKAGES = {
  "claude-code": {
    name: "@anthropic-ai/claude-code",
    version: "2.1.358",
    entry: `@anthropic-ai/claude-code-${linux}/claude`,
  },
  codex: { name: "@openai/codex", version: "0.177.3", entry: "@openai/codex/bin/codex.js" },
  gemini: { name: "@google/gemini-cli", version: "0.72.0", entry: ".bin/gemini" },
  copilot: { name: `@github/copilot-${linux}`, version: "1.0.102", entry: `.bin/copilot-${linux}` },
  opencode: { name: `opencode-${linux}`, version: "1.19.5", entry: `opencode-${linux}/bin/opencode` },
  opencode2: { name: `@opencode/cli-${linux}`, version: "2.2.5", entry: `@opencode/cli-${linux}/bin/opencode` },
  qwen: { name: "@qwen-code/qwen-code", version: "0.24.4", entry: ".bin/qwen" },
  pi: { name: "@earendil-works/pi-coding-agent", version: "1.11.0", entry: ".bin/pi" },
  // Qwen Code, pi and npm 12 need a later Node than sayonce does.
  node: { name: `node-${linux}`, version: "22.24.0", entry: `node-${linux}/bin/node` },
  npm10: { name: "npm", version: "10.9.11", entry: ".bin" },
  npm12: { name: "npm", version: "12.2.3", entry: ".bin" },
};

const folderOf = (client) => join(tools, `${client}-${PACKAGES[client].version}`);

export const areInstalled = () => Object.keys(PACKAGES).every((client) => existsSync(folderOf(client)));

/** The path of a client's executable, installed first if need be. */
export function executableOf(client) {
  const { name, version, entry } = PACKAGES[client];
  const folder = folderOf(client);
  if (!existsSync(folder)) {
    // Test files run in parallel, so a folder appears whole or not at all.
    mkdirSync(tools, { recursive: true });
    const staging = mkdtempSync(`${folder}.tmp-`);
    try {
      const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", staging];
      execFileSync("npm", ["install", ...flags, `${name}@${version}`], { stdio: "pipe" });
      renameSync(staging, folder);
    } catch (error) {
      if (!existsSync(folder)) throw error;
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  }
  return join(folder, "node_modules", entry);
}
