// What must never reach the disk, and what must be able to leave it.

import assert from "node:assert/strict";
import fs from "node:fs";

import { libraryScenario, scenario } from "../support/scenario.mjs";

// Made up, and in two parts so that no scanner takes this file for a leak.
const TOKEN = ["ghp", "Zq8Lm2Xv9Tb4Rk7Wc1Ny6Hd3Pf5Js0Ga8UeQ"].join("_");
const LEAK = `export API_TOKEN=${TOKEN} <PRIVATE>salary of the tenant`;

libraryScenario("secrets and private spans are kept out on every way in", async (box) => {
  const id = box.remember(`Deploy with ${LEAK}`, "--reason", LEAK, "--file", LEAK);
  box.run("edit", id, "--text", `Deploy slowly with ${LEAK}`);
  box.load([{ id: LEAK, text: `Row ${LEAK}`, title: LEAK, facts: [LEAK], episode: LEAK }]);
  const verdict = { task: LEAK, decision: "edit", draft: LEAK, corrected_text: LEAK, reason: LEAK };
  await (await box.mcp()).call("record_decision", verdict);
  box.remember("Use pnpm, never npm", "--kind", "rule");

  const session = box.session({ id: LEAK });
  session.prompt(`Deploy it with ${LEAK}`);
  session.propose(`npm install --token ${TOKEN}`);
  session.failed(`deploy # ${LEAK}`, `Error: rejected ${LEAK}`);
  session.wrote(".env", LEAK);
  session.ran(`deploy # ${LEAK}`, LEAK);
  session.stop(`Deployed with ${LEAK}`);
  session.prompt(`No, never deploy with ${LEAK}`);
  session.stop();
  box.run("hook", `--${TOKEN}`, { input: `{"a": "${LEAK}` });
  box.run("index");

  assert.ok(box.memories().length >= 6);
  for (const words of [TOKEN.slice(4), TOKEN.slice(4).toLowerCase(), "salary"])
    assert.deepEqual(box.filesHolding(words), []);
});

libraryScenario("colour codes hide no secret, in a memory, a prompt or a failure", (box) => {
  const green = (text) => `\x1b[32m${text}\x1b[0m`;
  for (const leak of [`DB_PASSWORD=${green("fake-pw-1234")}`, `${green("DB_PASSWORD")}=fake-pw-1234`]) {
    box.remember(`Start it with ${leak}`);
    const session = box.session();
    session.prompt(`Why does ${leak} fail?`);
    session.failed("make deploy", `Error: rejected ${leak}`);
    session.stop();
  }
  assert.deepEqual(box.filesHolding("pw-1234"), []);
  assert.match(box.run("list"), /DB_PASSWORD=\[redacted\]/);
});

libraryScenario("commit hashes, UUIDs and code are left alone", (box) => {
  const text =
    "Reverted 3f786850e387550fdab836ed7e6dc881de23001b for job 123e4567-e89b-12d3-a456-426614174000: token = lexer.next()";
  assert.equal(box.json("remember", text).text, text);
});

scenario("a purge leaves no byte, in revisions, indexes or scratch", (box) => {
  const id = box.remember("The contract with zetacorp ends in March");
  box.remember("Contracts are stored in the vault");
  box.run("index");
  box.run("edit", id, "--text", "The contract with zetacorp ends in April");
  const session = box.session();
  session.prompt("when does the contract end in April");
  session.wrote("notes.md", "a");
  session.stop("The contract with zetacorp ends in April.");
  assert.match(box.run("forget", id, "--purge"), /may still hold it/);
  assert.deepEqual(box.filesHolding("zetacorp"), []);
  assert.match(box.refusal("restore", id), /no memory/);
  assert.equal(box.recall("vault").length, 1);
});

scenario("a purge by topic takes retired memories and earlier wordings too", (box) => {
  box.run("forget", box.remember("client-zeta pays late"));
  box.run("edit", box.remember("Call client-zeta on Monday"), "--text", "Make the calls on Monday");
  box.remember("Other clients pay on time");
  box.run("forget", "--query", "client-zeta", "--purge", "--yes");
  assert.deepEqual([box.filesHolding("zeta"), box.memories().length], [[], 1]);
});

scenario("a file outside the project is never read for a fingerprint", (box) => {
  const outside = box.write("../outside.py", "def hidden_symbol(): pass");
  const files = ["../outside.py", outside];
  if (process.platform !== "win32") files.push((fs.symlinkSync(outside, `${box.project}/link.py`), "link.py"));
  box.remember("hidden_symbol() is slow", ...files.flatMap((file) => ["--file", file]));
  assert.deepEqual(box.filesHolding("fingerprints"), []);
});

function work(box, request, file, reply) {
  const session = box.session();
  session.prompt(request);
  session.wrote(file, request);
  session.stop(reply);
}

scenario("a purged episode takes its own notes along, as its preview says, and no other work", (box) => {
  work(box, "Build the invoice PDF", "pdf.py", "The tests all pass now.");
  work(box, "Fix the login redirect", "login.py", "The tests all pass now.");
  const { id } = box.memories("--kind", "episode", "--file", "pdf.py")[0];
  const previewed = box.json("forget", id, "--purge", "--dry-run").selected.map((memory) => memory.id);
  assert.deepEqual(box.json("forget", id, "--purge").forgotten, previewed);
  assert.deepEqual(
    box.memories().map((memory) => memory.files),
    [["login.py"], ["login.py"]],
  );
});

scenario("a purge by topic reaches the journals, even when no memory holds it", (box) => {
  const session = box.session();
  session.prompt("What does Client-Zeta pay?");
  session.stop("CLIENT-ZETA pays monthly.");
  box.run("forget", "--query", "client-zeta", "--purge", "--yes");
  assert.deepEqual([...box.filesHolding("Zeta"), ...box.filesHolding("ZETA")], []);
});

scenario("a purge by topic finds its words in any case and order, and says where it did not look", (box) => {
  const session = box.session();
  for (const prompt of ["Счёт для Ромашка", "Rechnung für MÜLLER", "invoice the\nzeta client", "thank each client"])
    session.prompt(prompt);
  box.remember("client zeta owes", { cwd: box.newProject("blog") });
  for (const query of ["ромашка", "müller", "client zeta"]) {
    assert.match(box.run("forget", "--query", query, "--purge", "--yes"), /Other projects were not searched/);
  }
  const left = ["Ромашка", "MÜLLER", "zeta client", "thank each"].filter((words) => box.filesHolding(words).length > 0);
  assert.deepEqual(left, ["thank each"]);
});

scenario("a secret in a branch's name is not stored", (box) => {
  box.git("checkout", "-q", "-b", `x-${TOKEN}`);
  box.remember("The wiki is slow");
  work(box, "Build the invoice PDF", "pdf.py", "Done.");
  assert.deepEqual(box.filesHolding(TOKEN.slice(4)), []);
});

scenario("a writer is told what was left out, and with capture off a stopped call is not quoted", (box) => {
  assert.match(box.run("remember", "Wrap PII in a <private> tag"), /marked private was left out/);
  box.remember("Never force push", "--kind", "rule");
  const session = box.session({ env: { SAYONCE_CAPTURE: "off" } });
  assert.equal(session.propose("git push -f origin falcon").decision, "deny");
  session.stop();
  assert.deepEqual(box.filesHolding("falcon"), []);
});
