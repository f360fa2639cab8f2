// Days are the user's days, and stored times are UTC.

import assert from "node:assert/strict";

import { scenario } from "../support/scenario.mjs";

const DAY = 86_400_000;

function texts(box, ...flags) {
  return box
    .memories(...flags)
    .map((memory) => memory.text)
    .sort();
}

scenario("dates are shown in the local zone, in every front end", async (box) => {
  box.env.TZ = "America/Los_Angeles";
  const time = "2026-03-05T03:00:00Z";
  box.load([{ text: "Never run `yarn`", kind: "rule", time, until: "2999-01-31" }]);
  const [memory] = box.memories();
  box.run("edit", memory.id, "--confirm");
  assert.deepEqual([memory.time, memory.until], [time, "2999-02-01T07:59:59.999Z"]);

  const mcp = await box.mcp();
  const shown = [
    box.run("list"),
    box.run("show", memory.id),
    box.run("export", "--format", "markdown"),
    box.session().start().context,
    box.session().propose("yarn").reason,
    await mcp.call("recall", { query: "yarn" }),
    await mcp.call("get_memory", { ids: [memory.id] }),
  ];
  for (const text of shown) {
    assert.match(text, /2026-03-04/);
    assert.doesNotMatch(text, /2026-03-05/);
  }
  assert.match(shown[0], /until 2999-01-31/);
});

scenario("a bare date is a local day, also one of 23 hours", (box) => {
  box.env.TZ = "America/New_York";
  box.load([
    { text: "eve", time: "2026-03-08T04:59:59Z" },
    { text: "first", time: "2026-03-08T05:00:00Z" },
    { text: "imported", time: "2026-03-08" },
    { text: "last", time: "2026-03-09T03:59:59Z" },
    { text: "after", time: "2026-03-09T04:00:00Z" },
  ]);
  for (const day of ["2026-03-08", "8 March 2026", "March 8th, 2026"]) {
    assert.deepEqual(texts(box, "--since", day, "--until", day), ["first", "imported", "last"], day);
  }
  assert.deepEqual(texts(box, "--since", "2026-03-08 23:30"), ["after", "last"]);
  assert.deepEqual(texts(box, "--since", "2026-03-09T04:00:00Z"), ["after"]);
  const found = box.json("recall", "7 March 2026", "--limit", "1").results;
  assert.equal(found[0].text, "eve");
});

scenario("words count from the local today", (box) => {
  // Wherever it is about noon, so that the day does not end during the test.
  const hours = 12 - new Date().getUTCHours() || 1;
  box.env.TZ = `Etc/GMT${hours > 0 ? "-" : "+"}${Math.abs(hours)}`;
  const offset = hours * 3_600_000;
  const today = Math.floor((Date.now() + offset) / DAY) * DAY;
  const start = (days) => today + days * DAY - offset;
  const edges = (days) => [start(days), start(days + 1) - 1];
  const rows = (days) => edges(days).map((time, edge) => ({ text: `day ${-days} edge ${edge}`, time }));
  box.load(Array.from({ length: 16 }, (_, ago) => rows(-ago)).flat());
  const weekday = (days) => new Date(today + days * DAY).toLocaleString("en", { weekday: "long", timeZone: "UTC" });

  const past = { today: 0, yesterday: 1, "3d": 3, "2 weeks ago": 14, [weekday(-2)]: 2, [`last ${weekday(0)}`]: 7 };
  for (const [words, ago] of Object.entries(past)) {
    assert.deepEqual(texts(box, "--since", words, "--until", words), [`day ${ago} edge 0`, `day ${ago} edge 1`], words);
  }
  for (const [words, days] of Object.entries({ today: 0, tomorrow: 1, "3d": 3, [weekday(2)]: 2 })) {
    const { until } = box.json("remember", `The freeze holds for ${days}`, "--until", words);
    assert.equal(Date.parse(until), edges(days)[1], words);
  }
});

scenario("forget takes last year as the calendar's, and refuses what it only half understands", (box) => {
  const newYear = Date.UTC(new Date().getUTCFullYear(), 0);
  box.load([
    { text: "old", time: newYear - 1 },
    { text: "new", time: newYear },
  ]);
  assert.match(box.refusal("forget", "--until", "before last year", "--yes"), /not a clear date.*2 weeks ago/);
  box.run("forget", "--until", "last year", "--yes");
  assert.deepEqual(texts(box), ["new"]);
});
