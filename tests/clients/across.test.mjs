// One memory across the clients: what one is taught holds in another, and what each has kept can be imported.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";
import { connect } from "./agent.mjs";
import { runClient, timesTold } from "./harness.mjs";
import { executableOf } from "./install.mjs";

const OTHERS = ["copilot", "opencode", "opencode2", "qwen", "pi"];
const CHECK = 'test -f schema.json || { echo "Error: the schema file was never generated" >&2; exit 3; }\n';
const REPLY = "I generated an empty schema for orders.";

/** Node reads SQLite from 22.13 on. */
function withSqlite(box) {
  if (box.host.name !== "node") return box.host;
  return { ...box.host, command: [executableOf("node"), ...box.host.command.slice(1)] };
}

for (const client of OTHERS) {
  scenario(`a rule taught in ${client} stops a call in Claude Code, and the other way round`, async (box) => {
    const [other, claude] = [connect(box, client), connect(box, "claude-code")];
    await other.session("From now on, never use yarn");
    const inClaude = await claude.session("From now on, never use npm", claude.shell("yarn add left-pad"));
    assert.match(inClaude[0], /never use yarn/i);
    assert.match(inClaude[1], /sayonce stopped this call.*never use yarn/i);

    box.write("AGENTS.md", "- Keep every function under forty lines.\n");
    box.run("import", "AGENTS.md");
    const told = await other.session("Install the dependencies", other.shell("npm install; touch ran"));
    assert.match(told[0], /never use npm/i);
    assert.match(told[1], /sayonce stopped this call.*never use npm/i);
    assert.ok(!fs.existsSync(join(box.project, "ran")));
    assert.equal(timesTold(told[0], "under forty lines"), 1, "the client loads that file by itself");
    assert.equal(box.json("doctor").ok, true);
  });

  scenario(`${client}: work is learned live, and the same from its own records`, async (box) => {
    box.write("check.sh", CHECK);
    const { name, session, shell } = connect(box, client);
    const steps = [shell("sh check.sh"), shell("echo '{}' > schema.json"), shell("sh check.sh")];
    await session("Get the orders validation passing", ...steps, { text: REPLY });
    const learned = (options) => ({
      fixes: box.memories("--kind", "fix", options).map((fix) => fix.text),
      turns: box.json("export", "--all", options).backup.flatMap(({ record }) => {
        return record?.body?.turn ? [[record.body.task, record.body.text]] : [];
      }),
    });
    const live = learned({});
    assert.match(live.fixes[0], /schema file was never generated.*schema\.json/);
    assert.deepEqual(live.turns.at(-1), ["Get the orders validation passing", REPLY]);

    const host = withSqlite(box);
    assert.equal(box.json("import", "--from", name, { host }).added, 0);
    assert.deepEqual(learned({}), live);
    const env = { SAYONCE_HOME: join(box.home, "other-store") };
    box.run("import", "--from", name, { host, env });
    assert.deepEqual(learned({ env }), { ...live, turns: live.turns.slice(-1) });

    fs.rmSync(join(box.project, "schema.json"));
    const [, second] = await session("Add invoice totals to the report", shell("sh check.sh"));
    assert.match(second, /cured before[^]*schema\.json/);
  });
}

for (const client of OTHERS) {
  scenario(`${client}: the rules come back after a compaction`, async (box) => {
    const { session, shell } = connect(box, client);
    box.remember("Write all user-facing text in British English", "--kind", "rule");
    const noisy = (word) => shell(`seq -f '${word} %g of the long listing' 1200`);
    const filling = ["first", "second", "third", "fourth"].map(noisy);
    const told = await session(
      "Survey the listings",
      ...filling,
      { ...noisy("fifth"), tokens: 990_000 },
      shell("true"),
      shell("true"),
    );
    const [, afterSummary] = told.at(-1).split("Work was done.");
    assert.ok(afterSummary, "nothing was compacted");
    assert.match(told.at(-1), /British English/);
  });
}

scenario("gemini: the rules come back after a compaction, of which no hook is told", async (box) => {
  const { site, session, shell } = connect(box, "gemini");
  box.remember("Write all user-facing text in British English", "--kind", "rule");
  await session("Survey the listings", shell("seq -f 'first %g of the long listing' 1200"));
  // It compacts only whole turns.
  const steps = [{ ...shell("true"), tokens: 990_000 }, shell("true"), shell("true")];
  const args = [...site.args, "--resume", "latest"];
  const { requests } = await runClient("gemini", { ...site, args, prompt: "Survey the rest", steps });
  assert.equal(timesTold(requests.at(-1), "first 1 of the long"), 0, "nothing was compacted");
  assert.equal(timesTold(requests.at(-1), "British English"), 1);
});

scenario(
  "copilot: with hooks for VS Code and in the project's Claude Code settings too, it hears all once",
  async (box) => {
    const { session } = connect(box, "copilot");
    box.run("setup", "vscode");
    box.run("setup", "claude-code", "--scope", "project");
    box.remember("Write all user-facing text in British English", "--kind", "rule");
    const [told] = await session("Survey the listings");
    assert.equal(timesTold(told, "British English"), 1);
  },
);
