// The MCP server, on the wire.

import assert from "node:assert/strict";

import { idIn, McpClient } from "../support/mcp.mjs";
import { scenario } from "../support/scenario.mjs";

scenario("discovery is declined, and the tools then fit in 6,000 bytes", async (box) => {
  const client = new McpClient(box.start("mcp"));
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  assert.equal((await client.request("server/discover", { _meta })).error.code, -32601);
  const { server } = await client.initialize("2025-06-18");
  assert.deepEqual([server.serverInfo.name, server.protocolVersion], ["sayonce", "2025-06-18"]);
  const { tools } = (await client.request("tools/list")).result;
  assert.equal(tools.length, 13);
  assert.ok(Buffer.byteLength(JSON.stringify(tools) + server.instructions) <= 6000);
  assert.ok(tools.every((tool) => /Call /.test(tool.description) && tool.annotations));
  assert.equal(tools.find((tool) => tool.name === "add_rule")._meta["anthropic/alwaysLoad"], true);
});

scenario("a verdict on a draft reaches a similar task only", async (box) => {
  const client = await box.mcp();
  await client.call("add_rule", { rule: "Write in British English" });
  const edit = { task: "Write the release note for 2.3", draft: "We are thrilled!", corrected_text: "2.3 fixes sync." };
  await client.call("record_decision", { ...edit, decision: "edit", reason: "no marketing tone" });
  await client.call("record_decision", { task: "Choose a queue", decision: "Use SQS", reason: "already paid for" });
  assert.deepEqual(
    box
      .memories()
      .map(({ kind, origin }) => `${origin} ${kind}`)
      .sort(),
    ["agent correction", "agent decision", "agent rule"],
  );
  assert.match(await client.call("recall_corrections", { task: "release note for 2.4" }), /British[^]*2\.3 fixes sync/);
  assert.match(box.injected("Write the release note for 2.4"), /2\.3 fixes sync.*no marketing tone/);
  assert.equal(box.injected("Speed up the image resizer"), "");
});

scenario("tools store, find, change and forget, and see other processes at once", async (box) => {
  const client = await box.mcp();
  assert.match(await client.call("recall", { query: "flaky" }), /No memory/);
  const outside = box.remember("The flaky test is test_upload");
  assert.ok((await client.call("recall", { query: "flaky", limit: "3", kind: null })).includes(outside));

  const goal = idIn(await client.call("remember", { text: "Port the importer", kind: "goal", files: "src/a.ts" }));
  await client.call("update_memory", { id: goal, text: "Port the importer to Rust", done: true });
  assert.match(await client.call("get_memory", { ids: [goal] }), /done: true[^]*history:[^]*neighbours[^]*test_upload/);
  await client.call("record_lesson", { lesson: "Warm the cache before measuring", reason: "cold runs mislead" });
  assert.match(await client.call("list_memory", { recent: 1 }), /^[^\n]*\n[^\n]*Warm the cache.*\[new\]$/);
  assert.match(await client.call("list_memory", { recent: 0 }), /recent is 0/);
  assert.match(await client.call("list_memory", { kind: "fix" }), /of that kind/);
  await client.call("forget", { id: outside });
  assert.deepEqual(box.recall("flaky"), []);
});

scenario("a wrong argument is a tool error that says how to mend it", async (box) => {
  const client = await box.mcp();
  const cases = [
    ["add_rule", { text: "a" }, /no argument "text"; call add_rule\(rule/],
    ["add_rule", { rule: " " }, /rule is missing or blank/],
    ["recall", undefined, /query is missing/],
    ["recall", { query: "a", limit: -1 }, /limit must be a whole number/],
    ["recall", { query: "a", since: "whenever" }, /not a clear date/],
    ["remember", { text: "a", kind: "note" }, /one of: rule, /],
    ["remember", { text: "x".repeat(70_000) }, /limit/],
    ["record_decision", { task: "a", decision: "edit" }, /corrected_text/],
    ["update_memory", { id: "000000000000" }, /say what to change/],
    ["forget", { id: "000000000000" }, /no memory has the id/],
    ["get_memory", { ids: [] }, /give from 1/],
    ["search", {}, /the tools are recall/],
  ];
  for (const [name, args, message] of cases) assert.match(await client.refusal(name, args), message);
  assert.deepEqual(box.memories(), []);
});

scenario("the server outlives a broken line, and exits when its client goes", async (box) => {
  const client = await box.mcp();
  client.child.stdin.write("not json\n\n");
  assert.match(await client.call("list_memory", {}), /Nothing/);
  client.child.stdin.end();
  assert.deepEqual(await client.exited, [0, null]);
  assert.equal((await box.finish("mcp")).status, 0);
});
