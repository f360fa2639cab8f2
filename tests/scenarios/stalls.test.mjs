// Hooks and learning do not stop unnoticed.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";

import { scenario } from "../support/scenario.mjs";

function journalOf(box) {
  return box.files().find((file) => /sessions.\w{12}\.jsonl$/.test(file));
}

function append(box, events) {
  const at = new Date().toISOString();
  fs.appendFileSync(journalOf(box), events.map((event) => `${JSON.stringify({ at, ...event })}\n`).join(""));
}

function turn(session, request, file) {
  session.prompt(request);
  session.wrote(file, `# ${request}`);
  session.stop(`I did it: ${request}.`);
}

function noteOn(box, file) {
  return box.memories("--kind", "file", "--file", file)[0]?.text ?? "";
}

scenario("learning goes on after a turn with the clock far ahead", (box) => {
  const session = box.session();
  session.prompt("Add discounts to the cart");
  session.wrote("cart.py", "discount = 1");
  const ahead = new Date(Date.now() + 400 * 86_400_000).toISOString();
  append(box, [{ event: "reply", text: "I added discounts.", at: ahead }]);
  session.fire("SessionEnd", { reason: "other" });
  assert.equal(Date.parse(box.memories("--kind", "episode")[0].time), Date.parse(ahead));
  assert.match(box.session().start().context, /last stopped.*\n.*discounts/);

  turn(box.session(), "Write the shipping label printer", "labels.py");
  assert.match(box.session().start().context, /last stopped.*\n.*label printer/);

  turn(session, "Round the cart total per line", "cart.py");
  assert.match(noteOn(box, "cart.py"), /Round the cart total/);
  assert.match(box.memories("--kind", "episode")[0].text, /discounts.*Round the cart total/);
});

scenario("each Stop gets further in a huge journal", (box) => {
  const session = box.session();
  session.prompt("Copy the assets");
  const command = Array.from({ length: 150 }, (_, at) => `cp a${at} b${at}`).join(" && ");
  session.ran(command);
  const written = JSON.parse(fs.readFileSync(journalOf(box), "utf8").trim().split("\n").at(-1));
  append(box, Array(5000).fill(written));
  const offset = () => JSON.parse(fs.readFileSync(journalOf(box).replace(/jsonl$/, "state"))).offset;
  let before = 0;
  for (let stops = 0; stops < 3; stops++) {
    session.stop();
    assert.ok(offset() > before);
    before = offset();
  }
  assert.match(box.run("doctor"), /faults: none/);
});

scenario("a huge line in a journal costs only itself", (box) => {
  const session = box.session();
  session.prompt("Look around");
  append(box, [{ event: "prompt", text: "No, never do that, and use this instead. ".repeat(300_000) }]);
  turn(session, "Add discounts to the cart", "cart.py");
  assert.match(noteOn(box, "cart.py"), /Add discounts/);
});

scenario("a hook that times out exits 0, and doctor tells of it", async (box, context) => {
  if (process.platform === "win32") return context.skip("Node cannot stop a read of a pipe there");
  const [status] = await once(box.start("hook"), "exit");
  assert.equal(status, 0);
  assert.match(box.run("doctor"), /fault: .* a hook timed out/);
});

scenario("output that cannot be written fails a command, but not a hook", (box, context) => {
  if (!fs.existsSync("/dev/full")) return context.skip("there is no full device");
  box.remember("Keep functions short", "--kind", "rule");
  const full = fs.openSync("/dev/full", "w");
  context.after(() => fs.closeSync(full));
  const [program, ...words] = box.host.command;
  const options = { cwd: box.project, env: box.env, stdio: ["pipe", full, "pipe"], encoding: "utf8" };
  const hook = spawnSync(program, [...words, "hook"], { ...options, input: box.session().payload("SessionStart") });
  assert.deepEqual([hook.status, hook.stderr], [0, ""]);
  assert.match(box.run("doctor"), /fault: .* cannot write the output: No space/);
  assert.equal(spawnSync(program, [...words, "export"], options).status, 1);
});
