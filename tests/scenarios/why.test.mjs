// From a file or a line back to the turns behind it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";
import { Transcript } from "../support/transcript.mjs";

const HOUR = 3_600_000;
const FILE = "src/my cache.js";

/** A session, some hours ago, that edits the file. It commits unless that is done `byHand`, or there is no subject. */
function work(box, hoursAgo, request, content, { subject, byHand } = {}) {
  const transcript = new Transcript(box.project, { time: Date.now() - hoursAgo * HOUR });
  transcript.prompt(request).wrote(FILE, content).stop(`Changed the cache, since ${hoursAgo} users asked.`);
  box.write(FILE, content);
  if (subject) {
    box.git("add", ".");
    const output = box.git("commit", "-m", subject, "--date", new Date(transcript.time + 2000).toISOString());
    if (!byHand)
      transcript.prompt(`Commit: ${subject}`).ran(`git commit -m "${subject}"`, output).stop("Committed it.");
  }
  box.write(transcript.path(box.home), String(transcript));
  box.run("import", "--from", "claude-code");
}

function story(box, place, ...rest) {
  const turns = (change) => change.turns.map((turn) => `${turn.link}: ${turn.task}`);
  return box.json("why", place, ...rest).changes.map((change) => [change.commit?.subject, ...turns(change)]);
}

const FIRST = ["Add a cache", "edit: Cache the prices", "hash: Commit: Add a cache"];

scenario("a line leads to its own commits and turns, and a file to all", async (box) => {
  work(box, 30, "Cache the prices", "size = 10\nttl = 5\n", { subject: "Add a cache" });
  work(box, 20, "Keep prices longer", "size = 10\nttl = 60\n", { subject: "Raise the limit", byHand: true });
  work(box, 10, "Log the misses", "log = true\nsize = 10\nttl = 60\n");
  const second = ["Raise the limit", "edit: Keep prices longer"];
  const uncommitted = [undefined, "edit: Log the misses"];
  assert.deepEqual(story(box, `${FILE}:1`), [uncommitted]);
  assert.deepEqual(story(box, `${FILE}:2`), [FIRST]);
  assert.deepEqual(story(box, "my cache.js:3:7", { cwd: join(box.project, "src") }), [second, FIRST]);
  assert.deepEqual(story(box, join(box.project, FILE)), [uncommitted, second, FIRST]);

  box.remember("The cache must stay in process", "--kind", "decision", "--file", FILE);
  const path = `${FILE}:2`;
  for (const text of [box.run("why", path), await (await box.mcp()).call("why", { path })]) {
    assert.match(text, /size = 10[^]*stay in process[^]*Add a cache[^]*Cache the prices\n.*since 30 users asked/);
  }
});

scenario("a squashed commit is known by its subjects, also after a rename and a deletion", (box) => {
  work(box, 30, "Cache the prices", "size = 10\n", { subject: "Add a cache" });
  box.git("commit", "--amend", "--reset-author", "-m", "Faster prices (#7)\n\n* Add a cache");
  const squashed = ["Faster prices (#7)", "edit: Cache the prices", "subject: Commit: Add a cache"];
  box.git("mv", FILE, "store.js");
  box.git("commit", "-m", "Move it");
  assert.deepEqual(story(box, "store.js:1"), [squashed]);
  box.git("rm", "store.js");
  box.git("commit", "-m", "Drop it");
  assert.deepEqual(story(box, "store.js:1").at(-1), squashed);
});

scenario("an untracked file, and one outside git, have their turns", (box) => {
  work(box, 10, "Cache the prices", "size = 10\n");
  assert.deepEqual(story(box, `${FILE}:1`), [[undefined, "edit: Cache the prices"]]);
  box.project = join(box.home, "plain");
  fs.mkdirSync(box.project);
  work(box, 5, "Cache the stock", "size = 20\n");
  assert.deepEqual(story(box, `${FILE}:1`), [[undefined, "edit: Cache the stock"]]);
});

scenario("a place that is not there is refused, with the cause", (box) => {
  box.write(FILE, "size = 10\n");
  assert.match(box.run("why", FILE), /No commit, turn or memory/);
  assert.match(box.refusal("why", `${FILE}:2`), /ends at line 1/);
  assert.match(box.refusal("why", `${FILE}:0`), /numbered from 1/);
  assert.match(box.refusal("why", "src"), /is a folder/);
  assert.match(box.refusal("why", "nothing.js"), /no file "nothing.js"/);
});
