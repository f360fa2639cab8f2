// The agent writes a rule's check, and the engine verifies it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { idIn } from "../support/mcp.mjs";
import { scenario } from "../support/scenario.mjs";

const WORDS = "Our deploy belongs to the pipeline";
const VERIFIED = { check: "ban make deploy", must_stop: ["make deploy"], must_pass: ["make test"] };
const FLAGS = ["--check", "ban make deploy", "--must-stop", "make deploy", "--must-pass", "make test"];

const rule = (box, text, ...flags) => box.remember(text, "--kind", "rule", ...flags);
const listed = (box, id) => box.json("rules").rules.find((it) => it.id === id);
const decision = (box, command = "make deploy") => box.session().propose(command).decision;

scenario("a check that gets an example wrong is refused with that example", async (box) => {
  const client = await box.mcp();
  for (const [wrong, cause] of [
    [{ check: "ban make" }, /stops `make test`, which must pass/],
    [{ check: "ban make release" }, /lets `make deploy` pass/],
    [{ check: undefined }, /no check for the examples/],
    [{ must_stop: [{ wish: 1 }] }, /is no example/],
    [{ must_stop: ['{"edit": '] }, /not valid JSON/],
    [{ must_pass: Array(21).fill("ls") }, /keep it to 20/],
  ])
    assert.match(await client.refusal("add_rule", { rule: WORDS, ...VERIFIED, ...wrong }), cause);
  assert.deepEqual(box.memories(), []);
  const must_stop = [{ edit: "prod/a", text: "b" }, '{"edit": "prod/b", "text": "c"}'];
  await client.call("remember", { text: WORDS, kind: "rule", check: "protect prod/**", must_stop });
  assert.deepEqual(box.memories()[0].must_stop[1], { edit: "prod/b", text: "c" });
});

scenario("examples stay with the rule, screened, and try each later check", (box) => {
  const id = rule(box, WORDS, ...FLAGS, "--must-pass", "make lint <private>hush</private>");
  assert.deepEqual(box.json("show", id).must_pass, ["make test", "make lint"]);
  assert.match(box.run("show", id), /must stop +make deploy/);
  assert.match(box.refusal("edit", id, "--check", "ban make"), /make test/);
  box.run("edit", id, "--check", "ban make", "--must-pass", "");
  const exported = box.run("export");
  box.run("edit", id, "--check", "");
  assert.equal(box.json("show", id).must_stop, undefined);
  box.run("forget", id, "--purge", "--yes");
  box.load([{ ...JSON.parse(exported), id: "elsewhere" }]);
  assert.deepEqual(box.memories()[0].must_stop, ["make deploy"]);
});

scenario("a team's file holds the examples in comments", (box) => {
  const id = rule(box, WORDS, ...FLAGS);
  box.run("share", id);
  const file = listed(box, id).source;
  const path = join(box.project, file);
  const text = readFileSync(path, "utf8");
  assert.match(text, /^# must_stop: "make deploy"$/m);
  writeFileSync(path, text.replace('"make test"', "make deploy -j2"));
  box.run("trust", "--yes");
  assert.equal(listed(box, id).state, "examples_fail");
  assert.match(box.refusal("edit", id, "--confirm"), /make deploy -j2/);
  writeFileSync(path, text.replace('"make test"', "make docs"));
  box.run("trust", "--yes");
  assert.deepEqual(box.json("rules", "--arm", "--yes").armed, [id]);
  assert.equal(decision(box), "deny");
});

scenario("a check is replayed over past calls, and an agent's broad one is refused", async (box) => {
  const session = box.session();
  for (let n = 0; n < 20; n++) session.ran(`make part${n}`);
  session.ran("make deploy");
  const client = await box.mcp();
  assert.match(await client.refusal("add_rule", { rule: WORDS, check: "ban make" }), /21 of 21 .*make deploy/);
  const receipt = await client.call("add_rule", { rule: WORDS, ...VERIFIED });
  assert.match(receipt, /would have stopped 1 of 21 .*make deploy/);
  assert.match(box.run("remember", "No builds here", "--check", "ban make"), /would have stopped 21 of 21/);
});

scenario("a replay knows what came before each call", (box) => {
  const session = box.session();
  session.prompt("tidy up");
  session.wrote("a.js", "run();");
  for (const command of ["git commit -m one", "make test", "git commit -m two"]) session.ran(command);
  const steps = [{ edit: "b.js", text: "b" }, "git commit -m b"];
  const id = rule(box, WORDS, "--check", "run make test, before commit", "--must-stop", JSON.stringify({ steps }));
  assert.equal(box.json("show", id).replay.violated, 1);
});

scenario("an agent's verified check on the user's rule guards at once, and can be undone", async (box) => {
  const id = rule(box, WORDS);
  const [session, client] = [box.session(), await box.mcp()];
  assert.match(await client.refusal("update_memory", { id, check: VERIFIED.check }), /must be verified/);
  await client.call("update_memory", { id, ...VERIFIED });
  const { text, origin, state } = listed(box, id);
  assert.deepEqual([text, origin, state], [WORDS, "user", "enforced"]);
  assert.match(session.stop().notice, new RegExp(`^[^\\n]*gave a check.*Undo: sayonce edit ${id} --check ""$`));
  assert.match(session.propose("make deploy").reason, /An agent wrote its check/);
  box.run("edit", id, "--check", "");
  assert.equal(decision(box), "");
});

scenario("an agent leaves alone a check that the user gave, implied or confirmed", async (box) => {
  const client = await box.mcp();
  const confirmed = rule(box, WORDS);
  await client.call("add_rule", { rule: WORDS, ...VERIFIED });
  box.run("edit", confirmed, "--confirm");
  const weaker = { check: "ban make x", must_stop: ["make x"], must_pass: ["ls"] };
  for (const id of [confirmed, rule(box, "Use pnpm, never npm"), rule(box, "Mind it", "--check", "ban curl")]) {
    const before = listed(box, id);
    assert.equal(before.state, "enforced");
    assert.match(await client.refusal("update_memory", { id, ...weaker }), /only the user/);
    assert.match(await client.call("add_rule", { rule: before.text, ...weaker }), /left out/);
    assert.deepEqual(listed(box, id), before);
  }
});

scenario("a check on an imported rule waits for one confirmation", async (box) => {
  box.run("import", box.write("AGENTS.md", `# Rules\n\n- ${WORDS}\n- Be kind to reviewers\n`));
  const client = await box.mcp();
  const id = idIn((await client.call("list_memory", { checks: true })).split("\n").find((it) => it.includes(WORDS)));
  assert.match(await client.call("add_rule", { rule: WORDS, check: VERIFIED.check }), /left out/);
  assert.match(await client.call("update_memory", { id, ...VERIFIED }), /rules --arm/);
  await client.call("add_rule", { rule: WORDS });
  assert.deepEqual([listed(box, id).origin, listed(box, id).state], ["imported", "not_confirmed"]);
  assert.match(box.refusal("rules", "--arm"), /add --yes/);
  assert.equal(decision(box), "");
  assert.deepEqual(box.json("rules", "--arm", "--yes").armed, [id]);
  assert.equal(decision(box), "deny");
});

scenario("the list says why a rule is not enforced", async (box) => {
  const expected = {
    [rule(box, "Write warmly")]: "no_check",
    [rule(box, "Never use yarn", "--guard", "off")]: "guard_off",
    [rule(box, "Never use pip", "--until", "2020-01-01")]: "expired",
    [rule(box, "Use pnpm, never npm")]: "enforced",
    [idIn(await (await box.mcp()).call("add_rule", { rule: "Use npm, never pnpm" }))]: "overruled",
  };
  box.load([
    { kind: "rule", text: "Mind the network", check: "ban curl", source_id: "unverified" },
    { kind: "rule", text: WORDS, ...VERIFIED, check: "ban make", source_id: "examples_fail" },
  ]);
  for (const it of box.json("rules", "--arm", "--yes").rules) assert.equal(it.state, expected[it.id] ?? it.source_id);
  assert.match(box.run("rules"), /From the user\n[^]*stops `npm`\n +enforced[^]*1 of 7 rules enforced/);
  box.run("config", "set", "guard.enabled", "false");
  assert.match(box.run("rules"), /not enforced: the guard is off in the settings/);
});

scenario("a rule with no check is asked about once, and one at most in a session", async (box) => {
  const asksIn = (session) => {
    const said = [session.start(), session.prompt("hello"), session.start("compact"), session.prompt("hello again")];
    return said.flatMap(({ context }) => context.match(/<sayonce-ask>.*<\/sayonce-ask>/g) ?? []);
  };
  const client = await box.mcp();
  const save = () => client.call("add_rule", { rule: "Commits should tell a story" });
  assert.match(await save(), /check_reference/);
  assert.doesNotMatch(await save(), /check_reference/);
  rule(box, "Write warmly");
  rule(box, "Use pnpm, never npm");
  const ids = [rule(box, WORDS), rule(box, "Think twice about `docker` images", "--user")];
  const asks = [1, 2, 3].map(() => asksIn(box.session()).filter((ask) => ask.includes("check_reference")));
  assert.deepEqual(
    asks.map((them) => them.length),
    [1, 1, 0],
  );
  assert.ok(ids.every((id) => asks.flat().join().includes(id)));
});

scenario("the reference and the prompt that compiles a file are served", async (box) => {
  const client = await box.mcp();
  const reference = box.run("rules", "--reference").trim();
  assert.match(reference, /ban COMMAND/);
  assert.ok((await client.call("check_reference", {})).startsWith(reference));
  const { messages } = (await client.request("prompts/get", { name: "compile" })).result;
  const skill = readFileSync(new URL("../../plugin/skills/compile/SKILL.md", import.meta.url), "utf8");
  assert.ok(skill.endsWith(messages[0].content.text));
});
