// What a search, `show` and `timeline` give of history.

import assert from "node:assert/strict";

import { Dashboard } from "../support/dashboard.mjs";
import { scenario } from "../support/scenario.mjs";
import { Transcript } from "../support/transcript.mjs";

const DAY = 86_400_000;
const FILLER = "The build is unchanged by this. ".repeat(60);
const DECISION = "We chose SQS as the queue. It is already paid for.";

function discuss(session) {
  session.prompt("Look over the order service");
  session.stop("It has three workers and no retries.");
  session.prompt("Compare the brokers for us");
  session.stop(`${FILLER}\n\n${DECISION}\n\n${FILLER}`);
  session.prompt("Write the consumer");
  session.wrote("src/consumer.js", "consume();\n");
  session.ran('git commit -m "Add the consumer"', "[main 1a2b3c4] Add the consumer");
  session.stop("Added a consumer with retries.");
}

const comparison = (results) => results.find((it) => it.task === "Compare the brokers for us");

function importTurns(box, turns) {
  for (const [time, request, reply] of turns) {
    const transcript = new Transcript(box.project, { time }).prompt(request).stop(reply);
    box.write(transcript.path(box.home), String(transcript));
  }
  box.run("import", "--from", "claude-code");
}

scenario("a turn's hit gives the passage, its date and its session, in every front end", async (box) => {
  const session = box.session();
  discuss(session);
  const hit = comparison(box.json("search", "why SQS?").results);
  assert.deepEqual([hit.kind, hit.passage.from, hit.turn.session], ["episode", "reply", session.id]);
  assert.ok(hit.passage.text.startsWith(`… ${DECISION}`) && hit.passage.text.length < 700);
  for (const text of [box.run("recall", "why SQS?"), await (await box.mcp()).call("recall", { query: "why SQS?" })]) {
    assert.ok(text.includes(`${hit.time.slice(0, 10)}  turn  claude-code session ${session.id.slice(0, 8)}\n`), text);
    assert.ok(text.includes(`request: Compare the brokers for us\n    reply: … ${DECISION}`), text);
  }
  assert.equal(comparison(box.json("recall", "brokers").results).passage.from, "request");
  const dashboard = await Dashboard.start(box);
  assert.deepEqual(comparison((await dashboard.call("search", { query: "why SQS?" })).memories).passage, hit.passage);
  assert.equal((await dashboard.call("search", { query: hit.id })).memories[0].id, hit.id);
});

scenario("a turn opens whole, with those around it and the command to resume", async (box) => {
  box.git("checkout", "-qb", "queue");
  discuss(box.session({ id: "a b$c" }));
  const { id } = comparison(box.json("recall", "SQS").results);
  const { before, after, resume } = box.json("show", id);
  assert.deepEqual([before[0].request, after[0].request], ["Look over the order service", "Write the consumer"]);
  assert.equal(resume, `claude --resume "a b"'$'"c"`);
  for (const text of [box.run("show", id), await (await box.mcp()).call("get_memory", { ids: [id] })]) {
    const parts = [FILLER.trim(), DECISION, resume, "no retries", "branch: queue"];
    for (const part of parts) assert.ok(text.includes(part), `${part} in ${text}`);
  }
  assert.match(box.run("show", after[0].id), /commit: 1a2b3c4 Add the consumer\nfiles: src\/consumer.js/);
});

scenario("a search of all projects names each, and its ids open from anywhere", async (box) => {
  discuss(box.session({ cwd: box.newProject("depot") }));
  box.remember("SQS is mocked in the shop's tests");
  box.remember("SQS lives in eu-west-1", "--user");
  assert.equal(box.recall("SQS").length, 2);
  const { results } = box.json("recall", "SQS", "--all-projects");
  assert.deepEqual(
    results
      .filter((it) => it.kind === "fact")
      .map((it) => it.project)
      .sort(),
    ["shop", undefined],
  );
  const { id, project } = comparison(results);
  assert.equal(project, "depot");
  assert.equal(box.json("show", id).project, "depot");
  const client = await box.mcp();
  assert.match(await client.call("recall", { query: "SQS", all_projects: true }), /turn .*\[project depot\]/);
  assert.match(await client.call("get_memory", { ids: [id] }), /project: depot/);
});

scenario("a question about a day gives that day's turns", (box) => {
  const noon = Math.floor(Date.now() / DAY) * DAY + DAY / 2;
  importTurns(box, [
    [noon - 4 * DAY, "Paint the header", "Painted the header green."],
    [noon - 3 * DAY, "Rename the cart", "Renamed the cart to basket."],
    [noon - 3 * DAY + 60_000, "Explain the tax code", "Tax is added at checkout."],
    [noon - DAY, "Drop the banner", "Removed the cookie banner."],
  ]);
  const asked = (query) => box.json("recall", query).results.map((it) => it.task);
  const weekday = new Date(noon - 3 * DAY).toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });
  assert.deepEqual(asked(`What did we do last ${weekday}?`), ["Rename the cart", "Explain the tax code"]);
  assert.deepEqual(asked("what did I work on yesterday"), ["Drop the banner"]);
  assert.deepEqual(asked("what happened today?"), []);
  assert.equal(asked("what did we do to the header yesterday?").includes("Paint the header"), true);
});

scenario("the timeline goes by the user's days, and says when it is cut", async (box) => {
  box.env.TZ = "America/Los_Angeles";
  box.run("config", "set", "history.days", "36500");
  importTurns(box, [
    [Date.parse("2026-03-05T03:00:00Z"), "Paint the header", "Painted the header green."],
    [Date.parse("2026-03-05T20:00:00Z"), "Rename the cart", "Renamed the cart to basket."],
  ]);
  const dates = (...flags) => box.json("timeline", ...flags).days.map((day) => day.date);
  assert.deepEqual(dates(), ["2026-03-04", "2026-03-05"]);
  assert.deepEqual(dates("--since", "2026-03-05"), ["2026-03-05"]);
  const client = await box.mcp();
  const until = "2026-03-04";
  for (const text of [box.run("timeline", "--until", until), await client.call("timeline", { until })]) {
    assert.match(text, /Wednesday 2026-03-04.*\n.* session .*\n.*19:00 {2}Paint the header → Painted the header green/);
    assert.doesNotMatch(text, /cart/);
  }
  assert.match(box.run("timeline", "-n", "1"), /left out[^]*Rename the cart/);
  assert.match(box.refusal("timeline", "--since", "whenever"), /not a clear date/);
});
