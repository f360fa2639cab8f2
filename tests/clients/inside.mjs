// Runs inside the private network namespace: serves the scripted model on loopback and starts the client against it.
// The job comes as JSON on standard input, and the result leaves as JSON on standard output.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { json, text } from "node:stream/consumers";

import { MODELS } from "./models.mjs";

/** Ends a client that hangs. No test measures time against it. */
const GIVE_UP_MS = 240_000;
const SUMMARY = "<state_snapshot>\n## Objective\nWork was done.\n</state_snapshot>";

if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
  throw new Error("this process can reach a network; start it through harness.mjs");
}

const job = await json(process.stdin);
const model = MODELS[job.client];
const requests = [];

const server = createServer(async (request, response) => {
  const body = await text(request);
  if (!model.isModelCall(request.url)) return void response.writeHead(404).end("{}");
  const call = JSON.parse(body);
  // Clients also ask for titles and summaries, which are no part of the script.
  const isTurn = call.tools?.length > 0 && !model.isSummary?.(call);
  const aside = { text: SUMMARY, tokens: job.steps[requests.length - 1]?.tokens };
  const step = isTurn ? (job.steps[requests.push(call) - 1] ?? { text: "Done." }) : aside;
  const reply = model.reply(step, randomUUID().replaceAll("-", ""), call);
  const isWhole = request.url.includes(":generateContent");
  response.writeHead(200, { "content-type": isWhole ? "application/json" : "text/event-stream" });
  response.end(isWhole ? reply.replace("data: ", "") : reply);
});
await once(server.listen(0, "127.0.0.1"), "listening");

const site = { url: `http://127.0.0.1:${server.address().port}`, prompt: job.prompt, home: job.env.HOME };
const client = spawn(job.executable, [...(job.prompt === undefined ? [] : model.arguments(site)), ...job.args], {
  cwd: job.cwd,
  env: { ...model.environment(site), ...job.env },
  stdio: ["ignore", "pipe", "pipe"],
  timeout: GIVE_UP_MS,
  killSignal: "SIGKILL",
});
const [stdout, stderr, [code]] = await Promise.all([text(client.stdout), text(client.stderr), once(client, "exit")]);
server.closeAllConnections();
server.close();
process.stdout.write(JSON.stringify({ code, stdout, stderr, requests }));
