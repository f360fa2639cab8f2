// Cursor and VS Code need an account to run, so these payloads follow their documentation.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";

const RULE = "Write all user-facing text in British English";
const ERROR = "Error: the schema file was never generated";

const turns = (box) =>
  box.json("export", "--all").backup.flatMap(({ record }) => (record?.body?.turn ? [record.body] : []));

/** Cursor starts a user's hooks in its own folder. */
function cursor(box, { roots = [box.project], opening = "" } = {}) {
  const cwd = join(box.home, ".cursor");
  fs.mkdirSync(cwd, { recursive: true });
  return (hook_event_name, fields) => {
    const payload = {
      hook_event_name,
      conversation_id: "c",
      cursor_version: "3.32",
      workspace_roots: roots,
      ...fields,
    };
    return JSON.parse(box.run("hook", "--client", "cursor", { cwd, input: opening + JSON.stringify(payload) }) || "{}");
  };
}

const shell = (command, fields) => ({ tool_name: "Shell", tool_input: { command }, ...fields });
const ended = (exitCode, stdout) => ({ tool_output: JSON.stringify({ exitCode, stdout }) });

scenario("Cursor's reply comes in an event of its own, and its exit codes inside a string", (box) => {
  const send = cursor(box);
  send("beforeSubmitPrompt", { prompt: "Get the orders validation passing" });
  send("postToolUse", shell("sh check.sh", ended(3, ERROR)));
  send("afterAgentResponse", { text: "Let me generate it." });
  send("postToolUse", shell("make schema", ended(0, "")));
  send("postToolUse", shell("sh check.sh", ended(0, "ok")));
  send("afterAgentResponse", { text: "I generated the schema for orders." });
  send("stop", { status: "completed", loop_count: 0 });
  assert.deepEqual(
    turns(box).map((turn) => turn.text),
    ["I generated the schema for orders."],
  );
  assert.match(box.memories("--kind", "fix")[0].text, /never generated.*make schema/);

  // The event of a failure cannot inject, so the fix is not used up by it.
  const later = { conversation_id: "later" };
  assert.deepEqual(send("postToolUseFailure", shell("sh check.sh", { ...later, error_message: ERROR })), {});
  assert.match(
    send("postToolUse", shell("sh check.sh", { ...later, ...ended(3, ERROR) })).additional_context,
    /make schema/,
  );
});

scenario(
  "Cursor's project is the root that a call concerns, whatever its cwd and however many marks open it",
  (box) => {
    const blog = box.newProject("blog");
    box.remember("Don't edit files under prod/", "--kind", "rule", { cwd: blog });
    const write = (root, cwd) => ({
      cwd,
      tool_name: "Write",
      tool_input: { file_path: join(root, "prod/a.txt"), content: "a" },
    });
    const send = cursor(box, { roots: [box.project, blog], opening: "\uFEFF\uFEFF" });
    for (const cwd of [undefined, "", "."]) {
      assert.deepEqual(send("preToolUse", write(box.project, cwd)), {});
      assert.equal(send("preToolUse", write(blog, cwd)).permission, "deny");
    }
    assert.match(box.run("doctor"), /faults: none/);
  },
);

scenario("Cursor's server is told the open folder, and ignores a placeholder", async (box) => {
  box.run("setup", "cursor");
  const { args } = JSON.parse(fs.readFileSync(join(box.home, ".cursor/mcp.json"), "utf8")).mcpServers.sayonce;
  assert.deepEqual(args.slice(-2), ["--folder", "${workspaceFolder}"]);
  assert.equal(box.json("doctor").ok, true);
  await (await box.mcp("--folder", box.project, { cwd: box.home })).call("remember", { text: "The cache is Redis" });
  await (await box.mcp("--folder", "${workspaceFolder}")).call("remember", { text: "The queue is NATS" });
  assert.equal(box.memories().length, 2);
});

scenario("the rules come back, once, with the first step after a compaction", (box) => {
  box.remember(RULE, "--kind", "rule");
  const send = cursor(box);
  assert.ok(send("sessionStart").additional_context.includes(RULE));
  for (const step of [
    ["postToolUse", shell("ls", ended(0, ""))],
    ["beforeSubmitPrompt", { prompt: "Speed up the resizer" }],
  ]) {
    assert.deepEqual(send("preCompact", { trigger: "auto" }), {});
    assert.ok(send(...step).additional_context.includes(RULE));
    assert.deepEqual(send(...step), {});
  }
});

/** Runs every hook of sayonce's that VS Code would find, and returns the answers. */
function vscode(box) {
  return (hook_event_name, fields) => {
    const files = box.files(join(box.home, ".copilot/hooks")).concat(box.files(join(box.home, ".claude")));
    const entries = files.flatMap((file) => JSON.parse(fs.readFileSync(file, "utf8")).hooks[hook_event_name] ?? []);
    const input = JSON.stringify({ hook_event_name, session_id: "v", timestamp: "2026-03-04T10:00:00Z", ...fields });
    const answers = entries
      .flatMap((entry) => entry.hooks ?? entry)
      .map(({ command, env }) => {
        return box.run("hook", ...command.split(" hook ")[1].split(" "), { input, env: { VSCODE_CWD: "/", ...env } });
      });
    return answers.filter(Boolean).map((answer) => JSON.parse(answer).hookSpecificOutput);
  };
}

scenario("VS Code hears everything once, whichever clients' hooks it finds", (box) => {
  box.remember(RULE, "--kind", "rule");
  for (const client of ["claude-code", "copilot", "vscode"]) {
    box.run("setup", client);
    const answers = vscode(box)("SessionStart", { source: "new" });
    assert.deepEqual(
      answers.map((answer) => answer.additionalContext.includes(RULE)),
      [true],
      client,
    );
  }
});

scenario("VS Code is guarded, and asked only once the user has allowed the memory tools", (box) => {
  box.remember("Don't edit files under prod/", "--kind", "rule");
  const send = vscode(box);
  const decisions = (tool_name, tool_input) =>
    send("PreToolUse", { tool_name, tool_input }).map((it) => it.permissionDecision);
  const isAsked = (prompt) =>
    send("UserPromptSubmit", { prompt }).some((it) => it?.additionalContext.includes("sayonce-ask"));
  box.run("setup", "vscode");
  const replacements = ["a.txt", "prod/b.txt"].map((name) => ({ filePath: join(box.project, name), newString: "b" }));
  assert.deepEqual(decisions("multi_replace_string_in_file", { replacements }), ["deny"]);
  assert.deepEqual(
    [isAsked("make sure migrations go in db/changes"), decisions("mcp_sayonce_remember", {})],
    [false, []],
  );

  box.run("setup", "vscode", "--allow-tools");
  assert.ok(isAsked("make sure fixtures go in test/data"));
  assert.deepEqual(decisions("mcp_sayonce_remember", {}), ["allow"]);
  assert.deepEqual(
    [decisions("mcp_sayonce_other_deploy", {}), decisions("run_in_terminal", { command: "ls" })],
    [[], []],
  );
});
