// Storing, changing and retiring memories from the command line.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { libraryScenario, scenario } from "../support/scenario.mjs";

const ids = (memories) => memories.map((memory) => memory.id);

scenario("a memory keeps what it was given", (box) => {
  const cwd = join(box.write("src/price.ts", "export const cents = 1;"), "..");
  const flags = ["--kind", "Decision", "--reason", "floats lost money", "--file", "price.ts", { cwd }];
  const { id, time, ...rest } = box.json("remember", "Prices are kept in cents", ...flags);
  assert.match(id, /^[0-9a-z]{12}$/);
  assert.match(time, /^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
  const [text, reason, files] = ["Prices are kept in cents", "floats lost money", ["src/price.ts"]];
  assert.deepEqual(rest, { kind: "decision", text, scope: "project", origin: "user", reason, files, tier: "advice" });
  assert.deepEqual(JSON.parse(box.run("export")), { id, time, ...rest });
  assert.match(box.run("show", id), /floats lost money/);
});

scenario("text can come from standard input, as Windows saves it too", (box) => {
  const input = Buffer.from("\uFEFFfirst line\r\nsecond line\r\n", "utf16le");
  assert.equal(box.json("remember", "-", { input }).text, "first line\nsecond line");
});

libraryScenario("the same thing is stored once, and a near copy never dropped", (box) => {
  assert.equal(box.remember("The port is 8443"), box.remember("the port is  8443."));
  const newer = box.remember("The port is 9443");
  assert.equal(box.recall("port")[0], newer);
  for (const text of ["Deploy on Friday", "Do not deploy on Friday", "Deploy on Monday"]) box.remember(text);
  assert.equal(box.memories().length, 5);
  box.load([1, 2].map((id) => ({ id: `row-${id}`, text: "Thanks, that works" })));
  assert.equal(box.memories().length, 7);
});

libraryScenario("a replaced memory leaves every search and injection, and stays in history", (box) => {
  const first = box.remember("Indent the billing service with tabs", "--kind", "rule");
  const second = box.remember("Indent the billing service with two spaces", "--replaces", first);
  const third = box.remember("Indent the billing service with four spaces", "--replaces", second);
  assert.deepEqual(box.recall("indent billing service tabs"), [third]);
  for (const context of [box.session().start().context, box.injected("how to indent the billing service")]) {
    assert.deepEqual(
      [first, second, third].filter((id) => context.includes(`[${id}]`)),
      [third],
    );
  }
  const shown = box.json("show", first);
  assert.equal(shown.retired.replaced_by, second);
  assert.deepEqual(
    shown.history.map((step) => step.change),
    ["written", "replaced"],
  );
});

libraryScenario("an edit keeps the id and the old words", (box) => {
  const id = box.remember("Builds run on Jenkins");
  assert.equal(box.json("edit", id, "--text", "Builds run on Buildkite", "--pin").pinned, true);
  assert.deepEqual([box.recall("Jenkins"), box.recall("Buildkite")], [[], [id]]);
  const texts = box.json("show", id).history.map((step) => step.content.text);
  assert.deepEqual(texts, ["Builds run on Jenkins", "Builds run on Buildkite"]);
  assert.match(box.refusal("edit", id), /say what to change/);
  assert.match(box.refusal("edit", id, "--done"), /only a goal/);
});

libraryScenario("what is forgotten can be restored, and an import does not revive it", (box) => {
  box.load([{ text: "The wiki lives on Confluence" }]);
  const [{ id }] = box.memories();
  box.run("forget", id);
  box.load([{ text: "The wiki lives on Confluence" }]);
  assert.deepEqual([box.recall("wiki"), ids(box.memories("--retired"))], [[], [id]]);
  box.run("restore", id);
  assert.deepEqual(box.recall("wiki"), [id]);
});

scenario("a bulk removal shows its selection and needs --yes", (box) => {
  box.load([
    { text: "client-zeta pays monthly", time: "2026-01-10" },
    { text: "Invoices for Client Zeta go by post", time: "2026-01-31T18:00:00Z" },
    { text: "Every client gets a receipt", time: "2026-02-01", kind: "lesson" },
  ]);
  const selected = (...flags) => box.json("forget", "--dry-run", ...flags).selected.length;
  assert.deepEqual(
    [selected("--query", "zeta"), selected("--until", "2026-01-31"), selected("--kind", "lesson")],
    [2, 2, 1],
  );
  assert.match(box.refusal("forget", "--query", "zeta"), /--yes/);
  assert.match(box.refusal("forget", "--yes"), /say what to forget/);
  assert.match(box.refusal("forget", "--query", " ", "--yes"), /say what to forget/);
  assert.equal(box.memories().length, 3);
  assert.equal(box.json("forget", "--query", "zeta", "--yes").forgotten.length, 2);
  assert.equal(box.memories().length, 1);
});

scenario("a removal by query takes whole words only", (box) => {
  const texts = ["University discounts are 10%", "the universe repo is off", "port 80 is closed", "port 8080 is open"];
  box.load(texts.map((text) => ({ text })));
  const selected = (query) => box.json("forget", "--dry-run", "--query", query).selected.map((memory) => memory.text);
  assert.deepEqual(["university", "port 80", "80"].map(selected), [[texts[0]], [texts[2]], [texts[2]]]);
});

scenario("bad input names its cause and changes nothing", (box) => {
  const cases = [
    [["remember", "  "], /blank/],
    [["remember", "\u200b\u200d"], /blank/],
    [["remember", "-", { input: "x".repeat(70_000) }], /limit of 65536/],
    [["remember", "-", { input: "x".repeat(7_000_000) }], /limit/],
    [["remember", "a", "--kind", "ruel"], /rule/],
    [["remember", "a", "--replaces", "000000000000"], /no memory has the id/],
    [["remember", "a", "--check", "forbid npm"], /ban/],
    [["show", "../../etc/passwd"], /no memory has the id/],
    [["list", "--since", "03/04/2026"], /not a clear date/],
  ];
  for (const [words, message] of cases) assert.match(box.refusal(...words), message);
  assert.deepEqual(box.memories(), []);
});

scenario("stored text cannot send escape codes to a terminal", (box) => {
  const hostile = "banner \u001b]0;owned\u0007 \u001b[2J \u009b31m \u202e end";
  const id = box.remember(hostile, "--kind", "rule", "--reason", hostile, "--file", hostile);
  const commands = [["list"], ["show", id], ["recall", "banner", "--explain"], ["preview"], ["report"], ["export"]];
  for (const words of commands) {
    const printed = box.run(...words);
    assert.ok(printed.includes("banner") && !/[^\P{Cc}\n]/u.test(printed), `${words[0]}: ${JSON.stringify(printed)}`);
  }
});

libraryScenario("reading makes no store, and writing makes a private one", (box) => {
  for (const words of [["list"], ["recall", "a"], ["doctor"], ["setup", "codex", "--dry-run"]]) box.run(...words);
  assert.ok(!fs.existsSync(box.store));
  box.remember("A private note");
  if (process.platform === "win32") return;
  const paths = [box.store, ...fs.readdirSync(box.store, { recursive: true }).map((path) => join(box.store, path))];
  for (const path of paths) assert.equal(fs.statSync(path).mode & 0o077, 0, path);
});

scenario("a closed pipe ends a command quietly", async (box) => {
  box.load(Array.from({ length: 2000 }, (_, n) => ({ text: `Queue q${n} drains through worker w${n}` })));
  const child = box.start("export");
  child.stdout.destroy();
  let errors = "";
  child.stderr.on("data", (chunk) => (errors += chunk));
  assert.deepEqual([await new Promise((resolve) => child.on("close", resolve)), errors], [0, ""]);
});
