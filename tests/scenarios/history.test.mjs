// Each turn is kept once, apart from the memories, for as long as the settings say.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { Machine, latestFiles, newRemote } from "../support/machine.mjs";
import { scenario } from "../support/scenario.mjs";
import { Transcript } from "../support/transcript.mjs";

const DAY = 86_400_000;
const ASKED = "Why do the ledger totals drift at midnight?";
const FOUND = "The batch rounds each row before summing, so we chose decimal arithmetic.";
const PLACES = {
  "claude-code": ".claude/projects/shop/a.jsonl",
  codex: ".codex/sessions/2026/12/25/rollout-a.jsonl",
  gemini: ".gemini/tmp/shop/chats/session-a.jsonl",
};

/** The latest revision of each turn in a backup, oldest first. */
function turns(place, ...flags) {
  const lines = place.json("export", "--all", ...flags).backup.filter(({ log }) => log?.endsWith("/history"));
  const records = lines.map(({ record }) => record).filter(({ type }) => type === "memory");
  records.sort((a, b) => (a.depth ?? 0) - (b.depth ?? 0));
  const latest = new Map(records.map(({ memory, body }) => [memory, { id: memory, ...body }]));
  return [...latest.values()].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

const said = (place, ...flags) => turns(place, ...flags).map(({ task, text }) => [task, text]);
const save = (box, transcript) => box.write(transcript.path(box.home), `${transcript}`);
const replay = (box, ...flags) => box.json("import", "--from", "claude-code", ...flags);
const historyFiles = (box, end) => box.files().filter((file) => file.includes("history") && file.endsWith(end));

function talk(session, request = ASKED, reply = FOUND) {
  session.prompt(request);
  session.stop(reply);
  return session;
}

/** Sends each step to the hooks, and writes it into a transcript at the time that a client would. */
function recorder(box) {
  const hooks = box.session();
  const transcript = new Transcript(box.project, { id: hooks.id });
  const step =
    (name) =>
    (...words) => {
      transcript.time = Date.now() - 1000;
      transcript[name](...words);
      if (both.isHooked) hooks[name](...words);
    };
  const both = { hooks, transcript, isHooked: true, prompt: step("prompt"), stop: step("stop") };
  return both;
}

scenario("a turn is kept with its files, commits, branch, client and session, and without secrets", (box) => {
  box.git("switch", "-qc", "decimal");
  const session = talk(box.session());
  session.prompt("Apply it <private>for client-zeta</private> with DB_PASSWORD=hunter2hunter2");
  session.wrote("ledger.py", "total = 0");
  session.ran("git commit -m 'Sum in decimals'", "[decimal 1a2b3c4] Sum in decimals");
  session.stop("Applied, with DB_PASSWORD=hunter2hunter2");
  const [talked, worked] = turns(box);
  assert.deepEqual([talked.task, talked.text, talked.files], [ASKED, FOUND, undefined]);
  assert.deepEqual([worked.files, worked.branch], [["ledger.py"], "decimal"]);
  assert.deepEqual([worked.turn.client, worked.turn.session], ["claude-code", session.id]);
  assert.deepEqual(worked.turn.commits, [{ hash: "1a2b3c4", subject: "Sum in decimals" }]);
  assert.deepEqual([box.filesHolding("hunter2"), box.filesHolding("zeta")], [[], []]);

  for (const file of box.files().filter((path) => path.includes("sessions"))) fs.rmSync(file);
  assert.equal(box.recall("ledger totals drift")[0], talked.id);
});

for (const [client, place] of Object.entries(PLACES)) {
  scenario(`hooks and a transcript of ${client} give the same turns, in either order`, (box) => {
    const recorded = (name) =>
      fs
        .readFileSync(new URL(`../fixtures/${name}/${client}.jsonl`, import.meta.url), "utf8")
        .replaceAll("/home/dev/shop", box.project.replaceAll("\\", "/"));
    box.write(join(box.home, place), recorded("transcripts"));
    box.write(join(box.home, ".gemini/tmp/shop/.project_root"), box.project);
    // The payloads may go on into a fork, which has a transcript of its own.
    const all = recorded("payloads").trim().split("\n");
    const payloads = all.filter((line) => JSON.parse(line).session_id === JSON.parse(all[0]).session_id);
    const hook = (home) => payloads.forEach((input) => box.run("hook", "--client", client, ...home, { input }));
    const read = (home) => box.run("import", "--from", client, ...home);
    const [one, other] = [
      [hook, read],
      [read, hook],
    ].map(([first, second], at) => {
      const home = ["--home", join(box.home, `store-${at}`)];
      first(home);
      const kept = said(box, ...home);
      second(home);
      assert.deepEqual(said(box, ...home), kept);
      assert.equal(turns(box, ...home)[0].turn.client, client);
      return kept;
    });
    assert.deepEqual(one, other);
  });
}

scenario("repeated, interrupted and compacted turns are each kept once", (box) => {
  const both = recorder(box);
  const checked = ["go on", "The next batch of rows is checked."];
  both.prompt(ASKED);
  both.hooks.start("compact");
  both.stop(FOUND);
  talk(both, ...checked);
  both.prompt("Look at the refunds table instead");
  talk(both, ...checked);
  talk(both, "go on", "All of the rows are checked now.");
  const kept = said(box);
  assert.deepEqual(
    kept.map(([request]) => request),
    [ASKED, "go on", "Look at the refunds table instead", "go on", "go on"],
  );
  // A client may write earlier records again after it has compacted.
  both.transcript.records.push(...both.transcript.records.slice(0, 2));
  save(box, both.transcript);
  assert.equal(replay(box).turns, 0);
  assert.deepEqual(said(box), kept);
  const fresh = ["--home", join(box.home, "fresh")];
  replay(box, ...fresh);
  assert.deepEqual(said(box, ...fresh).sort(), kept.sort());
});

scenario("an import fills in what came before the hooks, even within a turn", (box) => {
  const both = recorder(box);
  both.isHooked = false;
  talk(both, "go on", "The first batch of rows is checked.");
  both.prompt(ASKED);
  both.isHooked = true;
  both.stop(FOUND);
  talk(both, "go on", "The second batch of rows is checked.");
  save(box, both.transcript);
  assert.equal(replay(box).turns, 1);
  assert.deepEqual(said(box).sort(), [
    [ASKED, FOUND],
    ["go on", "The first batch of rows is checked."],
    ["go on", "The second batch of rows is checked."],
  ]);
});

scenario("a transcript that has grown, or a fork of it, adds only what is new", (box) => {
  const transcript = new Transcript(box.project).prompt(ASKED);
  save(box, transcript);
  assert.equal(replay(box, "--dry-run").turns, 1);
  assert.deepEqual(turns(box), []);
  replay(box);
  save(box, talk(transcript.stop(FOUND), "And the refunds?", "Refunds have the same rounding."));
  assert.equal(replay(box).turns, 1);
  const fork = new Transcript(box.project, { time: transcript.time });
  fork.records = [...transcript.records];
  save(box, talk(fork, "Try integers instead", "Whole cents work as well."));
  assert.equal(replay(box).turns, 1);
  fs.rmSync(join(box.home, ".claude"), { recursive: true });
  assert.deepEqual(
    turns(box).map(({ text }) => text),
    [FOUND, "Refunds have the same rounding.", "Whole cents work as well."],
  );
});

scenario("a turn is not listed, exported, synced or shared", (box) => {
  const machine = new Machine(box, "a");
  const remote = newRemote(box);
  talk(machine.session());
  machine.remember("Sessions live in Redis");
  machine.run("sync", remote);
  for (const text of [machine.run("list"), machine.run("export"), latestFiles(box, remote)]) {
    assert.match(text, /Redis/);
    assert.doesNotMatch(text, /ledger|decimal/);
  }
  assert.match(machine.refusal("share", turns(machine)[0].id), /turn of history/);
});

scenario("a backup restores turns and their digest, and nothing that was purged since", (box) => {
  talk(talk(box.session()), "And the refunds?", "Refunds have the same rounding.");
  const backup = box.write(join(box.home, "backup.jsonl"), box.run("export", "--all"));
  const kept = turns(box);
  const digest = () => fs.readFileSync(historyFiles(box, "recent")[0]);
  const before = digest();
  fs.rmSync(box.store, { recursive: true });
  assert.equal(box.json("import", backup, "--dry-run").turns, 2);
  assert.match(box.run("import", backup), /Kept 2 turns/);
  assert.deepEqual([turns(box), digest(), box.memories()], [kept, before, []]);
  box.run("forget", kept[0].id, "--purge");
  assert.equal(box.json("import", backup).turns, 0);
  assert.deepEqual([turns(box), box.filesHolding("decimal")], [[kept[1]], []]);
});

scenario("doctor audits and mends a history", (box) => {
  talk(box.session());
  assert.match(box.run("doctor"), /history of shop.*1 turn;/);
  fs.appendFileSync(historyFiles(box, ".jsonl")[0], "torn\n");
  assert.match(box.attempt("doctor").stdout, /history of shop.*damaged/);
  assert.match(box.run("doctor", "--fix"), /history of shop.*set aside/);
  assert.deepEqual(said(box), [[ASKED, FOUND]]);
});

scenario("linked projects have one history, also after a link that left it behind, and a split has none", (box) => {
  const cwd = box.newProject("blog");
  talk(box.session({ cwd }));
  talk(box.session(), "And the refunds?", "Refunds have the same rounding.");
  const old = join(box.store, "projects", box.json("project", { cwd }).key);
  const digestBytes = () => historyFiles(box, "recent").reduce((sum, file) => sum + fs.statSync(file).size, 0);
  const before = digestBytes();
  box.run("project", "link", box.project, { cwd });
  assert.deepEqual([box.recall("ledger").length, digestBytes(), fs.existsSync(old)], [1, before, false]);

  fs.mkdirSync(old);
  fs.renameSync(join(box.store, "projects", box.json("project").key, "history"), join(old, "history"));
  box.run("doctor", "--fix");
  assert.deepEqual([box.recall("ledger").length, fs.existsSync(old)], [1, false]);

  box.run("project", "split", { cwd });
  assert.deepEqual([box.recall("ledger", { cwd }).length, box.recall("ledger").length], [0, 1]);
});

scenario("no turn is kept while history is off, or episodes are and nobody has chosen", (box) => {
  save(box, talk(new Transcript(box.project)));
  for (const key of ["capture.episodes", "capture.history"]) {
    box.run("config", "set", key, "false");
    talk(box.session());
    replay(box);
    assert.deepEqual(turns(box), []);
  }
  box.run("config", "set", "capture.history", "true");
  assert.equal(replay(box).turns, 1);
});

scenario("turns past history.days go, and a forgotten one does not return when the limit does", (box) => {
  const old = talk(new Transcript(box.project, { time: Date.now() - 40 * DAY }));
  save(box, old);
  replay(box);
  box.run("forget", turns(box)[0].id);
  talk(box.session(), "And the refunds?", "Refunds have the same rounding.");
  box.run("config", "set", "history.days", "30");
  box.run("index");
  assert.deepEqual([turns(box).length, box.filesHolding("decimal arithmetic")], [1, []]);
  box.run("config", "set", "history.days", "0");
  save(box, talk(old, "And the fees?", "Fees are whole cents already."));
  assert.equal(replay(box).turns, 1);
});

scenario("past history.megabytes the oldest go, while others write and purge", async (box) => {
  const old = new Transcript(box.project);
  for (let n = 0; n < 200; n++) talk(old, `Explain table t${n}`, `Table t${n}: ${"it holds rows. ".repeat(450)}`);
  save(box, old);
  replay(box);
  const doomed = turns(box).at(-1);
  box.run("config", "set", "history.megabytes", "1");
  const write = async (name) => {
    const session = box.session();
    for (let n = 0; n < 3; n++) {
      const prompt = `What is in queue ${name}${n}?`;
      await box.finish("hook", { input: session.payload("UserPromptSubmit", { prompt }) });
      await box.finish("hook", { input: session.payload("Stop", { last_assistant_message: "Only unpaid orders." }) });
    }
  };
  const [purge] = await Promise.all([
    box.finish("forget", doomed.id, "--purge"),
    box.finish("index"),
    write("a"),
    write("b"),
  ]);
  assert.equal(purge.status, 0, purge.stderr);
  box.run("index");
  const requests = turns(box).map(({ task }) => task);
  assert.equal(requests.filter((it) => it.includes("queue")).length, 6);
  assert.deepEqual(
    ["t0", "t198", "t199"].map((table) => requests.includes(`Explain table ${table}`)),
    [false, true, false],
  );
  assert.ok(JSON.stringify(turns(box)).length < 1_000_000);
});

const PURGES = {
  id: (box) => [turns(box)[0].id],
  query: () => ["--query", "ledger midnight"],
  date: (box) => ["--until", turns(box)[1].turn.began],
  quoting: (box) => [box.remember("the ledger totals drift at midnight")],
};

for (const [way, target] of Object.entries(PURGES)) {
  scenario(`a purge by ${way} names the turn and erases it, and no part of it returns`, (box) => {
    const both = talk(talk(recorder(box)), "And the refunds?", "Refunds have the same rounding.");
    const [doomed, kept] = turns(box);
    const command = ["forget", ...target(box), "--purge"];
    const preview = box.run(...command, "--dry-run");
    assert.match(preview, new RegExp(`^${doomed.id}  turn of .*"Why do the ledger.*\\n(.* and )?1 turn would go`, "m"));
    box.run(...command, "--yes");
    assert.deepEqual(box.filesHolding("midnight"), []);
    // A purge may blank the session's saved progress too, and then its journal is read anew.
    for (const file of box.files().filter((path) => path.endsWith(".state"))) fs.writeFileSync(file, " ");
    talk(both, "And the fees?", "Fees are whole cents already.");
    save(box, both.transcript);
    replay(box);
    assert.deepEqual(
      turns(box).map(({ task }) => task),
      [kept.task, "And the fees?"],
    );
  });
}

scenario("the user is told once that turns are kept, by setup or else by a session", (box) => {
  const told = /^sayonce keeps each turn .*capture\.history false`\.$/m;
  assert.equal(box.session({ env: { SAYONCE_CAPTURE: "0" } }).start().notice, "");
  assert.match(box.session().start().notice, told);
  assert.equal(box.session().start().notice, "");
  fs.rmSync(box.store, { recursive: true });
  assert.match(box.run("setup", "claude-code", "--yes"), told);
  assert.equal(box.session().start().notice, "");
});
