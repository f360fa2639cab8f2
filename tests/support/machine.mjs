// One of a user's machines, inside a box: a store of its own, and a clone of the project at a path of its own.

import fs from "node:fs";
import { join } from "node:path";

export class Machine {
  constructor(box, name, { source = box.project } = {}) {
    Object.assign(this, { box, store: join(box.home, name, "store"), cwd: join(box.home, name, "code") });
    this.options = { cwd: this.cwd, env: { SAYONCE_HOME: this.store } };
    box.git("clone", "-q", source, this.cwd);
  }

  run(...words) {
    return this.box.run(...words, this.options);
  }

  json(...words) {
    return this.box.json(...words, this.options);
  }

  refusal(...words) {
    return this.box.refusal(...words, this.options);
  }

  remember(words, ...flags) {
    return this.box.remember(words, ...flags, this.options);
  }

  session() {
    return this.box.session(this.options);
  }

  /** The words of the live memories, sorted. */
  texts() {
    return this.json("export")
      .memories.map((memory) => memory.text)
      .sort();
  }

  /** The files in the store whose bytes hold `words`. */
  filesHolding(words) {
    return this.box.filesHolding(words, this.store);
  }
}

/** An empty bare repository to sync with. */
export function newRemote(box, name = "memory.git") {
  const remote = join(box.home, name);
  box.git("init", "-q", "--bare", remote);
  return remote;
}

/** The contents of the latest files that sync has pushed. */
export function latestFiles(box, remote) {
  return box.git("grep", "-h", "", "sayonce", { cwd: remote });
}

/** Changes the remote's branch by hand, in a clone. */
export function pushByHand(box, remote, change) {
  const cwd = fs.mkdtempSync(join(box.home, "by-hand-"));
  box.git("clone", "-q", "--branch", "sayonce", remote, cwd);
  change(cwd);
  for (const words of [
    ["add", "-A"],
    ["commit", "-qm", "By hand"],
    ["push", "-q"],
  ])
    box.git(...words, { cwd });
}
