import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";
import { checks, serve, served } from "../support/server.mjs";
import { SYNONYMS } from "../support/tiny-model.mjs";

const KEY = "made-up-key-of-no-known-shape";
const SLOW_CACHE = "The cache made the checkout slow";
const SAME_MEANING = "why is memoize so sluggish here";

const failure = (status, message, code = null) => ({
  status,
  headers: { "retry-after": "0" },
  body: { error: { message, code } },
});

/** Its vectors are not of unit length, and come in any order. */
function embeddings({ path, headers, body: { model, input } }) {
  if (headers.authorization !== `Bearer ${KEY}`)
    return failure(401, `Incorrect API key provided: ${headers.authorization}`);
  if (path !== "/v1/embeddings" || model !== "embedder") return failure(404, "model not found");
  if (input.length > 2048 || input.includes("")) return failure(400, "'input' is invalid");
  if (input.some((text) => text.length > 600)) return failure(400, "This model's maximum context length is 150 tokens");
  const vector = (text) => [0.01, ...SYNONYMS.map((row) => (row.some((word) => text.includes(word)) ? 5 : 0))];
  return { body: { object: "list", data: input.map((text, index) => ({ index, embedding: vector(text) })).reverse() } };
}

async function useEndpoint(box, context, ...flags) {
  const mock = await serve(context, embeddings);
  box.env.MY_KEY = KEY;
  await served(box, "model", "use", "embedder", "--url", mock.url, "--key-variable", "MY_KEY", ...flags);
  return Object.assign(mock, { sent: () => mock.requests.flatMap(({ body }) => body.input).join("\n") });
}

async function injected(box, prompt) {
  const { status, stdout } = await box.finish("hook", { input: box.session().payload("UserPromptSubmit", { prompt }) });
  assert.equal(status, 0);
  return stdout;
}

scenario("what is accepted from the team gets its vector at once", async (box, context) => {
  box.remember("The logo is blue");
  const mock = await useEndpoint(box, context);
  box.write(".sayonce/cache.md", `---\nkind: fact\n---\n\n${SLOW_CACHE}\n`);
  await served(box, "trust", "--yes");
  assert.ok(mock.sent().includes(SLOW_CACHE));
});

scenario("an endpoint serves recall and hooks, and gets no secret", async (box, context) => {
  const id = box.remember(SLOW_CACHE);
  box.remember("The logo is blue");
  box.run("config", "set", "model.hook_wait_ms", "3000");
  const mock = await useEndpoint(box, context);
  assert.deepEqual(
    (await served(box, "recall", SAME_MEANING)).results.map((memory) => memory.id),
    [id],
  );
  assert.match(
    await injected(box, `${SAME_MEANING} with API_TOKEN=f81d4fae7dec11d0a765 <private>zeta</private>`),
    new RegExp(id),
  );
  assert.doesNotMatch(mock.sent(), /f81d4fae|zeta/);

  box.run("config", "set", "model.hook_wait_ms", "0");
  await injected(box, "a prompt about the pelican");
  assert.doesNotMatch(mock.sent(), /pelican/);
});

scenario("a key is never stored or shown, and never follows to another endpoint", async (box, context) => {
  const id = box.remember(SLOW_CACHE);
  await useEndpoint(box, context);
  const env = { MY_KEY: `wrong-${KEY}` };
  assert.equal((await served(box, "recall", "checkout", { env })).results[0].id, id);
  const [{ detail }] = await checks(box, "model", { env });
  assert.match(detail, /answered 401.*check the key in MY_KEY/);
  const other = await serve(context, embeddings);
  const { stderr } = await box.finish("model", "use", "embedder", "--url", other.url);
  assert.match(stderr, /set SAYONCE_MODEL_KEY to the key/);
  const slips = [
    ["--url", other.url, "--key-variable", KEY],
    ["--url", `${other.url}?key=${KEY}`],
  ];
  const refusals = slips.map((flags) => box.refusal("model", "use", "embedder", ...flags));
  assert.deepEqual([[detail, ...refusals].filter((text) => text.includes(KEY)), box.filesHolding(KEY)], [[], []]);
});

scenario("a hook does not wait for a silent endpoint", async (box, context) => {
  const id = box.remember(SLOW_CACHE);
  const mock = await useEndpoint(box, context);
  mock.answer = () => undefined;
  assert.match(await injected(box, "why the cache made the checkout slow"), new RegExp(id));
  assert.match(box.session().start().notice, /recall uses keywords: no answer from/);
});

scenario("batches are retried, split and resumed", async (box, context) => {
  const mock = await useEndpoint(box, context);
  const notes = Array.from({ length: 100 }, (_, number) => ({ text: `Release ${number} shipped` }));
  box.load([...notes, { text: `${SLOW_CACHE}. ${"And so on. ".repeat(400)}` }]);
  mock.next.push(failure(429, "Rate limit reached"), failure(503, "Overloaded"));
  const start = mock.requests.length;
  const isSpent = () => new Set(mock.requests.slice(start).flatMap(({ body }) => body.input)).size > 70;
  mock.answer = (request) =>
    isSpent() ? failure(429, "You exceeded your quota", "insufficient_quota") : embeddings(request);
  assert.match((await box.finish("index")).stderr, /exceeded your quota.*limits and credit/);
  assert.notDeepEqual(mock.requests.at(-1).body, mock.requests.at(-2).body, "a spent quota was tried again");
  assert.equal(box.json("model").vectors, 64);

  Object.assign(mock, { answer: embeddings, requests: [] });
  await served(box, "index");
  assert.equal(box.json("model").vectors, 101);
  assert.ok(new Set(mock.requests.flatMap(({ body }) => body.input)).size < 45);
  assert.equal((await served(box, "recall", SAME_MEANING)).results.length, 1);
});

scenario("answers that hold no vectors are refused", async (box, context) => {
  const data = (embedding) => ({ data: Array.from({ length: 12 }, (_, index) => ({ index, embedding })) });
  const mock = await serve(context, () => undefined);
  for (const body of ["<html>Sign in</html>", { data: [] }, data([]), data([0, 0]), data("AAAA")]) {
    mock.next.push({ body });
    assert.match(
      (await box.finish("model", "use", "embedder", "--url", mock.url)).stderr,
      /did not answer with .*; check/,
    );
  }
  assert.equal(box.json("model").name, "none");
});

scenario("one project's endpoint is not sent another project's memories", async (box, context) => {
  box.remember("The client is called zeta", { cwd: box.newProject("other") });
  box.remember(SLOW_CACHE);
  const mock = await useEndpoint(box, context, "--project");
  await served(box, "index");
  assert.deepEqual([mock.sent().includes(SLOW_CACHE), mock.sent().includes("zeta")], [true, false]);
});

scenario("setup has the key's variable passed to the servers of Codex and Gemini CLI", async (box, context) => {
  const codex = box.write(join(box.home, ".codex/config.toml"), '[mcp_servers.sayonce]\nenv_vars = ["THEIRS"]\n');
  const gemini = join(box.home, ".gemini/settings.json");
  const servers = async () => [...(await checks(box, "codex server")), ...(await checks(box, "gemini server"))];
  box.run("setup", "codex", "gemini");
  await useEndpoint(box, context);
  assert.equal((await servers()).filter(({ detail }) => /keeps MY_KEY.*sayonce setup/.test(detail)).length, 2);

  box.run("setup", "codex", "gemini");
  box.run("setup", "codex", "gemini");
  assert.match(fs.readFileSync(codex, "utf8"), /env_vars = \["THEIRS", "MY_KEY"\]/);
  assert.deepEqual(JSON.parse(fs.readFileSync(gemini, "utf8")).mcpServers.sayonce.env, { MY_KEY: "$MY_KEY" });
  assert.equal((await servers()).filter(({ health }) => health === "ok").length, 2);
  assert.deepEqual(box.filesHolding(KEY, box.home), []);
  box.run("setup", "--uninstall");
  assert.equal(fs.existsSync(gemini), false);
});
