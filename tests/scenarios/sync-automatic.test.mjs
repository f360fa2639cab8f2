// Sync costs little, and can run by itself.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Machine, latestFiles, newRemote, pushByHand } from "../support/machine.mjs";
import { scenario } from "../support/scenario.mjs";

const head = (box, remote) => box.git("rev-parse", "sayonce", { cwd: remote });
const bytesIn = (box, folder) => box.files(folder).reduce((sum, file) => sum + fs.statSync(file).size, 0);

/** Waits for the detached process that a hook may have started. */
async function settled(machine) {
  while (fs.existsSync(join(machine.store, "sync.lease"))) await sleep(20);
}

/** Returns what gives the git commands that have been run since it was last called. */
function watchGit(box) {
  const log = join(box.home, "git.log");
  box.env.GIT_TRACE = log;
  return () => {
    const commands = fs.readFileSync(log, "utf8").matchAll(/built-in: git (?!upload-pack)(\S+)/g);
    fs.rmSync(log);
    return [...commands].map(([, command]) => command);
  };
}

scenario("with the setting, memories travel around sessions, and without it nothing does", async (box) => {
  const [remote, a, b] = [newRemote(box), new Machine(box, "a"), new Machine(box, "b")];
  for (const machine of [a, b]) machine.run("sync", remote);
  a.remember("The cache is Redis");
  a.session().fire("SessionEnd");
  await settled(a);
  assert.doesNotMatch(latestFiles(box, remote), /Redis/);

  for (const machine of [a, b]) machine.run("config", "set", "sync.automatic", "true");
  a.session().stop();
  await settled(a);
  b.session().start();
  await settled(b);
  assert.deepEqual(b.texts(), ["The cache is Redis"]);

  // A turn's end waits for some minutes to pass, and a session's does not.
  a.remember("The queue is NATS");
  a.session().stop();
  await settled(a);
  assert.doesNotMatch(latestFiles(box, remote), /NATS/);
  a.session().fire("SessionEnd");
  await settled(a);
  assert.match(latestFiles(box, remote), /NATS/);
});

scenario("a run of failures in the background is told once", async (box) => {
  const [remote, a] = [newRemote(box), new Machine(box, "a")];
  a.run("sync", remote);
  a.run("config", "set", "sync.automatic", "true");
  const isTold = async () => {
    const { notice } = a.session().start();
    await settled(a);
    return /syncing in the background fails: cannot reach/.test(notice);
  };
  for (let run = 0; run < 2; run++) {
    fs.renameSync(remote, `${remote}.away`);
    assert.deepEqual([await isTold(), await isTold(), await isTold()], [false, true, false]);
    assert.match(a.run("doctor"), /warn +sync: syncing in the background fails/);
    fs.renameSync(`${remote}.away`, remote);
    assert.equal(await isTold(), false);
    assert.match(a.run("doctor"), /ok +sync/);
  }
});

scenario("a sync with nothing to do only asks for the remote's commit, and misses no change", (box) => {
  const [remote, a, b] = [newRemote(box), new Machine(box, "a"), new Machine(box, "b")];
  a.run("config", "set", "sync.user", "false");
  a.remember("I like short answers", "--user");
  a.run("sync", remote);
  const commands = watchGit(box);
  a.run("sync");
  assert.deepEqual(commands(), ["ls-remote"]);

  a.run("config", "set", "sync.user", "true");
  assert.equal(a.json("sync").sent, 1);
  b.remember("The cache is Redis");
  b.run("sync", remote);
  assert.equal(a.json("sync").received, 1);
  const other = newRemote(box, "other.git");
  assert.equal(a.json("sync", other).sent, 2);
});

scenario("one memory adds little to a large remote, and files do not pile up", (box) => {
  const remote = newRemote(box);
  box.load(Array.from({ length: 2000 }, (_, at) => ({ text: `Note ${at} is about part ${(at * 7919) % 10007}` })));
  box.run("sync", remote);
  for (let at = 0; at < 20; at++) {
    const before = bytesIn(box, remote);
    box.remember(`The word for today is number${at}`);
    box.run("sync");
    assert.ok(bytesIn(box, remote) - before < 10_000);
  }
  assert.ok(box.git("ls-tree", "-r", "sayonce", { cwd: remote }).split("\n").length < 12);
  const b = new Machine(box, "b");
  assert.equal(b.json("sync", remote).received, 2020);
});

scenario("files that release 0.1.0 has laid out by month are left as they are", (box) => {
  const [remote, a] = [newRemote(box), new Machine(box, "a")];
  for (const words of ["The cache is Redis", "The queue is NATS"]) {
    a.remember(words);
    a.run("sync", remote);
  }
  pushByHand(box, remote, (clone) => {
    const files = box.files(join(clone, "projects"));
    const lines = files.map((file) => fs.readFileSync(file, "utf8")).join("");
    files.forEach((file) => fs.rmSync(file));
    fs.writeFileSync(join(files[0], "..", "2026-03.1.jsonl"), lines);
  });
  const theirs = head(box, remote);
  a.run("sync");
  assert.equal(head(box, remote), theirs);
  a.remember("The port is 8080");
  a.run("sync");
  assert.match(
    box.git("diff", "--name-status", theirs.trim(), "sayonce", { cwd: remote }),
    /^A\t\S+\/log\/\w+\.jsonl\n$/,
  );
});
