// A store from any release opens in this one, with all that it held.

import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";

import { contentsOf, REMOTE } from "../fixtures/stores/contents.mjs";
import { root } from "../support/hosts.mjs";
import { libraryScenario, scenario } from "../support/scenario.mjs";

const stores = join(root, "tests/fixtures/stores");
const TYPES = ["alias", "forget", "memory", "pack", "purge", "restore", "showing", "tally"];

/** `actual` without the fields that were added since `expected` was written. */
function asOf(expected, actual) {
  if (typeof expected !== "object" || typeof actual !== "object" || !expected || !actual) return actual;
  if (Array.isArray(actual)) return actual.map((item, at) => asOf(expected[at], item));
  return Object.fromEntries(Object.keys(expected).map((name) => [name, asOf(expected[name], actual[name])]));
}

const releases = fs.readdirSync(stores).filter((name) => /^\d/.test(name));
assert.ok(releases.includes("0.1.0"), "the stores of earlier releases are missing");

for (const release of releases) {
  libraryScenario(`a store from ${release} keeps its contents, and takes more`, (box) => {
    fs.cpSync(join(stores, release, "home"), box.store, { recursive: true });
    box.git("remote", "add", "origin", REMOTE);
    const logs = box.files().filter((file) => file.endsWith(".jsonl"));
    const lines = logs.flatMap((file) => fs.readFileSync(file, "utf8").trim().split("\n"));
    const types = new Set(lines.map((line) => JSON.parse(line).type));
    assert.deepEqual(
      TYPES.filter((type) => !types.has(type)),
      [],
    );

    const expected = JSON.parse(fs.readFileSync(join(stores, release, "contents.json"), "utf8"));
    const found = (query) => box.json("recall", query).results.map((memory) => memory.text);
    const compare = () => {
      assert.deepEqual([found("Buildkite"), found("Jenkins Confluence zetacorp")], [["Builds run on Buildkite"], []]);
      assert.deepEqual(found("請求書"), ["請求書は月末に送る 📮"]);
      assert.deepEqual(asOf(expected, contentsOf(box)), expected);
    };
    compare();
    box.removeIndexes();
    box.run("index");
    compare();

    const id = box.remember("The mascot is a quokka");
    assert.deepEqual(box.recall("quokka"), [id]);
  });
}

scenario("what 0.1.0 caught or noted in passing is kept, and no longer injected", (box) => {
  const own = box.remember("Keep functions short", "--kind", "rule");
  const [log] = box.files().filter((file) => file.endsWith(".jsonl") && fs.readFileSync(file, "utf8").includes(own));
  const bodies = [
    { kind: "preference", text: "I like Plan B" },
    { kind: "rule", text: "Never run `yarn`" },
    { kind: "correction", text: "no, not that one", task: "Sort the rows" },
    { kind: "episode", title: "Implement the plan", text: "Rows are sorted.", facts: ["`make` was still failing."] },
  ];
  const at = "2026-01-01T00:00:00Z";
  const record = (body, n) => {
    const [id, memory] = [`record00000${n}`, `memory00000${n}`];
    return `${JSON.stringify({ v: 1, type: "memory", id, memory, at, body: { ...body, time: at, origin: "observed" } })}\n`;
  };
  fs.writeFileSync(join(dirname(log), "1767225600000-aaaaaaaaaaaa.jsonl"), bodies.map(record).join(""));
  const { context } = box.session().start();
  assert.match(context, /Never run `yarn`[^]*Rows are sorted/);
  assert.doesNotMatch(context + box.injected("Sort the rows"), /Plan B|not that one|Implement|failing/);
  assert.equal(box.memories().length, 5);
});
