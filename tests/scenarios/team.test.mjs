// Memories that a team shares through its repository's .sayonce/ folder.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";

const RULE = "---\nkind: rule\n---\n\nNever run git push --force\n";

const texts = (box, ...options) =>
  box
    .memories(...options)
    .map((memory) => memory.text)
    .sort();
const waiting = (box, ...options) => box.json("trust", "--dry-run", ...options).waiting;

function commit(box, cwd = box.project) {
  box.git("add", "-A", { cwd });
  box.git("commit", "-qm", "Change", { cwd });
}

/** Somebody else, with a clone and a store of their own. */
function teammate(box) {
  const cwd = join(box.home, "their-shop");
  box.git("clone", "-q", box.project, cwd);
  return { cwd, env: { SAYONCE_HOME: join(box.home, "their-store") } };
}

scenario("a shared memory is inert in a clone until it is trusted", (box) => {
  const id = box.remember("Invoices are rounded half to even", "--kind", "rule", "--reason", "see #12: audits");
  const [{ file }] = box.json("share", id).shared;
  assert.equal(file, `.sayonce/invoices-are-rounded-half-to-even-${id}.md`);
  assert.deepEqual(waiting(box), []);
  commit(box);

  const them = teammate(box);
  const first = box.session(them).start();
  assert.match(first.notice, /1 shared memory is waiting.*sayonce trust/);
  assert.equal(first.context, "");
  assert.equal(box.session(them).start().notice, "");
  assert.deepEqual(box.recall("how are invoices rounded", them), []);

  const refused = box.attempt("trust", them);
  assert.equal(refused.status, 1);
  assert.match(refused.stdout, /see #12: audits[^]*half to even/);
  assert.match(refused.stderr, /--yes/);
  assert.deepEqual(box.memories(them), []);

  box.run("trust", "--yes", them);
  assert.match(box.session(them).start().context, /half to even/);
  const [memory] = box.memories(them);
  assert.deepEqual([memory.id, memory.origin, memory.reason], [id, "team", "see #12: audits"]);
  assert.equal(box.git("status", "--porcelain", them), "");
});

scenario("two branches each share a note: git merges cleanly, and personal notes stay out", (box) => {
  box.remember("My manager is slow to review");
  const personal = box.remember("I like short answers", "--user");
  assert.match(box.refusal("share", personal), /yours for every project/);
  for (const [branch, words] of Object.entries({ a: "The cache is Redis", b: "The queue is NATS" })) {
    box.git("switch", "-qc", branch, "main");
    box.run("share", box.remember(words));
    commit(box);
  }
  box.git("merge", "-q", "--no-edit", "a");
  const them = teammate(box);
  box.run("trust", "--yes", them);
  assert.deepEqual(texts(box, them), ["The cache is Redis", "The queue is NATS"]);
  assert.doesNotMatch(box.git("log", "-p", "--all"), /manager|short answers/);
});

scenario("new and changed files wait, unless the repository is trusted for good", (box) => {
  box.write(".sayonce/port.md", "The port is 8080");
  box.run("trust", "--yes");
  box.session().start();
  box.write(".sayonce/port.md", "The port is now 9090");
  box.write(".sayonce/queue.md", "The queue is NATS");
  assert.match(box.session().start().notice, /2 shared memories are waiting/);
  assert.deepEqual(
    waiting(box).map((it) => it.change),
    ["changed", "new"],
  );
  assert.deepEqual(texts(box), ["The port is 8080"]);
  assert.match(box.attempt("doctor").stdout, /2 shared memories are waiting/);

  assert.match(box.refusal("trust", "--always"), /--yes/);
  box.run("trust", "--always", "--yes");
  box.write(".sayonce/push.md", RULE);
  const { context, notice } = box.session().start();
  assert.deepEqual([context.includes("git push --force"), notice], [true, ""]);
  assert.equal(box.memories().length, 3);

  const other = { cwd: box.newProject("blog") };
  box.write(join(other.cwd, ".sayonce/push.md"), RULE);
  assert.equal(box.session(other).start().context, "");
});

scenario("a removed file's memory stops being injected, and returns with the file", (box) => {
  box.write(".sayonce/rounding.md", "Invoices are rounded half to even in the billing module");
  box.run("trust", "--yes");
  commit(box);
  const prompt = "How are invoices rounded in the billing module?";
  assert.match(box.injected(prompt), /half to even/);
  const cwd = join(box.home, "older");
  box.git("worktree", "add", "-q", cwd, "HEAD~");
  assert.equal(box.session({ cwd }).prompt(prompt).context, "");
  assert.match(box.injected(prompt), /half to even/);
  box.git("rm", "-rq", ".sayonce");
  assert.equal(box.injected(prompt), "");
  assert.deepEqual(box.memories(), []);
});

scenario("a team's check only scores until the user confirms that version", (box) => {
  box.write(".sayonce/push.md", RULE.replace("rule", "rule\nguard: block"));
  const [{ id }] = box.json("trust", "--yes").accepted;
  const decision = () => box.session().propose("git push --force").decision;
  assert.equal(decision(), "");
  box.run("edit", id, "--confirm");
  box.session().start();
  assert.equal(decision(), "deny");
  box.write(".sayonce/push.md", RULE.replace("--force", "--force or git commit"));
  box.run("trust", "--yes");
  assert.equal(decision(), "");
});

scenario("what the user edited, forgot or purged is not undone by its file", (box) => {
  for (const name of ["edited", "forgotten", "zeta"]) box.write(`.sayonce/${name}.md`, `This one is about ${name}`);
  const [edited, forgotten, purged] = box.json("trust", "--always", "--yes").accepted.map((it) => it.id);
  box.run("edit", edited, "--text", "My own words");
  box.run("forget", forgotten);
  assert.match(box.run("forget", purged, "--purge"), /still in \.sayonce\/zeta\.md.*git history/);
  box.write(".sayonce/forgotten.md", "This one has changed");
  box.session().start();
  assert.deepEqual(texts(box), ["My own words"]);
  assert.deepEqual(box.filesHolding("zeta"), []);
});

scenario("sharing again updates the file, but never over changes that were not seen", (box) => {
  const id = box.remember("The port is 8080");
  assert.match(box.refusal("share", id, "000000000000"), /no memory has the id/);
  assert.equal(box.git("status", "--porcelain"), "");
  const path = join(box.project, box.json("share", id).shared[0].file);
  box.run("edit", id, "--text", "The port is 8443");
  box.run("share", id);
  assert.deepEqual(box.files(join(box.project, ".sayonce")), [path]);
  box.write(path, fs.readFileSync(path, "utf8").replace("8443", "9443"));
  assert.match(box.refusal("share", id), /sayonce trust/);
  box.run("trust", "--yes");
  assert.deepEqual(texts(box), ["The port is 9443"]);
  const next = box.remember("The service has no port", "--replaces", id);
  assert.match(box.run("share", next), /8080.*was replaced; delete it/);
});

scenario("an id, a path or a link in a shared file reaches nothing else", (box) => {
  const own = [box.remember("Mine everywhere", "--user"), box.remember("Mine here")];
  for (const [n, id] of [...own, "../../user"].entries())
    box.write(`.sayonce/${n}.md`, `---\nid: ${id}\n---\nTheirs ${n}`);
  const outside = box.write(join(box.home, "outside/diary.md"), "Dear diary");
  box.write(".sayonce/path.md", "---\nfiles: ../outside/diary.md\n---\nRead it");
  box.write(".sayonce/config.toml", "[team]\ntrusted = true\n");
  fs.symlinkSync(outside, join(box.project, ".sayonce/link.md"));
  assert.deepEqual(texts(box), ["Mine everywhere", "Mine here"]);
  const { problems } = box.json("trust", "--yes");
  assert.match(problems.map((it) => it.cause).join(), /is a link.*outside the project/);
  assert.deepEqual(texts(box), ["Mine everywhere", "Mine here", "Theirs 0", "Theirs 1", "Theirs 2"]);

  fs.rmSync(join(box.project, ".sayonce"), { recursive: true });
  fs.symlinkSync(join(box.home, "outside"), join(box.project, ".sayonce"));
  assert.deepEqual(waiting(box), []);
  assert.match(box.refusal("share", own[1]), /is a link/);
  assert.deepEqual(box.files(join(box.home, "outside")), [outside]);
  assert.deepEqual(texts(box), ["Mine everywhere", "Mine here"]);
});

scenario("secrets pass neither into the repository nor out of it", (box) => {
  const secret = "ghp_" + "a1B2c3D4e5".repeat(4).slice(0, 36);
  const [{ file }] = box.json("share", box.remember(`Deploy with ${secret} <private>on Fridays</private>`)).shared;
  assert.match(fs.readFileSync(join(box.project, file), "utf8"), /\nDeploy with \[redacted\]\n$/);
  box.write(".sayonce/token.md", `---\nreason: ${secret}\n---\nUse \x1b[2J${secret.replace("a1", "a\u200b1")}`);
  assert.doesNotMatch(box.run("trust", "--yes"), /B2c3D4|\[2J/);
  assert.ok(texts(box).includes("Use [redacted]"));
  assert.deepEqual(box.filesHolding("B2c3D4"), []);
});

scenario("a file saved on Windows is the same version, and a broken one is named once", (box) => {
  box.write(".sayonce/push.md", RULE);
  box.write(".sayonce/README.md", "What this folder is for");
  box.run("trust", "--yes");
  box.write(".sayonce/push.md", Buffer.from(`\ufeff${RULE.replaceAll("\n", "\r\n")}`, "utf16le"));
  box.write(".sayonce/typo.md", "---\nknid: rule\n---\nUse pnpm");
  assert.deepEqual(waiting(box), []);
  const { context, notice } = box.session().start();
  assert.match(context, /git push --force/);
  assert.match(notice, /typo\.md is ignored: line 2/);
  assert.equal(box.session().start().notice, "");
});

scenario("the store is never taken for a team's folder", (box) => {
  const atHome = { cwd: box.home };
  const { id } = box.json("remember", "The printer is upstairs", atHome);
  assert.match(box.refusal("share", id, atHome), /is a store/);
  assert.doesNotMatch(box.session(atHome).start().notice, /shared memor|\.sayonce|trust/);
});

scenario("a full folder takes no more, and one that is overfull retires nothing", (box) => {
  for (let n = 0; n < 1000; n++) box.write(`.sayonce/q${n}.md`, `Queue q${n} drains`);
  box.run("trust", "--yes");
  assert.match(box.refusal("share", box.remember("One more")), /nothing was shared.*1000 files/);
  box.write(".sayonce/pulled.md", "A teammate added this");
  assert.match(box.session().start().notice, /1001 files/);
  assert.equal(box.json("export").memories.length, 1001);
});
