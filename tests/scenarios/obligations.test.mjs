// Checks that hang on the session: what has passed since an edit, the branch, and what the user asked for.

import assert from "node:assert/strict";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";

const rule = (box, check) => box.remember(`The rule behind ${check}`, "--kind", "rule", "--check", check);
const COMMIT = 'git commit -am "Tidy"';

function working(box, prompt = "Tidy the basket") {
  const session = box.session();
  session.prompt(prompt);
  return session;
}

scenario("a commit waits until the tests have passed since the last edit", (box) => {
  rule(box, "run npm test, before commit");
  const session = working(box);
  const decision = (command = COMMIT) => session.propose(command).decision;
  session.wrote("README.md", "Words");
  assert.equal(decision(), "", "prose needs no tests");
  session.wrote("basket.js", "a");
  assert.match(session.propose(COMMIT).reason, /`npm test` has not passed since `basket\.js` changed/);
  session.failed("npm test", "1 failing");
  assert.equal(decision('git commit -am "Again"'), "deny");
  assert.equal(decision(`npm test && ${COMMIT}`), "");
  session.ran("npm run test");
  assert.equal(decision(), "");
  session.wrote("basket.js", "b");
  assert.equal(decision('git commit -am "More"'), "deny");
});

scenario("the end of a turn gets one reminder, which is not learned from", (box) => {
  const id = rule(box, "run make proto, after *.proto, before done");
  const session = working(box);
  assert.equal(session.stop().output.decision, undefined);
  session.prompt("Add a field");
  session.wrote("api.proto", "a");
  const { decision, reason } = session.stop().output;
  assert.deepEqual([decision, reason.includes(id)], ["block", true]);
  assert.deepEqual(session.prompt(reason).output, {});
  assert.equal(session.stop().output.decision, undefined);
  session.prompt("Explain the field");
  assert.equal(session.stop().output.decision, undefined, "this turn changed nothing");

  session.prompt("Add another");
  session.wrote("api.proto", "b");
  assert.equal(session.fire("Stop", { stop_hook_active: true }).output.decision, undefined);
  session.ran("make proto");
  assert.equal(session.stop().output.decision, undefined);
});

scenario("a change calls for another, and a file must be read before edits", (box) => {
  rule(box, "change tests/**, after src/**, before commit");
  rule(box, "read api/NOTES.md, before edit, in api/**");
  const session = working(box);
  session.wrote("src/a.js", "a");
  assert.equal(session.propose(COMMIT).decision, "deny");
  session.wrote("tests/a.js", "a");
  assert.equal(session.propose(COMMIT).decision, "");

  const tool_input = { file_path: join(box.project, "api/a.js"), content: "a" };
  const write = () => session.fire("PreToolUse", { tool_name: "Write", tool_input }).decision;
  assert.equal(write(), "deny");
  session.read("api/NOTES.md");
  assert.equal(write(), "");
});

scenario("a commit that needs the user's say-so is stopped only in a turn that did not ask for it", (box) => {
  rule(box, "ban git commit, unless-asked");
  const prompts = ["Tidy the basket", "Tidy it, but don't commit yet", "Tidy it and commit", "/ship"];
  const session = box.session();
  const decisions = prompts.map((prompt, at) => {
    session.prompt(prompt);
    return session.propose(`git commit -m "Step ${at}"`).decision;
  });
  assert.deepEqual(decisions, ["deny", "deny", "", ""]);
  session.prompt("Tidy the till");
  session.stop("The till is tidy.\n\nShall I commit this?");
  session.prompt("yes");
  assert.equal(session.propose(COMMIT).decision, "");
});

scenario("a rule for a branch holds there and nowhere else", (box) => {
  rule(box, "ban git commit, on-branch main; ban git push, on-branch main");
  const decisions = (...commands) => commands.map((command) => working(box).propose(command).decision);
  assert.deepEqual(decisions(COMMIT, "git push", `git switch -c tidy && ${COMMIT}`), ["deny", "deny", ""]);
  box.git("switch", "-q", "-c", "tidy");
  assert.deepEqual(decisions(COMMIT, "git push", "git push origin main"), ["", "", "deny"]);
});

scenario("reading, monitoring and other servers' tools are guarded", (box) => {
  rule(box, "ban-read .env; ban terraform apply; ban-tool mcp__forge__merge_*");
  const calls = [
    ["Read", { file_path: join(box.project, ".env") }, "deny"],
    ["Read", { file_path: join(box.project, "a.js") }, ""],
    ["Monitor", { command: "terraform apply" }, "deny"],
    ["mcp__forge__merge_request", {}, "deny"],
    ["mcp__forge__list_requests", {}, ""],
  ];
  for (const [tool_name, tool_input, expected] of calls)
    assert.equal(box.session().fire("PreToolUse", { tool_name, tool_input }).decision, expected, tool_name);
});

scenario("messages, branch names, new files and added text have their forms", (box) => {
  rule(box, String.raw`commit-subject "^[A-Z]"; branch-name "^(fix|feat)/"; file-name "^[a-z-]+\.js$", in src/**`);
  rule(box, String.raw`ban-pattern "\bvar\s", except vendor/**`);
  box.write("src/Old.js", "var a;\n");
  const commands = {
    'git commit -m "tidy"': "deny",
    'git commit -m "Tidy"': "",
    "git switch -c tidy": "deny",
    "git switch -c fix/tidy": "",
    "echo a > src/New.js": "deny",
    "echo a >> src/Old.js": "",
    "echo 'var b;' > src/new.js": "deny",
    "echo 'var b;' > vendor/new.js": "",
    "echo 'var a;' > src/Old.js": "",
  };
  for (const [command, expected] of Object.entries(commands))
    assert.equal(box.session().propose(command).decision, expected, command);
});

scenario("with capture off, nothing is stopped for what cannot be known", (box) => {
  rule(box, "run npm test, before commit, before done; ban git push, unless-asked");
  box.run("config", "set", "capture.enabled", "false");
  const session = working(box, "Tidy it and push");
  session.wrote("basket.js", "a");
  assert.deepEqual([session.propose(COMMIT).decision, session.propose("git push").decision], ["", ""]);
  assert.equal(session.stop().output.decision, undefined);
});
