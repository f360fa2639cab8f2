// Pointers to the earlier sessions that a prompt takes up.

import assert from "node:assert/strict";

import { idIn } from "../support/mcp.mjs";
import { scenario } from "../support/scenario.mjs";

function discuss(box, request, reply) {
  const session = box.session();
  session.prompt(request);
  session.stop(reply);
  return session;
}

const pointersIn = (context) => context.split("\n").filter((line) => line.startsWith("- ["));

function threeTopics(box) {
  discuss(box, "Why do the webhook retries pile up overnight?", "The retry queue has no backoff, so webhooks pile up.");
  discuss(box, "Which font should the invoice PDF use?", "Inter is embedded already, so the invoice keeps it.");
  discuss(box, "Can the search index be rebuilt online?", "Yes, by writing a second index and swapping an alias.");
}

scenario("a prompt that takes up earlier work gets one quoted pointer, once, which opens", async (box) => {
  threeTopics(box);
  const session = box.session();
  const [line, ...others] = pointersIn(session.prompt("Add backoff to the webhook retry queue").context);
  assert.deepEqual(others, []);
  assert.match(line, /\d{4}-\d\d-\d\d: The user had asked "Why do the webhook.*The agent said "The retry queue has no/);
  assert.match(await (await box.mcp()).call("get_memory", { ids: [idIn(line)] }), /no backoff/);
  assert.equal(session.prompt("Make the webhook retry backoff exponential").context, "");
});

scenario("other prompts, and a session's own turns, get no pointer", (box) => {
  threeTopics(box);
  for (const prompt of ["Upgrade the linter to its next major version", "Rename the queue", "ok"])
    assert.deepEqual(pointersIn(box.injected(prompt)), [], prompt);
  const own = discuss(box, "How are thumbnails cropped?", "Thumbnails are cropped around the centre.");
  assert.deepEqual(pointersIn(own.prompt("Crop thumbnails around faces, not the centre").context), []);
});

scenario("at most two sessions are pointed to, and none that was forgotten", (box) => {
  for (const day of ["first", "second", "third", "fourth"])
    discuss(box, `Tune the webhook retry backoff, ${day} try`, "The webhook backoff now doubles.");
  const prompt = "The webhook retry backoff doubles too fast";
  const lines = pointersIn(box.injected(prompt));
  assert.ok(lines.length >= 1 && lines.length <= 2, lines.join("\n"));
  box.run("forget", idIn(lines[0]));
  assert.ok(!box.injected(prompt).includes(idIn(lines[0])));
});

scenario("a saved decision comes before the turns that only mention its words", (box) => {
  threeTopics(box);
  discuss(box, "Look at the cache", "The cache and its prices are fine. I also looked at cents in the cache.");
  const id = box.remember("Prices are kept in cents", "--kind", "decision");
  assert.equal(box.recall("are prices kept in cents?")[0], id);
});
