// A throwaway home with one git project, in which sayonce is driven through its public interface.
//
// Invariant: sayonce sees a cleared environment, and no program but Node, git and the system's own.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { McpClient } from "./mcp.mjs";
import { AgentSession } from "./session.mjs";

const isWindows = process.platform === "win32";

/** Splits `run("a", "b", { cwd })` into words and options. */
function split(words) {
  return typeof words.at(-1) === "object" ? [words.slice(0, -1), words.at(-1)] : [words, {}];
}

export class Box {
  #children = [];

  constructor(host) {
    this.host = host;
    this.home = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), "sayonce-test-")));
    this.store = join(this.home, ".sayonce");
    /** First on the PATH. */
    this.bin = join(this.home, "bin");
    fs.mkdirSync(this.bin);
    // Node's own folder may hold an installed agent or sayonce, so only Node itself is linked.
    if (!isWindows) fs.symlinkSync(process.execPath, join(this.bin, "node"));
    const system = isWindows ? [process.env.PATH] : ["/usr/bin", "/bin"];
    this.env = { HOME: this.home, PATH: [this.bin, ...system].join(delimiter), GIT_CONFIG_NOSYSTEM: "1", TZ: "UTC" };
    if (isWindows) Object.assign(this.env, { USERPROFILE: this.home, SystemRoot: process.env.SystemRoot });
    const identity = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n";
    fs.writeFileSync(join(this.home, ".gitconfig"), identity);
    this.project = this.newProject("shop");
  }

  /** The same home, driven by another host. */
  through(host) {
    const use =
      (method) =>
      (...words) => {
        const [args, options] = split(words);
        return this[method](...args, { ...options, host });
      };
    return { run: use("run"), json: use("json"), start: use("start"), finish: use("finish") };
  }

  newProject(name) {
    const folder = join(this.home, name);
    fs.mkdirSync(folder, { recursive: true });
    this.git("init", "-q", { cwd: folder });
    this.git("commit", "-q", "--allow-empty", "-m", `Start ${randomUUID()}`, { cwd: folder });
    return folder;
  }

  git(...words) {
    const [args, { cwd = this.project }] = split(words);
    return execFileSync("git", args, { cwd, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  /** Writes a file, by default in the project, and returns its path. */
  write(path, content) {
    const file = resolve(this.project, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    return file;
  }

  #invocation(words) {
    const [args, { host = this.host, cwd = this.project, env, input = "" }] = split(words);
    const [program, ...rest] = host.divert?.(this, args, cwd) ?? [...host.command, ...args];
    return { program, args: rest, options: { cwd, env: { ...this.env, ...env } }, input };
  }

  /** Runs sayonce to its end. A last argument may give `cwd`, `env`, `input` and `host`. */
  attempt(...words) {
    const { program, args, options, input } = this.#invocation(words);
    return spawnSync(program, args, { ...options, input, encoding: "utf8", maxBuffer: 2 ** 30 });
  }

  /** What a command prints. It must succeed. */
  run(...words) {
    const { status, stdout, stderr } = this.attempt(...words);
    assert.equal(status, 0, `sayonce ${words[0]} failed: ${stderr}`);
    return stdout;
  }

  /** The message with which a command is refused. */
  refusal(...words) {
    const { status, stderr } = this.attempt(...words);
    assert.ok(status === 1 || status === 2, `sayonce ${words[0]} exited ${status}: ${stderr}`);
    return stderr;
  }

  json(...words) {
    return JSON.parse(this.run("--json", ...words));
  }

  /** Starts sayonce with open pipes. It is killed when the scenario ends. */
  start(...words) {
    const { program, args, options } = this.#invocation(words);
    const child = spawn(program, args, options);
    child.stdin.on("error", () => {});
    this.#children.push(child);
    return child;
  }

  /** Like `attempt`, while this process goes on serving mocks or running others. */
  async finish(...words) {
    const child = this.start(...words);
    child.stdin.end(split(words)[1].input ?? "");
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    return { status, stdout, stderr };
  }

  /** The new memory's id. */
  remember(words, ...flags) {
    return this.json("remember", words, ...flags).id;
  }

  /** The ids found, best first. */
  recall(query, ...flags) {
    const [args, options] = split(flags);
    return this.json("recall", ...args, "--", query, options).results.map((memory) => memory.id);
  }

  memories(...flags) {
    return this.json("list", ...flags).memories;
  }

  /** Imports objects as JSON Lines. */
  load(rows) {
    return this.json("import", this.write(join(this.home, "rows.jsonl"), rows.map(JSON.stringify).join("\n")));
  }

  /** A session of an agent, as Claude Code's hooks report it. */
  session(options) {
    return new AgentSession(this, options);
  }

  /** What a new session is given for `prompt`. */
  injected(prompt) {
    return this.session().prompt(prompt).context;
  }

  /** An initialised MCP connection. */
  mcp(...words) {
    return new McpClient(this.start("mcp", ...words)).initialize();
  }

  /** Every file under `folder`. */
  files(folder = this.store) {
    const paths = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [];
    return paths
      .map((path) => join(folder, path))
      .filter((path) => fs.statSync(path, { throwIfNoEntry: false })?.isFile());
  }

  removeIndexes() {
    for (const file of this.files().filter((path) => basename(dirname(path)) === "index")) fs.rmSync(file);
  }

  bytesStored() {
    return this.files().reduce((sum, file) => sum + fs.statSync(file).size, 0);
  }

  /** The files in the store whose bytes hold `words`. */
  filesHolding(words, folder = this.store) {
    return this.files(folder).filter((file) => fs.readFileSync(file).includes(words));
  }

  async close() {
    const running = this.#children.filter((child) => child.exitCode === null && child.signalCode === null);
    await Promise.all(running.map((child) => child.kill("SIGKILL") && once(child, "exit")));
    // A detached `index` may still be writing. Node's own retries do not look for new files.
    for (let tries = 1; fs.existsSync(this.home); tries++) {
      try {
        fs.rmSync(this.home, { recursive: true, force: true });
      } catch (error) {
        if (tries === 100) throw error;
        await sleep(100);
      }
    }
  }
}
