// What an import of past sessions ends with, and how an agent turns that into memories.

import assert from "node:assert/strict";
import fs from "node:fs";

import { idIn } from "../support/mcp.mjs";
import { scenario } from "../support/scenario.mjs";
import { Transcript } from "../support/transcript.mjs";

const HABIT = "Regenerate the price fixtures and attach the diff summary";
const ERROR = "Error: Cannot find module 'left-pad'";
const TASKS = [
  "Rename the basket widget",
  "Speed up invoice rendering",
  "Translate the footer links",
  "Drop old coupons",
];

function writeSessions(box) {
  TASKS.forEach((task, day) => {
    const session = new Transcript(box.project, { time: Date.UTC(2026, 2, day + 1) });
    session.prompt(task).failed("node test.js", ERROR).stop().prompt(HABIT).stop();
    session.prompt("Commit the changes, push the branch and open a pull request").stop();
    box.write(session.path(box.home), `${session}`);
  });
}

scenario("an import ends with what keeps coming back, and routine requests are not among it", (box) => {
  writeSessions(box);
  const told = box.run("import", "--from", "claude-code", "--dry-run");
  assert.ok(told.includes(`You keep saying:\n      4 sessions: "${HABIT}"\nThese failures keep returning:`), told);
  assert.deepEqual(box.memories(), []);

  const { repeated, failures } = box.json("import", "--from", "claude-code");
  assert.deepEqual(
    repeated.map((it) => [it.text, it.sessions]),
    [[HABIT, 4]],
  );
  assert.deepEqual(
    failures.map((it) => [it.error, it.sessions]),
    [[ERROR, 4]],
  );
  const [first] = box.json("review").memories;
  assert.deepEqual([first.id, first.tier, first.repeats], [repeated[0].id, "candidate", 3]);
  assert.equal(box.json("import", "--from", "claude-code").added, 0);
});

for (const text of ["After a price change, regenerate the fixtures", HABIT]) {
  scenario(`a candidate's words and count stay with "${text}"`, async (box) => {
    writeSessions(box);
    const [{ id }] = box.json("import", "--from", "claude-code").repeated;
    const mcp = await box.mcp();
    assert.ok((await mcp.call("list_memory", { candidates: true })).includes(id));
    const saved = box.json("show", idIn(await mcp.call("remember", { text, kind: "rule", replaces: id })));
    assert.deepEqual([saved.tier, saved.quote, saved.repeats], ["advice", HABIT, 3]);
    assert.equal(await mcp.call("list_memory", { candidates: true }), "There are no candidates.");
  });
}

scenario("each MCP prompt is a skill of the plugin, in the same words", async (box) => {
  const mcp = await box.mcp();
  assert.ok(mcp.server.capabilities.prompts);
  const { prompts } = (await mcp.request("prompts/list")).result;
  assert.ok(prompts.some(({ name }) => name === "distill"));
  for (const { name } of prompts) {
    const [{ content }] = (await mcp.request("prompts/get", { name })).result.messages;
    const skill = fs.readFileSync(new URL(`../../plugin/skills/${name}/SKILL.md`, import.meta.url), "utf8");
    assert.ok(skill.endsWith(content.text), name);
  }
  assert.equal((await mcp.request("prompts/get", { name: "other" })).error.code, -32602);
});
