import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { hosts } from "../support/hosts.mjs";
import { scenario } from "../support/scenario.mjs";
import { checks, quiet } from "../support/server.mjs";
import { SYNONYMS, tinyModel } from "../support/tiny-model.mjs";

const SLOW_CACHE = "The cache made the checkout slow";
const SAME_MEANING = "why is memoize so sluggish here";

function useModel(box, { name = "tiny model", files = tinyModel(), flags = [] } = {}) {
  for (const [file, bytes] of Object.entries(files)) box.write(join(box.home, name, file), bytes);
  return box.json("model", "use", join(box.home, name), ...flags);
}

const filesEnding = (box, end) => box.files().filter((file) => file.endsWith(end));
const notes = (count) => Array.from({ length: count }, (_, number) => ({ text: `Release ${number} shipped` }));

scenario("a model finds what no keyword does, in the command, the tool and the hook", async (box) => {
  const id = box.remember(SLOW_CACHE);
  box.remember("The logo is blue");
  assert.deepEqual([box.json("model"), box.recall(SAME_MEANING)], [{ name: "none" }, []]);
  const { memories, vectors, multilingual } = useModel(box);
  assert.deepEqual({ memories, vectors, multilingual }, { memories: 2, vectors: 2, multilingual: false });
  assert.deepEqual(box.recall(SAME_MEANING), [id]);
  assert.match(await (await box.mcp()).call("recall", { query: SAME_MEANING }), new RegExp(id));
  assert.match(box.injected(SAME_MEANING), new RegExp(id));
  for (const host of hosts) assert.deepEqual(box.recall(SAME_MEANING, { host }), [id]);

  box.run("model", "use", "None");
  assert.deepEqual([box.recall(SAME_MEANING), filesEnding(box, ".vec"), filesEnding(box, ".model")], [[], [], []]);
});

scenario("a new or edited memory has its vector at once, and loses its old one", async (box) => {
  useModel(box);
  const id = box.remember(SLOW_CACHE, "--user");
  assert.deepEqual(box.recall(SAME_MEANING), [id]);
  await (await box.mcp()).call("update_memory", { id, text: "Each invoice goes out on Friday" });
  box.run("edit", id, "--accept");
  assert.deepEqual([box.recall(SAME_MEANING), box.recall("bill")], [[], [id]]);
  box.run("forget", id, "--purge");
  assert.deepEqual(filesEnding(box, ".vec"), []);
});

scenario("memories without vectors are found by keyword until a session has them computed", async (box) => {
  useModel(box);
  box.load([...notes(300), { text: SLOW_CACHE }]);
  assert.deepEqual([box.recall("checkout").length, box.recall(SAME_MEANING).length], [1, 0]);
  assert.match((await checks(box, "model"))[0].detail, /301 memories are found by keyword alone/);
  box.session().start();
  await quiet(box);
  assert.deepEqual([box.json("model").vectors, box.recall(SAME_MEANING).length], [301, 1]);
});

scenario("vectors outlive packing and a rebuilt index", (box) => {
  box.load([...notes(20), { text: SLOW_CACHE }]);
  useModel(box);
  const before = filesEnding(box, ".vec");
  filesEnding(box, ".idx").forEach((file) => fs.rmSync(file));
  box.run("index");
  assert.deepEqual([filesEnding(box, ".vec"), box.recall(SAME_MEANING).length], [before, 1]);
});

scenario("a project can have a model of its own, and vectors of two models never meet", (box) => {
  const [other, id] = [{ cwd: box.newProject("other") }, box.remember(SLOW_CACHE, "--user")];
  useModel(box);
  useModel(box, {
    name: "odd",
    files: tinyModel([...SYNONYMS.slice(2), ["cache", "slow", "pelican"]]),
    flags: ["--project"],
  });
  assert.deepEqual([box.recall("pelican"), box.recall(SAME_MEANING)], [[id], []]);
  assert.deepEqual([box.recall("pelican", other), box.recall(SAME_MEANING, other)], [[], [id]]);
});

scenario("an English model leaves other languages as they were", (box) => {
  ["报价缓存改用本地内存", "請求書テストを修正した", "Кэш цен хранится в памяти", SLOW_CACHE].forEach((text) =>
    box.remember(text),
  );
  const results = () => ["缓存", "テスト", "кэш цен"].map((query) => box.json("recall", query).results);
  const before = results();
  useModel(box);
  assert.deepEqual(results(), before);
});

for (const [what, end, spoil] of [
  [
    "damaged",
    ".model",
    (file) =>
      fs.writeFileSync(
        file,
        fs.readFileSync(file).map((byte) => ~byte),
      ),
  ],
  ["missing", ".model", fs.rmSync],
  ["not set up", ".json", fs.rmSync],
]) {
  scenario(`a model that is ${what} leaves keywords, and doctor names the mend`, async (box) => {
    const id = box.remember(SLOW_CACHE);
    useModel(box);
    box
      .files(join(box.store, "models"))
      .filter((file) => file.endsWith(end))
      .forEach((file) => spoil(file));
    assert.deepEqual(box.recall("checkout"), [id]);
    assert.match(box.injected("why the cache made the checkout slow"), new RegExp(id));
    box.remember("Writing still works");
    const [{ health, detail }] = await checks(box, "model");
    assert.equal(health, "failed");
    assert.match(detail, /sayonce model use '.*tiny model'.*keywords/);
    assert.equal(useModel(box).vectors, 2);
    assert.deepEqual(box.recall(SAME_MEANING), [id]);
  });
}

scenario("chatter and tool hooks never load the model", async (box) => {
  box.remember(SLOW_CACHE);
  useModel(box);
  // Whatever loads it now leaves a fault.
  fs.rmSync(filesEnding(box, ".model")[0]);
  const session = box.session();
  session.start();
  session.prompt("ok, thanks");
  session.propose("npm test");
  session.failed("npm test", "TypeError: cache is undefined");
  session.read("cache.ts");
  session.wrote("cache.ts", "export const cache = new Map();");
  assert.deepEqual(await checks(box, "fault"), []);
  session.prompt(SAME_MEANING);
  assert.equal((await checks(box, "fault")).length, 1);
});

scenario("a folder's files may have been saved by any editor", (box) => {
  const id = box.remember(SLOW_CACHE);
  for (const encoding of ["utf8", "utf16le"]) {
    const files = tinyModel();
    const resave = (file) => Buffer.from(`\uFEFF${files[file].toString().replaceAll(',"', ',\r\n"')}\r\n`, encoding);
    useModel(box, {
      name: encoding,
      files: { ...files, "config.json": resave("config.json"), "tokenizer.json": resave("tokenizer.json") },
    });
    assert.deepEqual(box.recall(SAME_MEANING), [id]);
  }
});

scenario("what is no model is refused, and the model in use stays", (box) => {
  const { name } = useModel(box);
  const folder = (changes) => {
    const path = fs.mkdtempSync(join(box.home, "bad"));
    for (const [file, bytes] of Object.entries({ ...tinyModel(), ...changes }))
      if (bytes) box.write(join(path, file), bytes);
    return path;
  };
  for (const [typed, message] of [
    ["minlim", /give minilm, multilingual, none/],
    ["", /is no model/],
    ["../no/such/folder", /a folder that exists/],
    [folder({ "model.safetensors": null }), /has no model.safetensors/],
    [folder({ "model.safetensors": "version https://git-lfs.github.com/spec/v1" }), /model.safetensors is not valid/],
    [folder({ "config.json": '{"model_type": "mpnet"}' }), /"mpnet", which sayonce cannot run/],
  ]) {
    assert.match(box.refusal("model", "use", typed), message);
  }
  assert.equal(box.json("model").name, name);
});
