// A sync trusts nothing damaged, and is stopped neither by one line nor by the user's git settings.

import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";

import { Machine, latestFiles, newRemote, pushByHand } from "../support/machine.mjs";
import { scenario } from "../support/scenario.mjs";

const PORT = "The admin port is 8080";

const machines = (box, ...names) => names.map((name) => new Machine(box, name));
const logsUnder = (box, folder) => box.files(folder).filter((file) => /\blog\b.*\.jsonl$/.test(file));
const withoutSums = (text) => text.replaceAll(/"sum":"\w+",/g, "");

function rewriteLogs(box, folder, change) {
  for (const file of logsUnder(box, folder)) fs.writeFileSync(file, change(fs.readFileSync(file, "utf8")));
}

const alterRemote = (box, remote, change) => pushByHand(box, remote, (cwd) => rewriteLogs(box, cwd, change));

scenario("a line that was altered on the remote never beats the intact one, which replaces it", (box) => {
  const [a, fresh] = machines(box, "a", "fresh");
  const remote = newRemote(box);
  const id = a.remember(PORT);
  a.run("sync", remote);
  for (const change of [
    (text) => text.replace("is 8080", "is 8000"),
    (text) => text.replace("is 8080", "is 9090"),
    (text) => withoutSums(text).replace("is 8080", "is 8000"),
    (text) => text.replace('"type":"memory"', '"type":"purge"'),
  ]) {
    alterRemote(box, remote, change);
    assert.match(a.refusal("sync"), new RegExp(`memory ${id} was altered on the remote`));
    a.run("index");
    assert.deepEqual(a.texts(), [PORT]);
    a.run("sync");
  }
  alterRemote(box, remote, (text) => text.replace("is 8080", "is 8000"));
  assert.match(fresh.refusal("sync", remote), /line 1 of projects.*was changed after it was written/);
  assert.deepEqual(fresh.texts(), []);
  a.refusal("sync");
  fresh.run("sync");
  assert.deepEqual(fresh.texts(), [PORT]);
});

scenario("a line that was altered in a home is mended from the remote, or else is not sent", (box) => {
  const [a] = machines(box, "a");
  const remote = newRemote(box);
  a.remember(PORT);
  a.run("sync", remote);
  a.remember("The shop port is 8080", "--user");
  rewriteLogs(box, a.store, (text) => text.replace("is 8080", "is 80"));
  assert.match(a.refusal("sync"), /changed after it was written, so it is not synced/);
  assert.match(box.attempt("doctor", a.options).stdout, /changed after it was written/);
  assert.deepEqual(a.texts(), [PORT, "The shop port is 80"]);
  assert.doesNotMatch(latestFiles(box, remote), /shop port/);
  rewriteLogs(box, join(a.store, "user"), withoutSums);
  assert.equal(a.json("sync").sent, 1);
});

scenario("where neither line has a checksum, both wordings are kept for the user to decide", (box) => {
  for (const port of ["8000", "9090"]) {
    const [a, b] = machines(box, `a${port}`, `b${port}`);
    const remote = newRemote(box, `${port}.git`);
    const id = a.remember(PORT);
    rewriteLogs(box, a.store, withoutSums);
    a.run("sync", remote);
    alterRemote(box, remote, (text) => text.replace("is 8080", `is ${port}`));
    b.run("sync", remote);
    assert.match(a.refusal("sync"), new RegExp(`${id} differs on the remote.*review`));
    for (const machine of [b, a]) {
      machine.run("sync");
      const [{ text, conflicts }] = machine.json("list").memories;
      assert.deepEqual([text, ...conflicts.map((it) => it.text)], [PORT, `The admin port is ${port}`]);
    }
  }
});

scenario("what two machines import, with or without checksums, is one memory and no damage", (box) => {
  const all = machines(box, "a", "b", "c");
  const [remote, file] = [newRemote(box), box.write("../rows.jsonl", JSON.stringify({ text: PORT }))];
  for (const machine of all) machine.run("import", file);
  for (const { store } of all.slice(0, 2)) rewriteLogs(box, store, withoutSums);
  for (const machine of [...all, ...all]) machine.run("sync", remote);
  assert.equal(new Set(all.map((machine) => machine.run("export"))).size, 1);
  assert.deepEqual(all[0].texts(), [PORT]);
});

scenario("a newer or unreadable line on the remote is named and kept, and all else syncs", (box) => {
  const [a, b] = machines(box, "a", "b");
  const remote = newRemote(box);
  a.remember(PORT);
  a.run("sync", remote);
  const lines = Buffer.concat([Buffer.from('{"v":3}\n{"v":1,"typ'), Buffer.from([0xff])]);
  pushByHand(box, remote, (cwd) => fs.appendFileSync(logsUnder(box, cwd)[0], lines));
  b.remember("The queue is NATS");
  for (const machine of [b, a]) {
    assert.match(machine.refusal("sync", remote), /line 1 of projects\S+ .*format 3.*\n.*line 2 of .*is no record/);
    assert.deepEqual(machine.texts(), [PORT, "The queue is NATS"]);
  }
  assert.match(latestFiles(box, remote), /^{"v":3}\n{"v":1,"typ/m);
});

scenario("a newer line in one log of a home is named, and the other logs sync", (box) => {
  const [a, b] = machines(box, "a", "b");
  const [remote, cwd] = [newRemote(box), box.newProject("blog")];
  box.run("remember", "The blog is static", { ...a.options, cwd });
  box.write(join(dirname(logsUnder(box, a.store)[0]), "later.jsonl"), '{"v":3}\n');
  a.remember(PORT);
  for (const options of [a.options, { ...a.options, cwd }]) {
    assert.match(box.refusal("sync", remote, options), /later\.jsonl has a line from a newer sayonce/);
  }
  assert.match(box.attempt("doctor", a.options).stdout, /later\.jsonl/);
  b.run("sync", remote);
  assert.deepEqual(b.texts(), [PORT]);
});

scenario("the user's hooks and push settings do not reach a sync", (box) => {
  const [a] = machines(box, "a");
  const hooks = join(box.home, "hooks");
  fs.chmodSync(box.write(join(hooks, "pre-push"), "#!/bin/sh\nexit 1\n"), 0o755);
  const settings = { "core.hooksPath": hooks, "push.gpgSign": "true", "push.pushOption": "ci.skip" };
  for (const setting of Object.entries(settings)) box.git("config", "--global", ...setting);
  a.remember(PORT);
  assert.equal(a.json("sync", newRemote(box)).sent, 1);
});

scenario("the first push takes the remote's hash, whichever the user's git prefers", (box) => {
  box.remember(PORT);
  for (const [theirs, preferred] of [
    ["sha256", "sha1"],
    ["sha1", "sha256"],
  ]) {
    const [empty, used] = ["empty", "used"].map((name) => join(box.home, `${name}-${theirs}`));
    box.git("init", "-q", "--bare", `--object-format=${theirs}`, empty);
    box.git("init", "-q", `--object-format=${theirs}`, used);
    box.git("commit", "-q", "--allow-empty", "-m", "Start", { cwd: used });
    for (const remote of [empty, used]) {
      assert.equal(box.json("sync", remote, { env: { GIT_DEFAULT_HASH: preferred } }).sent, 1);
    }
  }
});
