// A glob matches what its writer meant, or is refused with the mend.

import assert from "node:assert/strict";

import { scenario } from "../support/scenario.mjs";

const shownFor = (box, words, files) => files.filter((file) => box.session().read(file).context?.includes(words));

scenario("a rule's paths may have braces and exceptions", (box) => {
  box.remember("Keep props typed", "--kind", "rule", "--path", "*.{ts,tsx}", "--path", "!{gen,dist}/");
  const files = ["a.ts", "src/b.tsx", "c.js", "gen/d.ts"];
  assert.deepEqual(shownFor(box, "props typed", files), ["a.ts", "src/b.tsx"]);
  box.run("index");
  assert.deepEqual(shownFor(box, "props typed", files), ["a.ts", "src/b.tsx"]);
});

scenario("a check's globs may have braces, whether given or implied", (box) => {
  const check = "protect {certs,keys}/*.{pem,key}; ban rm *.{db,bak}";
  box.remember("Leave the keys alone", "--kind", "rule", "--check", check);
  box.remember("Never edit `*.{pb,gen}.go`", "--kind", "rule");
  const stopped = ["echo > keys/a.pem", "rm -r certs", "rm a.bak", "echo > api/a.gen.go"];
  const isStopped = (command) => box.session().propose(command).decision === "deny";
  assert.deepEqual([...stopped, "echo > keys/a.txt", "echo > a.go"].filter(isStopped), stopped);
});

scenario("a glob that cannot work is refused wherever it is given", (box) => {
  const id = box.remember("Keep props typed", "--kind", "rule");
  for (const [glob, mend] of [
    ["*.{ts,tsx", /without its partner/],
    ["*.ts,*.tsx", /give each glob by itself/],
    ["*.[ch]", /\*\.\{c,h\}/],
    ["v{1..3}/", /list each alternative/],
    ["{a,b}".repeat(30), /more than 64 patterns/],
  ]) {
    assert.match(box.refusal("remember", "Sort imports", "--kind", "rule", "--path", glob), mend);
    assert.match(box.refusal("edit", id, "--path", glob), mend);
  }
  assert.match(box.refusal("edit", id, "--check", "protect *.{ts,tsx"), /paired braces/);
  const rows = box.write("rows.jsonl", '{"text": "Sort imports", "paths": ["*.{ts"]}\n{"text": "Tax comes last"}');
  assert.match(box.json("import", rows).skips[0].reason, /without its partner/);
});
