// Three homes do random things and sync in a random order, through real git. A model says what they must end with.
//
// SAYONCE_SEEDS picks the seeds, as in `42` or `0..100`.

import assert from "node:assert/strict";

import { Machine, latestFiles, newRemote } from "../support/machine.mjs";
import { scenario } from "../support/scenario.mjs";
import { picker, seeds } from "../support/seeds.mjs";

const STEPS = 60;

/** What a home knows is a set of events. An event's `ends` are the wordings or forgets that it does away with. */
function standing(events, id, type) {
  const own = [...events].filter((event) => event.id === id);
  if (own.some((event) => event.type === "purge")) return [];
  return own.filter((event) => event.type === type && !own.some((other) => other.ends?.includes(event)));
}

const existing = (events) =>
  [...new Set([...events].map((it) => it.id))].filter((id) => standing(events, id, "wording")[0]);
const live = (events) => existing(events).filter((id) => !standing(events, id, "forget")[0]);

function check({ machine, events }) {
  const wordings = (memory) => [memory, ...(memory.conflicts ?? [])].map((it) => it.text).sort();
  const expected = live(events).map((id) => [
    id,
    standing(events, id, "wording")
      .map((it) => it.text)
      .sort(),
  ]);
  const found = machine.json("list", "--limit", "1000").memories.map((memory) => [memory.id, wordings(memory)]);
  assert.deepEqual(Object.fromEntries(found), Object.fromEntries(expected));
}

/** Each returns its events. `id` is a live memory, `retired` a retired one, and `text` was never used. */
const OPERATIONS = {
  write: ({ machine, text }) => [{ type: "wording", text, id: machine.remember(text) }],
  writeForUser: ({ machine, text }) => [{ type: "wording", text, id: machine.remember(text, "--user") }],
  pack: ({ machine }) => machine.run("index") && [],
  edit: ({ machine, events, id, text }) =>
    id &&
    machine.run("edit", id, "--text", text) && [{ type: "wording", id, text, ends: standing(events, id, "wording") }],
  replace: ({ machine, id, text }) =>
    id && [
      { type: "wording", text, id: machine.remember(text, "--replaces", id) },
      { type: "forget", id },
    ],
  forget: ({ machine, id }) => id && machine.run("forget", id) && [{ type: "forget", id }],
  restore: ({ machine, events, retired: id }) =>
    id && machine.run("restore", id) && [{ type: "restore", id, ends: standing(events, id, "forget") }],
  purge: ({ machine, id }) => id && machine.run("forget", id, "--purge") && [{ type: "purge", id }],
};
const CHOICES = [...Object.keys(OPERATIONS), "write", "edit", "edit", "sync", "sync", "sync", "sync"];

for (const seed of seeds("0..2")) {
  scenario(`three homes converge, seed ${seed}`, (box) => {
    const [pick, remote, pushed] = [picker(seed), newRemote(box), new Set()];
    const homes = ["a", "b", "c"].map((name) => ({ machine: new Machine(box, name), events: new Set() }));
    // The first home meets the project before it has a remote, and so stores it under another key.
    homes[0].machine.run("project");
    for (const { machine } of homes) box.git("remote", "set-url", "origin", "git@example.com:shop", machine.options);
    homes[0].machine.run("project");
    const sync = (home) => {
      home.machine.run("sync", remote);
      home.events.forEach((event) => pushed.add(event));
      home.events = new Set(pushed);
      check(home);
    };

    for (let step = 0; step < STEPS; step++) {
      const [home, choice] = [pick(homes), pick(CHOICES)];
      if (choice === "sync") {
        sync(home);
        continue;
      }
      const ids = live(home.events);
      const [id, retired] = [pick(ids.slice(0, 4)), pick(existing(home.events).filter((it) => !ids.includes(it)))];
      const events = OPERATIONS[choice]({ ...home, id, retired, text: `Note w${step}w of this run` });
      for (const event of events || []) home.events.add(event);
    }
    const last = pick(homes);
    const others = homes.filter((home) => home !== last);
    [...others, last, ...others].forEach(sync);

    const head = box.git("rev-parse", "sayonce", { cwd: remote });
    homes.forEach(({ machine }) => machine.run("sync"));
    assert.equal(box.git("rev-parse", "sayonce", { cwd: remote }), head, "homes that agree still pushed");
    assert.equal(new Set(homes.map(({ machine }) => machine.run("export"))).size, 1);
    const [kept, files] = [existing(pushed), latestFiles(box, remote)];
    for (const { text } of [...pushed].filter((event) => event.text && !kept.includes(event.id))) {
      assert.ok(!files.includes(text), `the remote holds "${text}"`);
      assert.deepEqual(
        homes.flatMap(({ machine }) => machine.filesHolding(text)),
        [],
      );
    }
  });
}
