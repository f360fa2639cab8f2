// What only happens on a terminal, which `script` supplies.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { scenario } from "../support/scenario.mjs";
import { Transcript } from "../support/transcript.mjs";

/** Runs a command on a terminal, typing each answer when its question has appeared. Returns the screen. */
async function onTerminal(box, line, answers = [], env = {}) {
  const command = `${box.host.command.map((word) => `'${word}'`).join(" ")} ${line}`;
  const child = box.start("-qec", command, "/dev/null", {
    host: { command: ["script"] },
    env: { TERM: "xterm", ...env },
  });
  let [screen, seen] = ["", 0];
  child.stdout.on("data", (chunk) => {
    screen += chunk;
    if (answers.length === 0 || !screen.includes(answers[0][0], seen)) return;
    seen = screen.length;
    child.stdin.write(answers.shift()[1]);
  });
  assert.deepEqual([(await once(child, "close"))[0], answers], [0, []], screen);
  return screen;
}

scenario("there is colour on a terminal, unless it is turned off", async (box) => {
  const id = box.remember("The staging database resets on Monday");
  assert.ok((await onTerminal(box, "list")).includes(`\u001b[36m${id}`));
  assert.ok(!(await onTerminal(box, "list", [], { NO_COLOR: "1" })).includes("\u001b"));
});

scenario("review takes one key for each memory", async (box) => {
  const said = [
    "No, don't use moment, use date-fns",
    "No, that's too chatty",
    "Wrong, the header is X-Id",
    "No, don't squash them",
  ];
  for (const words of said) {
    const session = box.session();
    session.stop();
    session.prompt(words);
  }
  const keys = [
    ["[q]uit:", "d"],
    ["[q]uit:", "e"],
    ["New words", "The header is X-Trace\n"],
    ["[q]uit:", "c"],
    ["[q]uit:", "r"],
  ];
  await onTerminal(box, "review", keys);
  const outcome = box.memories().map(({ kind, text, confirmed }) => [kind, text, confirmed]);
  assert.deepEqual(outcome, [
    ["correction", "The header is X-Trace", true],
    ["correction", said[1], true],
    ["rule", said[0], true],
  ]);
});

scenario("a purge asks first, and Enter means no", async (box) => {
  const id = box.remember("The staging database resets on Monday");
  assert.match(await onTerminal(box, `forget ${id} --purge`, [["[y/N]", "\r"]]), /Nothing was changed/);
  await onTerminal(box, `forget ${id} --purge`, [["[y/N]", "y"]]);
  assert.deepEqual(box.filesHolding("staging"), []);
});

scenario("setup offers to learn from past sessions", async (box) => {
  const past = new Transcript(box.project).prompt("From now on, always use pnpm").stop();
  box.write(past.path(box.home), `${past}`);
  box.run("setup", "claude-code");
  const screen = await onTerminal(box, "setup claude-code", [["own project? [y/N]", "y"]]);
  assert.match(screen, /Added 1 memory from claude-code/);
});

scenario("Enter after an answer does not answer the next question", async (box) => {
  for (const [first, second] of [
    ["y\r", "y\r"],
    ["yes\r", "y"],
    ["y", "\ry"],
    ["y\r", "\r"],
  ]) {
    const settings = box.write(join(box.home, ".claude/settings.json"), "{}");
    await onTerminal(box, "setup", [
      ["Go ahead? [y/N]", first],
      ["each time? [y/N]", second],
    ]);
    assert.equal(fs.readFileSync(settings, "utf8").includes("mcp__sayonce"), second.includes("y"));
    box.run("setup", "--uninstall");
  }
});

scenario("the dashboard starts a browser with a ticket that works once, and ends on Ctrl-C", async (box) => {
  const opened = join(box.home, "opened");
  const opener = `#!/bin/sh\nprintf %s "$1" > ${opened}.tmp && mv ${opened}.tmp ${opened}\n`;
  fs.writeFileSync(join(box.bin, "xdg-open"), opener, { mode: 0o755 });
  const command = `${box.host.command.map((word) => `'${word}'`).join(" ")} ui`;
  const child = box.start("-qc", command, "/dev/null", { host: { command: ["script"] } });
  let screen = "";
  child.stdout.on("data", (chunk) => (screen += chunk));
  for (let tries = 0; tries < 600 && !(screen.includes("Ctrl-C") && fs.existsSync(opened)); tries++) await sleep(50);
  const [ticket, [address]] = [fs.readFileSync(opened, "utf8"), screen.match(/http\S+/)];
  assert.notEqual(ticket, address);
  const first = await fetch(ticket);
  assert.deepEqual([first.status, first.url, (await fetch(ticket)).status], [200, address, 403]);
  child.stdin.write("\u0003");
  await once(child, "close");
  await assert.rejects(fetch(address));
});
