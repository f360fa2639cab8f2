// Each client's own payloads and answers. Those in `fixtures/payloads` were recorded from the real clients.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";

const fire = (box, client, payload) => {
  const input = JSON.stringify({ session_id: "s", cwd: box.project, ...payload });
  return JSON.parse(box.run("hook", "--client", client, { input }) || "{}");
};

for (const client of ["claude-code", "codex", "gemini"]) {
  scenario(`a recorded ${client} session yields one episode and a note on its file`, (box) => {
    const recorded = fs.readFileSync(new URL(`../fixtures/payloads/${client}.jsonl`, import.meta.url), "utf8");
    for (const line of recorded.replaceAll("/home/dev/shop", box.project.replaceAll("\\", "/")).trim().split("\n")) {
      fire(box, client, JSON.parse(line));
    }
    const episodes = box.memories("--kind", "episode");
    assert.deepEqual(
      episodes.map((episode) => episode.title),
      // The recording of Codex has no commit to be named after.
      [client === "codex" ? "Fix the cart total" : "Fix cart total"],
    );
    assert.ok(episodes[0].files.includes("src/cart.py"));
    assert.equal(
      episodes[0].facts.includes('Committed "Fix cart total".'),
      client !== "codex",
      "Codex's commit failed",
    );
    assert.equal(box.memories("--kind", "file", "--file", "src/cart.py").length, 1);
    assert.deepEqual(box.filesHolding("MK_Session"), []);
    assert.match(box.run("doctor"), /faults: none/);
  });
}

scenario("Gemini CLI learns a correction and a fix, and is denied in its own words", (box) => {
  const send = (hook_event_name, fields) => fire(box, "gemini", { hook_event_name, ...fields });
  const shell = (command) => ({ tool_name: "run_shell_command", tool_input: { command } });
  const ran = (command, output, exit) => {
    const llmContent = `<untrusted_context>\nOutput: ${output}\n${exit}Process Group PGID: 7\n</untrusted_context>`;
    return send("AfterTool", { ...shell(command), tool_response: { llmContent, returnDisplay: output } });
  };
  const error = "Error: Cannot find module 'left-pad'";
  send("BeforeAgent", { prompt: "Run the tests" });
  ran("node test.js", error, "Exit Code: 1\n");
  ran("npm install left-pad", "added 1 package", "");
  ran("node test.js", "ok", "");
  send("AfterAgent", { prompt_response: "They pass." });
  assert.match(send("BeforeAgent", { prompt: "From now on, never run git push --force" }).systemMessage, /kept a rule/);
  assert.deepEqual(Object.keys(send("BeforeTool", shell("git push --force"))), ["decision", "reason"]);
  assert.match(box.session().failed("node other.js", error).context, /npm install left-pad/);
});

scenario("Codex's exit code is read from its rollout", (box) => {
  const transcript_path = join(box.home, "rollout-1.jsonl");
  const ran = (tool_use_id, command, tool_response, exit_code) => {
    const item = { type: "CommandExecution", id: tool_use_id, exit_code };
    fs.appendFileSync(transcript_path, `${JSON.stringify({ type: "event_msg", payload: { item } })}\n`);
    const call = { tool_name: "Bash", tool_input: { command }, tool_response, tool_use_id };
    fire(box, "codex", { hook_event_name: "PostToolUse", transcript_path, ...call });
  };
  ran("call_1", "./check.sh", "the schema is out of date\n", 3);
  ran("call_2", "make schema", "", 0);
  ran("call_3", "./check.sh", "Error: 0 problems\n", 0);
  fire(box, "codex", { hook_event_name: "Stop" });
  assert.match(box.memories("--kind", "fix")[0].text, /schema is out of date.*make schema/);
});

scenario("a client that also runs Claude Code's hooks hears everything once", (box) => {
  const id = box.remember("Keep functions short", "--kind", "rule");
  const start = (conversation_id) => {
    return {
      hook_event_name: "sessionStart",
      conversation_id,
      cursor_version: "3.32",
      cwd: undefined,
      workspace_roots: [box.project],
    };
  };
  assert.ok(fire(box, "claude-code", start("first")).additional_context.includes(id));
  box.run("setup", "cursor");
  assert.deepEqual(fire(box, "claude-code", start("second")), {});
  assert.ok(fire(box, "cursor", start("second")).additional_context.includes(id));
  const fromVsCode = fire(box, "claude-code", {
    hookEventName: "SessionStart",
    sessionId: "third",
    session_id: undefined,
  });
  assert.ok(fromVsCode.hookSpecificOutput.additionalContext.includes(id));
});
