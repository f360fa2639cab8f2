// Every MCP request gets an answer within the stated size, and no frame ends the server.

import assert from "node:assert/strict";

import { McpClient } from "../support/mcp.mjs";
import { scenario } from "../support/scenario.mjs";

const RESULT_BYTES = 38_000;
const remembering = (text) =>
  `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"remember","arguments":{"text":${text}}},"id":1}`;

scenario("broken text costs one character", async (box) => {
  const client = await box.mcp();
  await client.call("remember", { text: "half \ud83d emoji" });
  await client.exchange(1, Buffer.from(remembering('"caf\xe9 menu"'), "latin1"));
  await client.exchange(1, `\ufeff${remembering('"saved on Windows"')}\r`);
  const texts = box.memories().map((memory) => memory.text);
  assert.deepEqual(texts.sort(), ["caf\ufffd menu", "half \ufffd emoji", "saved on Windows"]);
});

scenario("a message of any size gets a tool error", async (box) => {
  const client = await box.mcp();
  for (const size of [12_000_000, 17_000_000]) {
    assert.match(await client.refusal("remember", { text: "x".repeat(size) }), /limit/);
  }
  assert.match(await client.call("list_memory", {}), /Nothing/);
});

scenario("a request that cannot be served is refused under its id, before or after the handshake", async (box) => {
  const lines = [
    remembering(`${"[".repeat(50_000)}${"]".repeat(50_000)}`),
    remembering("1e999"),
    remembering('"a raw \t tab"'),
    '{"id":1,"method":"tools/list"}',
    '{"jsonrpc":"1.0","id":1,"method":"ping"}',
    '{"jsonrpc":"2.0","id":1}',
    '{"jsonrpc":"2.0","id":1,"method":7}',
    '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}',
    '{"jsonrpc":"2.0","id":1,"method":"tools/call"}',
    '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":"recall"}',
    '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"recall","arguments":[]}}',
    '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"recall","_meta":7}}',
    '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"rec',
    `{"jsonrpc":"2.0","method":"${"m".repeat(100_000)}","id":1}`,
    '[{"jsonrpc":"2.0","id":1,"method":"no/such"}]',
  ];
  const client = new McpClient(box.start("mcp"));
  const sendAll = async () => {
    client.send({ id: 99, result: {} });
    client.send({ id: 99, error: { code: 1, message: "unasked" } });
    client.send({ method: "notifications/cancelled", params: 7 });
    for (const line of lines) {
      const answer = await client.exchange(1, line);
      assert.ok(answer.id === 1 && (answer.error || answer.result.isError), line.slice(0, 100));
      assert.ok(JSON.stringify(answer).length < RESULT_BYTES);
    }
    assert.equal((await client.exchange(null, "not json")).error.code, -32700);
    assert.equal((await client.exchange(1.5, '{"jsonrpc":"2.0","id":1.5,"method":"ping"}')).error.code, -32600);
  };
  await sendAll();
  await client.initialize();
  await sendAll();
  assert.match(await client.call("list_memory", {}), /Nothing/);
});

scenario("requests that come all at once, the last without a line end, are all answered", (box) => {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const call = { method: "tools/call", params: { name: "list_memory" } };
  const requests = [{ method: "initialize", params: hello }, ...Array(200).fill(call)];
  const input = requests.map((request, id) => JSON.stringify({ jsonrpc: "2.0", id, ...request })).join("\n");
  const answers = box.run("mcp", { input }).trim().split("\n");
  assert.equal(new Set(answers.map((line) => JSON.parse(line).id)).size, requests.length);
});

scenario("no result is over the stated size, and each says what it left out", async (box) => {
  const client = await box.mcp();
  const words = (topic, count) => Array.from({ length: count }, (_, at) => `é${topic}x${at}`).join(" ");
  const check = (text, pattern) => {
    assert.ok(Buffer.byteLength(text) <= RESULT_BYTES, `${Buffer.byteLength(text)} bytes`);
    assert.match(text, pattern);
  };
  const id = box.json("remember", "-", { input: words("long", 5000) }).id;
  check(await client.call("get_memory", { ids: [id, id] }), /élongx1 [^]*more bytes did not fit; `sayonce show ID`/);
  for (let at = 0; at < 30; at++) {
    await client.call("add_rule", { rule: words(`r${at}`, 140) });
    await client.call("record_decision", { task: `Release note ${at}`, decision: "reject", reason: words(at, 150) });
  }
  const advice = await client.call("recall_corrections", { task: "release note", limit: 30 });
  check(advice, /^Standing rules:[^]*more did not fit[^]*Verdicts on[^]*Release note[^]*more did not fit/);
  check(await client.refusal("recall", { query: "a", since: words("when", 9000) }), /when/);
  check(await client.refusal("forget", { id: words("id", 9000) }), /id/);
});
