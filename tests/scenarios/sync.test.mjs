// One user's machines, kept in step through a git repository or by a tool that copies files.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { dirname, join, relative } from "node:path";

import { Machine, latestFiles, newRemote, pushByHand } from "../support/machine.mjs";
import { scenario } from "../support/scenario.mjs";

const ZETA = "Invoices for client-zeta are rounded half to even";

const machines = (box, ...names) => names.map((name) => new Machine(box, name));
const snapshot = (box, folder) => box.files(folder).map((file) => [file, fs.readFileSync(file, "hex")]);

function program(path, script) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

scenario("two clones at different paths write offline and sync in either order: nothing is lost", (box) => {
  for (const order of ["aba", "bab"]) {
    const [a, b] = machines(box, `${order}-a`, `${order}-b`);
    const remote = newRemote(box, `${order}.git`);
    a.remember("The cache is Redis");
    b.remember("The queue is NATS");
    b.remember("I like short answers", "--user");
    for (const name of order) ({ a, b })[name].run("sync", remote);
    for (const machine of [a, b]) {
      assert.deepEqual(machine.texts(), ["I like short answers", "The cache is Redis", "The queue is NATS"]);
    }
    const head = box.git("rev-parse", "sayonce", { cwd: remote });
    assert.deepEqual(
      [a, b].map((it) => it.json("sync")).map((it) => it.received + it.sent),
      [0, 0],
    );
    assert.equal(box.git("rev-parse", "sayonce", { cwd: remote }), head);
  }
});

scenario("only logs travel, on a branch of their own, and a later clone finds its memory", (box) => {
  const [a, b] = machines(box, "a", "b");
  const remote = newRemote(box, "dot files.git");
  box.git("push", "-q", remote, "main");
  a.run("config", "set", "inject.prompt_memories", "7");
  a.remember("The cache is Redis");
  a.session().prompt("Which cache do we use?");
  a.run("index");
  assert.equal(a.json("sync", relative(a.cwd, remote)).sent, 1);
  const names = box.git("ls-tree", "-r", "--name-only", "sayonce", { cwd: remote });
  assert.match(names, /^projects\/\w{12}\/log\/\w{12}\.jsonl\nsayonce-sync\.txt\n$/);
  assert.equal(box.git("rev-parse", "main", { cwd: remote }), box.git("rev-parse", "main"));

  box.run("sync", remote, { ...b.options, cwd: box.home });
  assert.deepEqual(b.texts(), ["The cache is Redis"]);
  assert.equal(b.run("config", "get", "inject.prompt_memories"), "3\n");
  assert.match(box.attempt("doctor", b.options).stdout, /last synced with .*dot files\.git/);
});

scenario("a project with another key on another machine is one project, and a template's copies stay apart", (box) => {
  const [a, b, c] = machines(box, "a", "b", "c");
  const remote = newRemote(box);
  const setOrigin = (machine, name) =>
    box.git("remote", "set-url", "origin", `git@example.com:${name}`, machine.options);
  a.remember("Written before there was a remote");
  setOrigin(a, "acme/shop.git");
  setOrigin(b, "acme/shop.git");
  setOrigin(c, "acme/blog.git");
  b.remember("Written in a clone");
  c.remember("Written in another repository");
  const keys = () => [a, b].map((machine) => machine.json("project").key);
  const before = keys();
  assert.notEqual(...before);
  for (const machine of [a, c, b, a, c]) machine.run("sync", remote);
  for (const machine of [a, b])
    assert.deepEqual(machine.texts(), ["Written before there was a remote", "Written in a clone"]);
  assert.deepEqual(c.texts(), ["Written in another repository"]);
  assert.deepEqual(keys(), before);
});

scenario("projects that are linked on one machine become one on the others", (box) => {
  const [a, b] = machines(box, "a", "b");
  const [remote, cwd] = [newRemote(box), box.newProject("fork")];
  a.remember("From the shop");
  box.run("remember", "From the fork", { ...a.options, cwd });
  for (const machine of [a, b]) machine.run("sync", remote);
  a.run("project", "link", cwd);
  for (const machine of [a, b]) machine.run("sync");
  assert.deepEqual(b.texts(), ["From the fork", "From the shop"]);
  assert.equal(b.json("project", "list").projects.length, 1);
  assert.equal(box.git("ls-tree", "--name-only", "sayonce:projects", { cwd: remote }).trim().split("\n").length, 1);
});

scenario("what is left out is neither sent nor received, though a purge still reaches it", (box) => {
  const [a, b] = machines(box, "a", "b");
  const remote = newRemote(box);
  const id = a.remember(ZETA);
  for (const machine of [a, b]) machine.run("sync", remote);
  a.run("config", "set", "sync.project", "false", "--project");
  a.run("config", "set", "sync.user", "false");
  // The setting holds under the project's next key too.
  a.run("project", "link", box.newProject("fork"));
  a.remember("Private to work");
  a.remember("Private to me", "--user");
  a.run("forget", id, "--purge");
  b.remember("From the other machine");
  b.run("sync");
  assert.equal(a.json("sync").left_out.length, 1);
  assert.deepEqual(a.texts(), ["Private to me", "Private to work"]);
  assert.doesNotMatch(latestFiles(box, remote), /Private|zeta|fork/);
  assert.match(latestFiles(box, remote), /From the other machine/);
});

scenario("a purge leaves nothing in any home or in the remote's latest files, and names the history", (box) => {
  const [a, b] = machines(box, "a", "b");
  const remote = newRemote(box);
  const id = a.remember(ZETA);
  for (const machine of [a, b]) machine.run("sync", remote);
  const session = b.session();
  session.prompt(`Put this in the docs: ${ZETA}`);
  session.wrote("docs.md", "Rounding");
  session.stop(`${ZETA}.`);
  assert.ok(b.texts().filter((text) => text.includes("zeta")).length > 1, "no episode quotes it");
  for (const machine of [b, a]) machine.run("sync");
  b.run("edit", id, "--text", `${ZETA}, always`);
  // What a sync that was killed leaves behind.
  box.git("clone", "-q", "--branch", "sayonce", remote, join(a.store, "sync/killed"));

  assert.match(a.run("forget", id, "--purge"), /sayonce sync.*git history of .*memory\.git/);
  assert.deepEqual(a.filesHolding("zeta"), []);
  assert.match(a.run("sync"), /git history still holds it/);
  assert.doesNotMatch(latestFiles(box, remote), /zeta/);
  b.run("sync");
  assert.doesNotMatch(latestFiles(box, remote), /zeta/);
  for (const machine of [a, b]) {
    assert.deepEqual(machine.filesHolding("zeta"), []);
    // Git compresses, so a byte search alone would miss its objects.
    assert.deepEqual(
      box.files(machine.store).filter((file) => /objects/.test(file)),
      [],
    );
  }
});

scenario("a push that another machine got ahead of is retried", (box) => {
  const [a, b] = machines(box, "a", "b");
  const remote = newRemote(box);
  a.remember("From a");
  b.remember("From b");
  // Just before a's first push, b syncs.
  const real = `PATH=${box.env.PATH.replace(box.bin, "")}`;
  const syncB = `(cd '${b.cwd}' && SAYONCE_HOME='${b.store}' '${box.host.command.join("' '")}' sync '${remote}') >&2`;
  program(
    join(box.bin, "git"),
    `${real}\ncase "$*" in *" push "*) mkdir "$HOME/raced" && ${syncB};; esac\nexec git "$@"`,
  );
  const { received, sent } = a.json("sync", remote);
  assert.deepEqual({ received, sent }, { received: 1, sent: 1 });
  b.run("sync");
  for (const machine of [a, b]) assert.deepEqual(machine.texts(), ["From a", "From b"]);
});

scenario("a remote that keeps refusing is an error, with its words", (box) => {
  const remote = newRemote(box);
  program(join(remote, "hooks/pre-receive"), "echo 'over quota' >&2; exit 1");
  box.remember("The cache is Redis");
  assert.match(box.refusal("sync", remote), /rejected the push.*over quota/);
  fs.rmSync(join(remote, "hooks/pre-receive"));
  assert.equal(box.json("sync", remote).sent, 1);
});

scenario("an unreachable remote is an error that changes nothing", (box) => {
  box.remember("The cache is Redis");
  assert.match(box.refusal("sync"), /sayonce sync REMOTE/);
  box.run("sync", newRemote(box));
  const before = snapshot(box);
  assert.match(box.refusal("sync", join(box.home, "missing.git")), /cannot reach .*missing\.git/);
  assert.match(box.refusal("sync", "--", "--upload-pack=touch ran"), /no remote/);
  assert.deepEqual(snapshot(box), before);
  assert.match(box.run("sync"), /memory\.git/);
});

scenario("a remote that wants a password fails without a prompt, and credentials are not printed", async (box) => {
  const server = createServer((_, response) => response.writeHead(401, { "WWW-Authenticate": "Basic" }).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    for (const credentials of ["", "hunter2@", "me:hunter2@"]) {
      const { status, stdout, stderr } = await box.finish(
        "sync",
        `http://${credentials}127.0.0.1:${server.address().port}/m`,
      );
      assert.equal(status, 1);
      assert.match(stderr, /cannot reach http:\/\/127.*(prompts disabled|Authentication failed)/);
      assert.doesNotMatch(stdout + stderr, /hunter2/);
    }
  } finally {
    server.close();
  }
  assert.deepEqual(box.filesHolding("hunter2"), []);
});

scenario("a branch that is damaged, newer or somebody else's is refused and left as it is", (box) => {
  const [remote, foreign] = [newRemote(box), newRemote(box, "code.git")];
  box.remember("The cache is Redis");
  box.git("push", "-q", foreign, "main:sayonce");
  assert.match(box.refusal("sync", foreign), /that sync did not make/);
  box.run("sync", remote);
  for (const [line, cause] of [
    ['{"v":1,"typ', /line 1 of user\/log\/x\.jsonl/],
    ['{"v":2}', /upgrade sayonce/],
  ]) {
    pushByHand(box, remote, (cwd) => box.write(join(cwd, "user/log/x.jsonl"), line));
    assert.match(box.refusal("sync"), cause);
    assert.ok(latestFiles(box, remote).includes(line));
  }
});

scenario("a shared memory that was accepted on one machine is accepted on the others", (box) => {
  box.write(".sayonce/port.md", "The port is 8080");
  box.git("add", "-A");
  box.git("commit", "-qm", "Share");
  const [a, b, c] = machines(box, "a", "b", "c");
  const remote = newRemote(box);
  for (const machine of [a, b]) machine.run("trust", "--yes");
  for (const machine of [a, b, c, a]) machine.run("sync", remote);
  assert.deepEqual(c.json("trust").waiting, []);
  assert.deepEqual(
    a.json("list").memories.map((it) => it.conflicts),
    [undefined],
  );
  box.git("rm", "-rq", ".sayonce", c.options);
  assert.deepEqual(c.texts(), []);
  for (const machine of [c, a]) machine.run("sync");
  assert.deepEqual(a.texts(), ["The port is 8080"]);
});

const CONFLICT_NAMES = [
  (file) => file.replace(/(\.[a-z]+)?$/, " (laptop's conflicted copy 2026-03-04)$1"),
  (file) => file.replace(/(\.[a-z]+)?$/, ".sync-conflict-20260304-101500-ABCDEFG$1"),
  (file) => file.replace(/(\.[a-z]+)?$/, " 2$1"),
];

/** Copies as a file-sync tool does that keeps both sides whenever both have a file. */
function mirror(box, from, to, rename) {
  for (const file of box.files(from.store)) {
    const target = join(to.store, relative(from.store, file));
    box.write(fs.existsSync(target) ? rename(target) : target, fs.readFileSync(file));
  }
}

scenario("homes that a file-sync tool mirrors lose and revive nothing, conflicted copies included", (box) => {
  for (const [n, rename] of CONFLICT_NAMES.entries()) {
    const [a, b] = machines(box, `a${n}`, `b${n}`);
    const [edited, forgotten, purged] = ["The port is 8080", "The cache is Redis", ZETA].map((it) => a.remember(it));
    a.session().prompt(`Remind me: ${ZETA}?`);
    a.run("index");
    mirror(box, a, b, rename);
    mirror(box, a, b, rename);
    assert.equal(b.texts().length, 3);
    a.run("edit", edited, "--text", "The port is 9090");
    a.run("forget", forgotten);
    b.remember("The queue is NATS");
    b.run("forget", purged, "--purge");
    assert.deepEqual(b.filesHolding("zeta"), []);
    a.run("index");
    mirror(box, a, b, rename);
    mirror(box, b, a, rename);
    for (const machine of [a, b]) {
      assert.deepEqual(machine.texts(), ["The port is 9090", "The queue is NATS"]);
      machine.run("index");
      assert.deepEqual(
        machine.filesHolding("zeta").filter((file) => !file.includes("sessions")),
        [],
      );
      assert.match(box.attempt("doctor", machine.options).stdout, /2 memories; the index agrees/);
    }
  }
});
