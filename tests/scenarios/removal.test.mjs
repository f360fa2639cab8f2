// Nothing goes that the user did not choose: a removal does what its preview says, here and after a sync.
//
// SAYONCE_SEEDS picks the seeds, as in `42` or `0..100`.

import assert from "node:assert/strict";

import { Dashboard } from "../support/dashboard.mjs";
import { Machine, newRemote } from "../support/machine.mjs";
import { scenario } from "../support/scenario.mjs";
import { picker, seeds } from "../support/seeds.mjs";

const ZETA = "Invoices for client-zeta are rounded half to even";

const ids = (memories) => memories.map((memory) => memory.id).sort();
const kinds = (box) => box.memories().map((memory) => memory.kind);

function work(place, request, file, reply) {
  const session = place.session();
  session.prompt(request);
  session.wrote(file, request);
  session.stop(reply);
}

scenario("a shared reason or title takes no other memory along", async (box) => {
  work(box, "Fix the failing tests", "cache.py", "Added a cache for performance reasons.");
  work(box, "Fix the flaky build", "build.py", "Done.");
  const before = box.memories();
  const fact = box.remember("Sessions live in Redis", "--reason", "for performance reasons");
  await (await box.mcp()).call("record_decision", { task: "Fix the flaky build", decision: "Pin numpy to 1.26" });
  for (const id of [fact, box.memories("--kind", "decision")[0].id]) {
    assert.deepEqual(box.json("forget", id, "--purge").forgotten, [id]);
  }
  assert.deepEqual(box.memories(), before);
  assert.ok(box.filesHolding("for performance reasons").some((file) => file.includes("sessions")));
});

scenario("a short text blanks no unrelated line, and a project's memory no other project's journal", (box) => {
  const cwd = box.newProject("blog");
  const sessions = [box.session(), box.session({ cwd })];
  for (const session of sessions) {
    session.prompt("Add a test for the feed");
    session.wrote("feed.py", "def test_feed(): pass");
  }
  for (const text of ["test", "prompt", "the feed"]) {
    const id = box.remember(text);
    assert.equal(box.json("forget", id, "--purge", "--dry-run").journal_lines, 0);
    assert.match(box.run("forget", id, "--purge"), /short text.*--query/);
  }
  sessions[0].stop();
  assert.match(box.memories("--kind", "file")[0].text, /Add a test for the feed/);
  box.run("forget", box.remember("Add a test for the feed"), "--purge");
  sessions[1].stop();
  assert.match(box.memories("--kind", "file", { cwd })[0].text, /Add a test for the feed/);
});

scenario("a memory for every project leaves every project's journal", (box) => {
  box.session({ cwd: box.newProject("blog") }).prompt(`Is it true that ${ZETA}?`);
  box.run("forget", box.remember(ZETA, "--user"), "--purge");
  assert.deepEqual(box.filesHolding("zeta"), []);
});

scenario("every note that quotes a purged memory goes, however many there are", (box) => {
  const texts = Array.from({ length: 150 }, (_, n) => `Queue q${n} drains through zeta`);
  box.load(texts.map((text) => ({ text, kind: "decision" })));
  const [log] = box.filesHolding("drains").filter((file) => file.endsWith(".jsonl"));
  const episode = (text, n) => {
    const [id, at] = [String(n).padStart(12, "0"), new Date().toISOString()];
    const body = { kind: "episode", origin: "observed", time: at, text: `We agreed: ${text}.` };
    return JSON.stringify({ v: 1, type: "memory", id, memory: id, at, body });
  };
  box.write(`${log}-episodes.jsonl`, texts.map(episode).join("\n"));
  assert.equal(box.json("forget", "--kind", "decision", "--purge", "--yes").forgotten.length, 300);
  assert.deepEqual(box.filesHolding("zeta"), []);
});

scenario("the preview names what goes along, what loses evidence and what still quotes it", (box) => {
  const [id, written] = [box.remember(ZETA), box.remember(`Ask the auditors why ${ZETA}`, "--kind", "goal")];
  const rule = box.remember("Never run `lpr`", "--kind", "rule");
  const session = box.session();
  session.start();
  session.prompt(`Print a notice that says ${ZETA}`);
  session.wrote("notice.md", "Notice");
  session.ran(`lpr -T '${ZETA}'`);
  session.stop();
  const preview = box.json("forget", id, "--purge", "--dry-run");
  assert.deepEqual(preview.selected.map((memory) => memory.kind).sort(), ["episode", "episode", "fact", "file"]);
  assert.deepEqual([ids(preview.blanked), ids(preview.still_quoting)], [[rule], [written]]);
  assert.match(box.run("forget", id, "--purge", "--dry-run"), /go too.*lose the evidence.*stay as they are.*blanks/s);
  box.run("forget", id, written, "--purge");
  assert.deepEqual(box.filesHolding("zeta"), []);
});

scenario("the dashboard erases what its preview showed, or nothing", async (box) => {
  const id = box.remember(ZETA);
  const dashboard = await Dashboard.start(box);
  const look = () => dashboard.call("forget", { id, purge: true, dry_run: true });
  const early = await look();
  work(box, "Write the notice", "notice.md", `${ZETA}.`);
  assert.match(await dashboard.refusal("forget", { id, purge: true, plan: early.plan }), /changed since the preview/);
  const { plan, selected } = await look();
  assert.deepEqual((await dashboard.call("forget", { id, purge: true, plan })).forgotten.sort(), ids(selected));
  assert.deepEqual(kinds(box), ["file"]);
});

scenario("a purge that arrives by sync erases only what its plan marked, and names what still quotes it", (box) => {
  const [a, b, remote] = [new Machine(box, "a"), new Machine(box, "b"), newRemote(box)];
  const id = a.remember(ZETA);
  for (const machine of [a, b]) machine.run("sync", remote);
  work(b, "Write the notice", "notice.md", `${ZETA}.`);
  const [episode] = ids(b.json("list", "--kind", "episode").memories);
  a.run("forget", id, "--purge");
  a.run("sync");
  assert.match(b.run("sync"), new RegExp(`Erased here.*${id}.*still quote.*${episode}`, "s"));
  a.run("sync");
  for (const machine of [a, b]) assert.deepEqual(ids(machine.json("list", "--kind", "episode").memories), [episode]);
});

scenario("cleanup keeps a note while the branch that it was made on exists", (box) => {
  const commit = () => [box.git("add", "-A"), box.git("commit", "-qm", "Work")];
  const doomed = () => box.json("cleanup").memories.flatMap((memory) => memory.files);
  box.git("branch", "search");
  work(box, "Build the cart", "cart.py", "Done.");
  commit();
  box.git("switch", "-q", "search");
  work(box, "Build the search page", "search.py", "Done.");
  commit();
  assert.deepEqual(doomed(), []);
  box.git("switch", "-q", "main");
  assert.deepEqual(doomed(), []);
  box.git("update-ref", "refs/remotes/origin/search", "search");
  box.git("branch", "-qD", "search");
  assert.deepEqual(doomed(), []);
  box.git("branch", "-qrD", "origin/search");
  assert.deepEqual(doomed(), ["search.py"]);
});

/** Few enough that texts, reasons, requests and replies keep meeting. */
const PHRASES = ["test", "Fix the failing tests", "for speed reasons", "The port is 80", "The port is 8080", ZETA];

const isTurn = ({ record }) => record?.body?.turn;
const quotesAny = (record, memories) =>
  memories.some(({ text, reason }) => [text, reason].some((it) => it && JSON.stringify(record).includes(it)));

/** The lines of each memory and turn in all of a machine's logs. */
function histories(machine) {
  const lines = machine.run("export", "--all").trim().split("\n").slice(1);
  const histories = new Map();
  for (const { record } of lines.map((line) => JSON.parse(line))) {
    if (record.memory) histories.set(record.memory, [...(histories.get(record.memory) ?? []), record]);
  }
  return histories;
}

for (const seed of seeds("0..2")) {
  scenario(`whatever is not in the preview is unchanged, here and after a sync, seed ${seed}`, (box) => {
    const [pick, remote] = [picker(seed), newRemote(box)];
    const machines = [new Machine(box, "a"), new Machine(box, "b")];
    let files = 0;
    const live = (machine) => {
      machine.remember(pick(PHRASES), "--reason", pick(PHRASES), ...pick([[], [], ["--user"]]));
      work(machine, pick(PHRASES), `f${files++}.py`, `I saw this: ${pick(PHRASES)}.`);
    };
    for (let round = 0; round < 3; round++) {
      for (const machine of [...machines, machines[0]]) {
        live(machine);
        machine.run("sync", remote);
      }
      const [here, there] = pick([machines, machines.toReversed()]);
      // The other machine has work that the plan cannot know of.
      live(there);
      const chosen = pick(here.json("list", "--kind", pick(["fact", "fact", "episode"])).memories);
      const command = pick([
        ["forget", chosen.id, "--purge"],
        ["forget", chosen.id, "--purge"],
        ["forget", "--query", pick(PHRASES), "--purge"],
        ["forget", pick(here.json("export", "--all").backup.filter(isTurn)).record.memory, "--purge"],
        ["forget", "--query", pick(PHRASES)],
        ["cleanup"],
      ]);
      const before = machines.map(histories);
      const { selected, memories, blanked = [] } = here.json(...command, "--dry-run");
      assert.deepEqual(machines.map(histories), before, "the preview changed something");
      const going = ids(selected ?? memories);
      const erased = command.includes("--purge") ? selected : [];
      here.run(...command, "--yes");
      for (const machine of [here, there, here]) machine.run("sync");

      for (const [at, machine] of machines.entries()) {
        const after = histories(machine);
        for (const [id, records] of before[at]) {
          if (going.includes(id) || ids(blanked).includes(id)) continue;
          // The preview cannot list the other machine's turns, and says that those go which quote what is erased.
          if (machine === there && records.some((record) => isTurn({ record }) && quotesAny(record, erased))) continue;
          const lost = records.filter((record) => !JSON.stringify(after.get(id)).includes(JSON.stringify(record)));
          assert.deepEqual(lost, [], command.join(" "));
          const removals = (all) => all.filter(({ type }) => type === "forget" || type === "purge").length;
          assert.equal(removals(after.get(id)), removals(records), command.join(" "));
        }
        const left = ids(machine.json("export").memories).filter((id) => going.includes(id));
        assert.deepEqual(left, []);
        const isPurged = (id) => (after.get(id) ?? []).every(({ type }) => type === "purge");
        if (command.includes("--purge")) assert.ok(going.every(isPurged), command.join(" "));
      }
    }
  });
}
