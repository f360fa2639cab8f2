// What the tarball holds, and the library as a project that installs it gets it.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { test } from "node:test";

import { build } from "esbuild";

import { PLATFORMS } from "../../host-node/platforms.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { node, root } from "../support/hosts.mjs";
import { inBox } from "../support/scenario.mjs";
import { dependent, manifest, pack, tool } from "./support.mjs";

const MAX_TARBALL_BYTES = 3_000_000;

const withBox = (name, body) => test(name, (context) => inBox(node, (box) => body(box, context)));
const runScript = (box, file) => box.run({ host: { command: [process.execPath, file] } });

withBox("the tarball is small, and installing it builds and runs nothing", (box, context) => {
  const { size, files } = pack(box);
  context.diagnostic(`${size} bytes`);
  assert.ok(
    size <= MAX_TARBALL_BYTES,
    `${size} bytes; an unoptimised build is larger than one from \`cargo xtask package\``,
  );
  assert.deepEqual(
    files.filter(({ path }) => !/\.(cjs|mjs|wasm|d\.ts|md|json)$|LICENSE/.test(path)),
    [],
  );
  assert.deepEqual(
    Object.keys(manifest).filter((key) => /^(|optional|peer)dependencies$/i.test(key)),
    [],
  );
  assert.deepEqual(
    Object.keys(manifest.scripts).filter((name) => name.endsWith("install")),
    [],
  );
});

withBox("the manual's example runs as a module, and its types check for ESM and CommonJS", (box) => {
  const app = dependent(box);
  const [, example] = fs.readFileSync(join(root, "docs/javascript.md"), "utf8").match(/```js\n(.*?)```/s);
  assert.match(runScript(box, box.write(join(app, "example.mjs"), example)), /rounded per line/);
  const typed = `import { open, SayonceError, type Found } from "sayonce";
    export async function search(folder: string): Promise<Found[]> {
      const library = await open({ folder });
      // @ts-expect-error: there is no such kind
      library.remember({ text: "a", kind: "wish" });
      return SayonceError.name ? library.recall({ text: "a", kinds: ["rule"] }) : [];
    }`;
  const files = ["typed.mts", "typed.cts"].map((name) => box.write(join(app, name), typed));
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  tool(box, [process.execPath, tsc, "--noEmit", "--strict", "--module", "nodenext", "--lib", "es2022", ...files], app);
});

for (const [format, outfile] of [
  ["cjs", "bundle.cjs"],
  ["esm", "bundle.mjs"],
]) {
  withBox(`esbuild bundles it for Node as ${format}, into one file that needs nothing else`, async (box) => {
    const contents = `import { open } from "sayonce"; import wasm from "sayonce/engine.wasm";
      open({ folder: ".", wasm }).then((library) => console.log(library.recall("lighthouse")[0].id));`;
    const app = dependent(box);
    const options = { bundle: true, platform: "node", target: "node20", format, loader: { ".wasm": "binary" } };
    const { warnings } = await build({
      ...options,
      stdin: { contents, resolveDir: app },
      outfile: join(box.home, outfile),
    });
    fs.rmSync(app, { recursive: true });
    assert.deepEqual(warnings, []);
    const id = box.remember("The lighthouse is painted red");
    assert.equal(runScript(box, join(box.home, outfile)), `${id}\n`);
  });
}

withBox("it runs in a browser worker, and ranks as the executable does", async (box, context) => {
  const contents = `import { open } from "sayonce"; import wasm from "sayonce/engine.wasm";
    import { mapStorage } from ${JSON.stringify(join(root, "tests/support/map-storage.mjs"))};
    onmessage = async ({ data: { files, project } }) => {
      try {
        const stored = new Map(files.map(([path, bytes]) => [path, { bytes: Uint8Array.from(bytes), modified: 0 }]));
        const library = await open({ storage: mapStorage(stored), home: "store", project, wasm });
        const ranked = library.recall("which queues does worker w3 drain").map((memory) => memory.id);
        const { id } = library.remember("The lighthouse is painted red");
        const { text } = library.context("What colour is the lighthouse painted?");
        library.forget(id);
        postMessage({ ranked, isInjected: text.includes(id), count: library.list().length });
      } catch (error) {
        postMessage(error.message);
      }
    };`;
  const site = join(box.home, "site");
  const options = { bundle: true, format: "esm", loader: { ".wasm": "file" }, outfile: join(site, "worker.js") };
  await build({ ...options, stdin: { contents, resolveDir: dependent(box) } });
  const server = createServer(({ url }, response) => {
    const file = join(site, basename(url));
    response.setHeader("content-type", url.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(/\.(js|wasm)$/.test(url) ? fs.readFileSync(file) : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await launchBrowser().finally(() => context.after(() => server.close()));
  context.after(() => browser.close());

  box.load(Array.from({ length: 200 }, (_, n) => ({ text: `Queue q${n} drains through worker w${n % 7}` })));
  box.run("index");
  const files = box.files().map((file) => [file.replace(box.store, "store"), [...fs.readFileSync(file)]]);
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const ask = (job) =>
    new Promise((resolve) => {
      const worker = new globalThis.Worker("worker.js", { type: "module" });
      worker.onmessage = worker.onerror = (event) => resolve(event.data ?? event.message);
      worker.postMessage(job);
    });
  const answer = await page.evaluate(ask, { files, project: box.json("project").key });
  assert.deepEqual(answer, { ranked: box.recall("which queues does worker w3 drain"), isInjected: true, count: 200 });
});

withBox("a release gets a formula for the executables that the workflow builds", (box) => {
  const workflow = fs.readFileSync(join(root, ".github/workflows/ci.yml"), "utf8");
  const targets = Array.from(workflow.matchAll(/ target: ([\w-]+)/g), ([, target]) => target);
  assert.deepEqual(targets.toSorted(), Object.keys(PLATFORMS).sort());
  const archives = targets.map((target) => `sayonce-${target}.tar.gz`);
  const assets = join(box.home, "assets");
  for (const name of archives) box.write(join(assets, name), name);
  const notes = tool(box, [
    process.execPath,
    join(root, ".github/release.mjs"),
    assets,
    "https://example.com/a/sayonce",
  ]);
  const downloads = `https://example.com/a/sayonce/releases/download/v${manifest.version}`;
  assert.ok(notes.includes(`npx -y sayonce@${manifest.version} setup`));
  tool(box, ["sha256sum", "--check", "SHA256SUMS"], assets);
  const formula = fs.readFileSync(join(assets, "sayonce.rb"), "utf8").replace(/\s+/g, " ");
  for (const name of archives.filter((name) => !name.includes("windows"))) {
    const [sum] = tool(box, ["sha256sum", name], assets).split(" ");
    assert.ok(formula.includes(`url "${downloads}/${name}" sha256 "${sum}"`), name);
  }
});
