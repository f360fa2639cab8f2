import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";
import { checks, quiet, serve, served } from "../support/server.mjs";

const SUMMARY = {
  title: "Whole cents for prices",
  summary: "Prices became integers, since floats lost money.",
  facts: ["toCents rounds down."],
  decisions: [{ text: "Money is stored as integer cents", reason: "floats lost money" }],
  preferences: [
    { text: "Never run npm; tabulate amounts in ledgers", quote: "tables suit me best" },
    { text: "Likes Kafka", quote: "I love Kafka very much" },
  ],
  files: [
    { path: "price.ts", note: "Every amount passes through toCents." },
    { path: "invented.ts", note: "Holds the tax rates." },
  ],
};
const REPLY = JSON.stringify(SUMMARY);

const completion = (content, more) => ({
  body: { choices: [{ message: { content }, finish_reason: "stop", ...more }] },
});
const episodes = (box) => box.memories("--kind", "episode");
const origins = (box) =>
  episodes(box)
    .map((episode) => episode.origin)
    .sort();

function configure(box, settings) {
  for (const [name, value] of Object.entries({ min_steps: 2, ...settings }))
    box.run("config", "set", `summary.${name}`, String(value));
}

async function openAi(box, context, settings) {
  const mock = await serve(context, () => completion(REPLY));
  configure(box, { backend: "openai", url: mock.url, model: "writer", ...settings });
  return mock;
}

/** The back end is a Node script. */
function command(box, source, settings) {
  const script = box.write(join(box.home, "my tools/writer.cjs"), `const fs = require("fs");\n${source}`);
  configure(box, { backend: "command", command: `node '${script}'`, ...settings });
}

function work(box, file = "price.ts") {
  const session = box.session();
  session.prompt(`Store the amounts in ${file} as whole cents; tables suit me best`);
  session.wrote(file, "export function toCents(amount) {}");
  session.stop("Added toCents.");
  return session;
}

async function end(box, session) {
  session.fire("SessionEnd", { reason: "other" });
  await quiet(box);
}

scenario("a session that ends is summarized once, as the agent's words", async (box, context) => {
  const mock = await openAi(box, context);
  const session = work(box);
  const [plain] = episodes(box);
  assert.deepEqual([plain.origin, mock.requests], ["observed", []]);
  await end(box, session);
  const [{ id, origin, title, text, facts, files, time }] = episodes(box);
  assert.deepEqual(
    { id, origin, title, text, facts, files, time },
    {
      id: plain.id,
      origin: "agent",
      title: SUMMARY.title,
      text: SUMMARY.summary,
      facts: SUMMARY.facts,
      files: ["price.ts"],
      time: plain.time,
    },
  );
  // A preference needs the user's own words, and a note on a file needs an edit of it.
  const notes = box.memories().filter((memory) => memory.origin === "agent" && memory.id !== id);
  assert.deepEqual(notes.map((note) => note.text).sort(), [
    SUMMARY.files[0].note,
    SUMMARY.decisions[0].text,
    SUMMARY.preferences[0].text,
  ]);
  assert.equal(box.session().propose("npm install").decision, "");

  await end(box, session);
  assert.deepEqual([(await served(box, "summarize")).episodes, mock.requests.length], [[], 1]);
  assert.equal(mock.requests[0].path, "/v1/chat/completions");
});

scenario("work after a summary is kept, even if the next summary fails", async (box, context) => {
  const mock = await openAi(box, context);
  const session = work(box);
  await end(box, session);
  session.prompt("Now handle refunds in the price code");
  session.wrote("price.ts", "export function refund() {}");
  session.stop("Refunds are negative cents.");
  mock.next.push(completion("I can't help with that."));
  await end(box, session);
  assert.match(episodes(box)[0].text, /Refunds are negative cents/);
  const { episodes: rewritten } = await served(box, "summarize");
  assert.deepEqual([rewritten.length, origins(box), box.memories("--kind", "decision").length], [1, ["agent"], 1]);
});

scenario("what the user dropped, pinned or said is left alone", async (box, context) => {
  const mock = await openAi(box, context, { automatic: false });
  const said = box.json("remember", SUMMARY.decisions[0].text);
  work(box, "a.ts");
  box.run("forget", episodes(box)[0].id);
  work(box, "b.ts");
  box.run("edit", episodes(box)[0].id, "--pin");
  await end(box, work(box));
  assert.equal(mock.requests.length, 0);
  await served(box, "summarize");
  assert.deepEqual([mock.requests.length, origins(box)], [1, ["agent", "observed"]]);
  assert.deepEqual(
    box.memories().filter((memory) => memory.text === said.text),
    [said],
  );

  box.run("forget", box.memories("--kind", "preference")[0].id);
  work(box, "c.ts");
  await served(box, "summarize");
  assert.deepEqual(box.memories("--kind", "preference"), []);
});

scenario("no call is made by default, for a short session, or for sessions from before", async (box, context) => {
  const mock = await serve(context, () => completion(REPLY));
  configure(box, { url: mock.url, model: "writer" });
  await end(box, work(box));
  assert.match(box.refusal("summarize"), /summaries are off/);
  configure(box, { backend: "openai", min_steps: 5 });
  await end(box, work(box, "b.ts"));
  box.session().start();
  await quiet(box);
  assert.deepEqual([mock.requests, origins(box)], [[], ["observed", "observed"]]);
});

scenario("calls stop at the daily cap, however many sessions end at once", async (box, context) => {
  const mock = await openAi(box, context, { daily_cap: 2 });
  const sessions = ["a.ts", "b.ts", "c.ts", "d.ts"].map((file) => work(box, file));
  await Promise.all(sessions.map((session) => box.finish("hook", { input: session.payload("SessionEnd") })));
  await quiet(box);
  const { left } = await served(box, "summarize");
  assert.deepEqual([mock.requests.length, left, origins(box)], [2, 2, ["agent", "agent", "observed", "observed"]]);
  assert.match((await checks(box, "summaries"))[0].detail, /2 of 2 calls today/);
  assert.ok(box.recall("whole cents").length > 0);
});

scenario("what is sent is bounded and screened, and so is what comes back", async (box, context) => {
  const mock = await openAi(box, context, { max_bytes: 2000 });
  const session = work(box);
  session.prompt("Deploy the prices with API_TOKEN=f81d4fae7dec11d0a765 for <private>zeta</private>");
  session.ran("npm test", "word ".repeat(100_000));
  for (let number = 0; number < 8; number++) session.wrote("price.ts", "const filler = 1;\n".repeat(100));
  const { waiting } = box.json("summarize", "--dry-run");
  mock.next.push(completion(JSON.stringify({ summary: `Set DB_PASSWORD=hunter2hunter2. ${"More. ".repeat(9000)}` })));
  await end(box, session);
  const sent = mock.requests[0].body.messages[1].content;
  assert.deepEqual(
    [waiting, sent.length <= 2000, /f81d4fae|zeta/.test(sent), /Deploy the prices/.test(sent)],
    [[sent], true, false, true],
  );
  assert.deepEqual(
    [origins(box), box.filesHolding("hunter2"), episodes(box)[0].text.length <= 1200],
    [["agent"], [], true],
  );
});

scenario("a summarizer that is logged out costs nothing, and the next session says so once", async (box) => {
  command(box, 'console.log("Not logged in · Please run /login")');
  await end(box, work(box));
  assert.deepEqual(origins(box), ["observed"]);
  assert.match((await checks(box, "fault"))[0].detail, /plain episode is kept.*Please run \/login/);
  command(box, `console.log(${JSON.stringify(`Here it is:\n\`\`\`json\n${REPLY}\n\`\`\``)})`);
  assert.match(box.session().start().notice, /Please run \/login/);
  await quiet(box);
  assert.deepEqual([box.session().start().notice, origins(box)], ["", ["agent"]]);
});

scenario("prose or nothing does not stall the queue", async (box, context) => {
  const mock = await openAi(box, context);
  const sessions = ["a.ts", "b.ts", "c.ts"].map((file) => work(box, file));
  mock.next.push(completion("Nothing to record."), completion(""));
  for (const session of sessions) await end(box, session);
  assert.deepEqual([origins(box), await checks(box, "fault")], [["agent", "observed", "observed"], []]);
  assert.deepEqual(box.json("summarize", "--dry-run").waiting, []);

  work(box, "d.ts");
  mock.next.push(completion(JSON.stringify({ summary: "", decisions: [{ text: "Inflation was adjusted for" }] })));
  assert.deepEqual(await served(box, "summarize"), { episodes: [], notes: [], failed: 0, left: 0 });
});

scenario("a story that always fails is tried three times and holds up no other", async (box, context) => {
  const mock = await openAi(box, context);
  const isPoison = ({ body }) => body.messages[1].content.includes("poison.ts");
  mock.answer = (request) => completion(isPoison(request) ? '{"summary": "cut' : REPLY);
  await end(box, work(box, "poison.ts"));
  for (const file of ["a.ts", "b.ts", "c.ts"]) await end(box, work(box, file));
  assert.deepEqual([mock.requests.filter(isPoison).length, origins(box)], [3, ["agent", "agent", "agent", "observed"]]);
});

scenario("a summarizer that fires the hooks adds nothing", async (box) => {
  const inner = box.session();
  const payloads = [
    inner.payload("UserPromptSubmit", { prompt: "From now on, always write summaries in verse" }),
    inner.payload("PostToolUse", {
      tool_name: "Write",
      tool_input: { file_path: join(box.project, "verse.md"), content: "x" },
    }),
    inner.payload("Stop"),
    inner.payload("SessionEnd"),
  ];
  const [program, ...words] = box.host.command;
  command(
    box,
    `for (const input of ${JSON.stringify(payloads)}) {
    require("child_process").execFileSync(${JSON.stringify(program)}, ${JSON.stringify([...words, "hook"])}, { input });
  }
  fs.appendFileSync(${JSON.stringify(join(box.home, "calls"))}, process.cwd());
  console.log('{"summary": "Done in cents."}');`,
  );
  const session = work(box);
  const before = box.memories().length;
  await end(box, session);
  assert.deepEqual([box.memories().length, origins(box), box.filesHolding("verse")], [before, ["agent"], []]);
  assert.equal(fs.readFileSync(join(box.home, "calls"), "utf8"), join(box.store, "summaries"));
});

scenario("a summary adds nothing to the client's transcript folder", async (box) => {
  command(box, `console.log(${JSON.stringify(REPLY)});`);
  const [session, folder] = [work(box), join(box.home, ".claude")];
  session.transcript = box.write(join(folder, "projects", "shop", `${session.id}.jsonl`), "{}\n");
  await end(box, session);
  assert.deepEqual([origins(box), box.files(folder)], [["agent"], [session.transcript]]);
  assert.equal(fs.readFileSync(session.transcript, "utf8"), "{}\n");
});

scenario("a command that hangs is ended with its children, and one that is missing is named", async (box) => {
  const child = `require("child_process").spawn("node", ["-e", "setTimeout(() => {}, 150000)", ${JSON.stringify(box.store)}])`;
  command(box, child, { seconds: 2, automatic: false });
  work(box);
  assert.match(box.refusal("summarize"), /stopped after 2 s; raise summary.seconds/);
  await quiet(box);
  configure(box, { command: "no-such-writer --print" });
  assert.match(box.refusal("summarize"), /cannot start no-such-writer/);
  box.run("config", "unset", "summary.command");
  assert.match((await checks(box, "summaries"))[0].detail, /config set summary.command/);
});

scenario("the Anthropic back end speaks the Messages API", async (box, context) => {
  const message = (stop_reason, text) => ({
    body: {
      stop_reason,
      content: [
        { type: "thinking", thinking: "{}" },
        { type: "text", text },
      ],
    },
  });
  const mock = await serve(context, () => message("end_turn", REPLY));
  configure(box, { backend: "anthropic", url: mock.url, model: "writer" });
  box.env.SAYONCE_SUMMARY_KEY = "made-up-key";
  work(box);
  const error = (status, message) => ({
    status,
    headers: { "retry-after": "0" },
    body: { type: "error", error: { message } },
  });
  for (const [answer, cause] of [
    [message("refusal", ""), /refused/],
    [message("max_tokens", REPLY), /ran out of room/],
    [error(401, "invalid x-api-key"), /check the key in SAYONCE_SUMMARY_KEY/],
  ]) {
    mock.next.push(answer);
    assert.match((await box.finish("summarize")).stderr, cause);
  }
  assert.deepEqual(origins(box), ["observed"]);
  mock.next.push(error(529, "Overloaded"));
  await served(box, "summarize");
  const { path, headers, body } = mock.requests.at(-1);
  assert.deepEqual(
    [
      path,
      headers["x-api-key"],
      headers["anthropic-version"],
      Object.keys(body),
      body.messages.map(({ role }) => role),
    ],
    ["/v1/messages", "made-up-key", "2023-06-01", ["model", "max_tokens", "system", "messages"], ["user"]],
  );
  assert.deepEqual([origins(box), box.filesHolding("made-up-key")], [["agent"], []]);
});

scenario("an OpenAI-compatible server may refuse, or know no schemas", async (box, context) => {
  const mock = await openAi(box, context);
  work(box);
  mock.next.push(completion(null, { message: { content: null, refusal: "I'm sorry." } }));
  assert.match((await box.finish("summarize")).stderr, /refused/);
  mock.answer = ({ body }) =>
    body.response_format ? { status: 400, body: { error: "unknown field" } } : completion(REPLY);
  await served(box, "summarize");
  assert.deepEqual(origins(box), ["agent"]);
});

const CONTEXT_TOKENS = 4096;
const tokensOf = ({ messages }) => Math.ceil(messages.map((it) => it.content).join("").length / 3.5);
const counted = (text, prompt_tokens) => ({ body: { ...completion(text).body, usage: { prompt_tokens } } });
const OVERFLOWS = {
  "cuts the prompt silently": counted(JSON.stringify({ ...SUMMARY, title: "Half read" }), CONTEXT_TOKENS),
  refuses: { status: 400, body: { error: { message: "the input length exceeds the context length" } } },
};

for (const [way, overflow] of Object.entries(OVERFLOWS)) {
  scenario(`a server with a small context that ${way} gets less of the session`, async (box, context) => {
    const mock = await openAi(box, context, { automatic: false });
    mock.answer = ({ body }) => (tokensOf(body) > CONTEXT_TOKENS ? overflow : counted(REPLY, tokensOf(body)));
    const session = work(box);
    for (let turn = 0; turn < 12; turn++) {
      session.prompt(`And price.ts, part ${turn}: ${"the amounts stay whole cents here ".repeat(30)}`);
      session.stop(`Part ${turn}: ${"toCents now covers that amount too ".repeat(30)}`);
    }
    const { status, stderr } = await box.finish("summarize");
    assert.equal(status, 0, stderr);
    assert.match(stderr, /cannot hold this session.*summary\.max_bytes/);
    assert.equal(episodes(box)[0].title, SUMMARY.title);
  });
}
