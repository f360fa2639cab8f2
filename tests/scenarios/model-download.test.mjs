import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";

import { scenario } from "../support/scenario.mjs";
import { serve, served } from "../support/server.mjs";
import { tinyModel } from "../support/tiny-model.mjs";

const COMMIT = "c0".repeat(20);
const WEIGHTS = "model.safetensors";
const FILES = tinyModel();
const WEIGHTS_HASH = createHash("sha256").update(FILES[WEIGHTS]).digest("hex");

function range(bytes, { headers }) {
  const [start, end] = headers.range.match(/\d+/g).map(Number);
  return { status: 206, body: bytes.subarray(start, end + 1) };
}

/** As the hub does: a small file redirects within the hub, and a large one to storage on another origin. */
async function mockHub(box, context) {
  const storage = await serve(context, (request) => range(FILES[WEIGHTS], request));
  const hub = await serve(context, (request) => {
    const [, route, file] = request.path.match(/^\/(acme\/tiny\/resolve|api\/resolve-cache)\/\w+\/(.+)/) ?? [];
    const [bytes, commit] = [FILES[file], { "x-repo-commit": COMMIT }];
    if (!route) return { status: 401 };
    if (!bytes) return { status: 404, headers: { ...commit, "x-error-code": "EntryNotFound" } };
    if (file === WEIGHTS) {
      const linked = { "x-linked-etag": `"${WEIGHTS_HASH}"`, "x-linked-size": bytes.length };
      return { status: 302, headers: { ...commit, ...linked, location: `${storage.url}/blob?signature=1` } };
    }
    if (route.startsWith("acme")) return { status: 307, headers: { location: `/api/resolve-cache/${COMMIT}/${file}` } };
    const etag = `W/"${createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex")}"`;
    return request.method === "HEAD"
      ? { headers: { ...commit, etag, "content-length": bytes.length } }
      : range(bytes, request);
  });
  box.env.HF_ENDPOINT = hub.url;
  const cache = join(box.home, ".cache/huggingface/hub/models--acme--tiny");
  return { hub, storage, cache, weights: join(cache, "snapshots", COMMIT, WEIGHTS) };
}

scenario("a download lands in the hub's cache, and the token stays with the hub", async (box, context) => {
  const { hub, storage, cache, weights } = await mockHub(box, context);
  const env = { HF_TOKEN: "made-up-token", HF_HUB_ETAG_TIMEOUT: "1500000000" };
  assert.equal((await served(box, "model", "use", "acme/tiny", { env })).dimensions, 32);
  assert.deepEqual(
    [fs.readFileSync(weights), fs.readFileSync(join(cache, "refs/main"), "utf8")],
    [FILES[WEIGHTS], COMMIT],
  );
  assert.ok(hub.requests.every(({ headers }) => headers.authorization === "Bearer made-up-token"));
  assert.deepEqual(
    storage.requests.map(({ headers }) => headers.authorization),
    [undefined],
  );
  assert.deepEqual(box.filesHolding("made-up-token"), []);

  hub.requests.length = 0;
  await served(box, "model", "use", "acme/tiny", {
    env: { HF_HUB_OFFLINE: "1", SAYONCE_HOME: join(box.home, "second") },
  });
  assert.deepEqual(hub.requests, []);
  const { stderr } = await box.finish("model", "use", "acme/tiny", {
    env: { HF_HUB_OFFLINE: "1", HF_HOME: join(box.home, "empty") },
  });
  assert.match(stderr, /not in the cache, and HF_HUB_OFFLINE is set/);
});

scenario("an interrupted download carries on where it stopped", async (box, context) => {
  const { storage, weights } = await mockHub(box, context);
  storage.next.push({ status: 206, body: FILES[WEIGHTS].subarray(0, 1000) }, { status: 403 });
  assert.equal((await box.finish("model", "use", "acme/tiny")).status, 1);
  storage.next.push({ status: 503, headers: { "retry-after": "0" } });
  await served(box, "model", "use", "acme/tiny");
  assert.match(storage.requests.at(-1).headers.range, /^bytes=1000-/);
  assert.deepEqual(fs.readFileSync(weights), FILES[WEIGHTS]);
});

scenario("a file that does not match its hash is discarded", async (box, context) => {
  const { storage, weights } = await mockHub(box, context);
  storage.next.push({ body: Buffer.from(FILES[WEIGHTS]).fill(1, 9000, 9001) });
  assert.match((await box.finish("model", "use", "acme/tiny")).stderr, /does not match its hash/);
  assert.deepEqual([fs.existsSync(weights), box.json("model").name], [false, "none"]);
  await served(box, "model", "use", "acme/tiny");
});

scenario("a name that the hub does not know is refused with its mend", async (box, context) => {
  await mockHub(box, context);
  assert.match(
    (await box.finish("model", "use", "acme/tniy")).stderr,
    /401 for acme\/tniy; check the name, and set HF_TOKEN/,
  );
});

scenario("a proxy's 404 leaves no mark in the cache, and no mark stops a download", async (box, context) => {
  const { hub, cache, weights } = await mockHub(box, context);
  const { answer } = hub;
  hub.answer = (request) => (request.path.match(/\/(main|(c0)+)\/config\.json$/) ? answer(request) : { status: 404 });
  assert.equal((await box.finish("model", "use", "acme/tiny")).status, 1);
  assert.deepEqual(box.files(join(cache, ".no_exist")), []);

  hub.answer = answer;
  const mark = box.write(join(cache, ".no_exist", COMMIT, WEIGHTS), "");
  await served(box, "model", "use", "acme/tiny");
  assert.deepEqual([fs.existsSync(weights), fs.existsSync(mark)], [true, false]);
});
