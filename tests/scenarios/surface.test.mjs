// The public surface, one fact a line, against `fixtures/surface`. A released line may never go or change.
//
// SAYONCE_ADD_SURFACE=1 adds what is new to those files. The dashboard's routes are held by a test beside their table.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { root } from "../support/hosts.mjs";
import { scenario } from "../support/scenario.mjs";

function assertKept(name, facts) {
  const file = join(root, "tests/fixtures/surface", `${name}.txt`);
  const read = () => new Set(fs.readFileSync(file, "utf8").split("\n").filter(Boolean));
  if (process.env.SAYONCE_ADD_SURFACE)
    fs.writeFileSync(file, `${[...new Set([...read(), ...facts])].sort().join("\n")}\n`);
  const [released, present] = [read(), new Set(facts)];
  assert.deepEqual(
    [...released].filter((fact) => !present.has(fact)),
    [],
    "programs rely on these",
  );
  assert.deepEqual(
    [...present].filter((fact) => !released.has(fact)),
    [],
    "these would be public for good",
  );
}

function* commandFacts(box, words) {
  const help = box.run(...words, "-h");
  const section = (title) =>
    help
      .match(new RegExp(`^${title}:\n((?:  .*\n)+)`, "m"))?.[1]
      .trimEnd()
      .split("\n") ?? [];
  const name = ["sayonce", ...words].join(" ");
  yield name;
  for (const line of [...section("Arguments"), ...section("Options")]) {
    const spelling = line.trim().split(/ {2,}/)[0];
    if (!/^[-<[]/.test(spelling) || (words.length > 0 && /--(help|json|home)\b/.test(spelling))) continue;
    yield `${name} ${spelling}`;
    for (const value of line.match(/possible values: (.*?)\]/)?.[1].split(", ") ?? [])
      yield `${name} ${spelling} = ${value}`;
  }
  for (const [inner] of section("Commands").map((line) => line.trim().split(" "))) {
    if (inner !== "help") yield* commandFacts(box, [...words, inner]);
  }
}

/** Objects whose keys are data. */
const MAPS = /\.(signals|kinds|projects)$/;

function* shapeFacts(path, value) {
  if (Array.isArray(value)) for (const item of value) yield* shapeFacts(`${path}[]`, item);
  else if (value && typeof value === "object" && !MAPS.test(path)) {
    for (const [key, inner] of Object.entries(value)) yield* shapeFacts(`${path}.${key}`, inner);
  }
  if (value !== null) yield `${path}: ${Array.isArray(value) ? "array" : typeof value}`;
}

scenario("commands, flags and settings are as released", (box) => {
  const settings = box.json("config").settings.map(({ name, value }) => `setting ${name}: ${typeof value}`);
  assertKept("commands", [...commandFacts(box, []), ...settings]);
});

scenario("JSON is as released", (box) => {
  const facts = [];
  const run = (...words) => {
    const value = box.json(...words);
    facts.push(...shapeFacts(`${words[0]} `, value));
    return value;
  };
  const flags = ["--kind", "rule", "--reason", "one lock file", "--file", "package.json", "--pin"];
  run("remember", "The audit is on", "--until", "2999-01-01");
  const { id } = run("remember", "Use pnpm, never npm", ...flags, "--replaces", box.remember("Use yarn"));
  run(
    "import",
    box.write("../rows.jsonl", '{"id":"a","text":"The port is 80"}\n{"id":"b","text":"The port is 80"}\n{}'),
  );
  const session = box.session();
  session.start();
  session.ran("npm install");
  session.stop();
  session.prompt("No, that's too chatty");
  box.git("init", "-q", "--bare", "../remote.git");
  const past = box.session();
  for (const request of ["Plan the walrus page", "Write the walrus page", "Explain the walrus page"]) {
    past.prompt(request);
    past.wrote("page.html", request);
    box.git("add", "page.html");
    past.ran(`git commit -m "${request}"`, box.git("commit", "-m", request));
    past.stop("Changed the markup a little.");
  }
  const turns = box.json("timeline").days.flatMap((day) => day.sessions.flatMap((it) => it.turns));
  const commands = [
    ["recall", "pnpm", "--explain"],
    ["recall", "walrus", "--all-projects"],
    ["show", turns.at(-2).id],
    ["why", "page.html:1"],
    ["timeline"],
    ["list", "--retired"],
    ["show", id],
    ["edit", id, "--confirm"],
    ["preview", "use pnpm or npm"],
    ["share", id],
    ["sync", join(box.home, "remote.git")],
    ["forget", id, "--dry-run"],
    ["forget", id],
    ["restore", id],
    ["setup", "claude-code"],
    ["project", "list"],
    ["config", "get", "guard.enabled"],
    ...["review", "cleanup", "report", "export", "doctor", "project", "index", "model"].map((name) => [name]),
    ["export", "--format", "markdown"],
    ["trust", "--dry-run"],
    ["forget", id, "--purge"],
    ["remember", "Keep it short", "--kind", "rule"],
    ["remember", "CI deploys", "--check", "ban make deploy", "--must-stop", "make deploy", "--must-pass", "make"],
    ["rules", "--arm", "--yes"],
    ["rules", "--reference"],
  ];
  for (const words of commands) run(...words);
  box.write(".sayonce/marks.md", "---\ncheck: ban-in-edit walrus; ban-in-commit walrus; ban npm\n---\nNo walrus");
  box.write(".sayonce/empty.md", "");
  facts.push(...shapeFacts("check ", JSON.parse(box.attempt("--json", "check", "--range", "HEAD~3..").stdout)));
  // Only one host has a runtime to copy.
  assertKept(
    "json",
    facts.filter((fact) => !fact.startsWith("setup .runtime")),
  );
});

scenario("the MCP tools are as released", async (box) => {
  const { tools } = (await (await box.mcp()).request("tools/list")).result;
  const factsOf = ({ name, inputSchema: { properties, required } }) =>
    Object.entries(properties).flatMap(([key, { type, enum: values = [] }]) => [
      `${name} ${key}${required.includes(key) ? "" : "?"}: ${type}`,
      ...values.map((value) => `${name} ${key} = ${value}`),
    ]);
  assertKept("tools", tools.flatMap(factsOf));
});

/** Each declaration of a source file, under the name of the block that it stands in. */
function declarations(path, isPublic = () => true) {
  const source = fs.readFileSync(join(root, path), "utf8").replace(/\/\*[^]*?\*\/|\/\/.*|#\[doc\(hidden\)\]\n.*/g, "");
  const blocks = [];
  return source.split("\n").flatMap((line) => {
    const [depth, text] = [line.search(/\S/), line.trim().replace(/ \{$|[,;]$/, "")];
    if (!/\w/.test(text) || text.startsWith("#")) return [];
    while (blocks.at(-1)?.depth >= depth) blocks.pop();
    const outer = blocks.map((block) => block.text);
    blocks.push({ depth, text });
    return isPublic(text, outer) ? [[...outer, text].join(" > ")] : [];
  });
}

test("the WIT, TypeScript and Rust interfaces are as released", () => {
  assertKept("wit", declarations("wit/sayonce.wit"));
  const typings = ["node", "library/types"].map((name) => `dist/types/${name}.d.ts`);
  assertKept(
    "typescript",
    typings.flatMap((path) => declarations(path, (text) => !text.startsWith("import "))),
  );
  const isPublic = (text, outer) =>
    (/^pub (?!mod )/.test(text) && outer.length < 2) || (outer.length === 1 && /^pub (trait|enum)/.test(outer[0]));
  const sources = ["library/mod", "library/records", "storage/mod", "storage/in_memory", "record/error"].map(
    (name) => `engine/memory/src/${name}.rs`,
  );
  assertKept(
    "rust",
    sources.flatMap((path) => declarations(path, isPublic)),
  );
});
