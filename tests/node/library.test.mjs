// The JavaScript library, beside the executable.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { test } from "node:test";

import { open, SayonceError } from "sayonce";

import { hosts, root } from "../support/hosts.mjs";
import { mapStorage } from "../support/map-storage.mjs";
import { inBox } from "../support/scenario.mjs";

const slashed = (path) => path.replaceAll("\\", "/");
const ids = (memories) => memories.map((memory) => memory.id);

/** Runs `body` with the library open on a box's project. The executable beside it is the native one, if chosen. */
function withLibrary(name, body) {
  test(name, () => inBox(hosts[0], async (box) => body(await open({ folder: box.project, home: box.store }), box)));
}

/** What a module prints, run in the box's environment with the library as `sayonce`. */
function script(box, source, { flags = [], env } = {}) {
  const start = `import * as sayonce from ${JSON.stringify(import.meta.resolve("sayonce"))};`;
  const words = [...flags, "--input-type=module", "--eval", `${start} ${source}`];
  return execFileSync(process.execPath, words, { cwd: box.project, env: { ...box.env, ...env }, encoding: "utf8" });
}

withLibrary("it shares a project with the executable, and sees its writes at once", (library, box) => {
  assert.deepEqual([library.home, library.root].map(slashed), [box.store, box.project].map(slashed));
  assert.deepEqual([library.list(), library.recall("port"), box.files()], [[], [], []], "reading creates nothing");
  const note = { text: "Invoices are rounded per line", kind: "decision", reason: "the tax office says so" };
  const memory = library.remember(note);
  assert.deepEqual(box.memories(), [{ ...memory, tier: "advice" }]);
  const other = box.remember("Invoices are sent on Mondays");
  assert.deepEqual(ids(library.recall("invoices rounded")), box.recall("invoices rounded"));
  assert.deepEqual(ids(library.list({ kinds: ["fact"] })), [other]);
  const prompt = "How are invoices rounded per line?";
  assert.equal(library.context(prompt).text, box.injected(prompt));
  assert.ok(!ids(library.context({ text: prompt, seen: [memory.id] }).memories).includes(memory.id));
  assert.equal(library.forget(memory.id).id, memory.id);
  assert.deepEqual(ids(box.memories()), [other]);
});

withLibrary(
  "a subfolder and a worktree lead to the same project, and another repository does not",
  async (library, box) => {
    const { id } = library.remember("The lighthouse is painted red");
    box.write("src/deep/a.txt", "a");
    box.git("worktree", "add", "-q", join(box.home, "tree"));
    const listAt = async (folder) => ids((await open({ folder, home: box.store })).list());
    assert.deepEqual(await listAt(join(box.project, "src/deep")), [id]);
    assert.deepEqual(await listAt(join(box.home, "tree")), [id]);
    assert.deepEqual(await listAt(box.newProject("other")), []);
  },
);

withLibrary("a note on a file is listed by any of its paths, with a caveat once it is stale", (library, box) => {
  const file = box.write("src/rate.js", "export function parse_rate(text) { return Number(text); }\n");
  const { id, files } = library.remember({ text: "parse_rate() trusts its input", kind: "file", files: [file] });
  library.remember("Something else");
  assert.deepEqual(files, ["src/rate.js"]);
  for (const path of [file, "src/rate.js", "./src/rate.js"]) assert.deepEqual(ids(library.list({ file: path })), [id]);
  assert.equal(library.list({ file })[0].caveats, undefined);
  box.write("src/rate.js", "export const other = 1;\n");
  const { caveats } = box.memories("--file", "src/rate.js")[0];
  assert.ok(caveats.length > 0);
  assert.deepEqual([library.list({ file })[0].caveats, library.recall("parse_rate")[0].caveats], [caveats, caveats]);
});

withLibrary("it follows the settings, and finds the home as the executable does", (library, box) => {
  for (const when of ["nightly", "twice"]) library.remember(`The billing export to the warehouse runs ${when}`);
  const text = "When does the billing export to the warehouse run?";
  box.run("config", "set", "inject.prompt_memories", "1");
  assert.equal(library.context(text).memories.length, 1);
  assert.equal(library.context({ text, max_memories: 2 }).memories.length, 2);
  const home = (env) => script(box, 'console.log((await sayonce.open({ folder: "." })).home)', { env }).trim();
  assert.equal(slashed(home()), slashed(box.store));
  assert.equal(slashed(home({ SAYONCE_HOME: "~/elsewhere" })), slashed(join(box.home, "elsewhere")));
});

withLibrary("bad input is refused with its cause, and the library works on", async (library, box) => {
  const refusals = [
    [() => library.remember("  "), "invalid", /blank/],
    [() => library.remember(), "invalid", /do not fit/],
    [() => library.remember({ text: "a", kind: "wish" }), "invalid", /use one of: rule/],
    [() => library.remember({ text: "a", file: "b" }), "invalid", /unknown field `file`/],
    [() => library.remember("x".repeat(70_000)), "invalid", /limit/],
    [() => library.recall({ text: "a", limit: -1 }), "invalid", /-1/],
    [() => library.recall({ text: "a", limit: 1n }), "invalid", /BigInt/],
    [() => library.forget("0123456789ab"), "not-found", /0123456789ab/],
  ];
  for (const [call, code, message] of refusals) assert.throws(call, { name: "SayonceError", code, message });
  const home = box.store;
  for (const [options, message] of [
    [undefined, /folder/],
    [{ folder: 7, home }, /`folder` must be text/],
    [{ folder: join(box.home, "missing"), home }, /missing is not a folder/],
    [{ folder: box.project, home: "" }, /`home` must be text/],
    [{ folder: box.project, home, wasm: join(box.home, "none.wasm") }, /cannot load the engine.*none\.wasm/],
    [{ folder: box.project, home, wasm: Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0) }, /cannot load the engine/],
    [{ storage: {}, project: "shop" }, /no method `list`/],
    [{ storage: mapStorage() }, /`project` must be text/],
  ]) {
    await assert.rejects(open(options), (error) => error instanceof SayonceError && message.test(error.message));
  }
  assert.equal(library.remember("Cut inside an emoji \ud83d").text, "Cut inside an emoji \ufffd");
});

withLibrary("a trap is an error, and the next call gets a new instance", (_, box) => {
  const source = `const library = await sayonce.open({ folder: "." });
    library.remember("The lighthouse is painted red");
    try { library.recall("x".repeat(50_000_000)); } catch (error) { console.log(error.code); }
    console.log(library.recall("lighthouse").length);`;
  assert.equal(script(box, source, { flags: ["--wasm-max-mem-pages=400"] }), "crashed\n1\n");
});

withLibrary("the caller's storage holds the same files as the disk", async (_, box) => {
  const files = new Map();
  const library = await open({ storage: mapStorage(files), project: box.json("project").key });
  for (let n = 0; n < 150; n++) library.remember(`Queue q${n} drains through worker w${n % 7}`);
  assert.deepEqual([library.home, library.root], ["sayonce", undefined]);
  assert.deepEqual((await open({ storage: mapStorage(files), project: "another" })).list(), []);
  for (const [path, { bytes }] of files) box.write(join(box.store, relative(library.home, path)), bytes);
  assert.deepEqual(box.recall("worker w3"), ids(library.recall("worker w3")));
  assert.equal(box.memories().length, 150);
});

test("a storage that fails or is asynchronous gives an error that says so", async () => {
  for (const [publish, message] of [
    [() => assert.fail("the quota is used up"), /the quota is used up/],
    [async () => {}, /must be synchronous/],
  ]) {
    const library = await open({ storage: { ...mapStorage(), publish }, project: "shop" });
    assert.throws(() => library.remember("The lighthouse is painted red"), { code: "storage", message });
  }
});

test("CommonJS gets the same library", async () => {
  const library = await createRequire(import.meta.url)("sayonce").open({ storage: mapStorage(), project: "shop" });
  assert.equal(library.remember("The lighthouse is painted red").id, library.recall("lighthouse")[0].id);
});

withLibrary("the typings name every kind", (_, box) => {
  const typings = fs.readFileSync(join(root, "dist/types/library/types.d.ts"), "utf8");
  const typed = JSON.parse(`[${typings.match(/type Kind = ([^;]+)/)[1].replaceAll("|", ",")}]`);
  assert.deepEqual(
    typed,
    box
      .run("remember", "--help")
      .match(/possible values: (rule[^\]]+)/)[1]
      .split(/,\s+/),
  );
});

withLibrary("it notices the team's files, and works while the settings are broken", (library, box) => {
  const file = box.write(".sayonce/logo.md", "---\nkind: fact\n---\n\nThe logo is blue\n");
  box.run("trust", "--yes");
  assert.equal(library.list().length, 1);
  fs.rmSync(file);
  box.write(join(box.store, "config.toml"), "capture = = on");
  assert.deepEqual(library.list(), []);
});

withLibrary("a memory whose file is gone is marked stale", (library, box) => {
  const file = box.write("src/price.ts", "export const cents = 1;\n");
  assert.equal(library.remember({ text: "Prices are kept in cents", files: ["src/price.ts"] }).stale, undefined);
  fs.rmSync(file);
  assert.equal(library.list()[0].stale, true);
});
