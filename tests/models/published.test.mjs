// The models that sayonce knows by name, downloaded from the hub into the cache that SAYONCE_TEST_MODELS names.

import assert from "node:assert/strict";

import { hosts } from "../support/hosts.mjs";
import { scenario } from "../support/scenario.mjs";

const NETWORK = /^(HF_(ENDPOINT|HUB_\w+_TIMEOUT)|SSL_CERT_\w+|NODE_EXTRA_CA_CERTS|(HTTPS?|ALL|NO)_PROXY)$/i;
const OTHERS = ["The logo is dark blue", "Invoices go out on Friday", "Sam reviews every change to the parser"];

assert.ok(process.env.SAYONCE_TEST_MODELS, "run this with `cargo xtask test models`");

function use(box, name) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK.test(name)));
  OTHERS.forEach((text) => box.remember(text));
  return box.json("model", "use", name, { env: { ...env, HF_HUB_CACHE: process.env.SAYONCE_TEST_MODELS } });
}

scenario("minilm connects a prompt with a memory that shares none of its words", (box) => {
  const id = box.remember("Redis round trips made responses slow, so we keep results in process memory");
  const prompt = "add a cache so the API stops timing out";
  assert.deepEqual(box.recall(prompt), []);
  assert.equal(use(box, "minilm").multilingual, false);
  for (const host of hosts) assert.equal(box.recall(prompt, { host })[0], id);
  assert.match(box.injected(prompt), new RegExp(id));
  assert.equal(box.injected("banana bread recipe"), "");

  const photos = box.remember("Uploaded photos must be shrunk before they are stored");
  assert.match(box.injected("resize the images that users upload prior to saving"), new RegExp(photos));
  assert.equal(box.injected("a haiku about autumn leaves"), "");
});

scenario("multilingual finds English from Chinese and Vietnamese, and the reverse", (box) => {
  assert.equal(use(box, "multilingual").multilingual, true);
  const pairs = [
    ["The database is backed up every night", "数据库多久备份一次？"],
    ["Passwords expire after ninety days", "Mật khẩu hết hạn sau bao lâu?"],
    ["上传的图片必须先压缩", "do uploaded pictures have to be compressed?"],
    ["Máy chủ khởi động lại vào mỗi Chủ nhật", "when does the server restart?"],
  ].map(([text, prompt]) => [box.remember(text), prompt]);
  for (const [id, prompt] of pairs) {
    assert.equal(box.recall(prompt)[0], id, prompt);
    assert.match(box.injected(prompt), new RegExp(id), prompt);
  }
});
