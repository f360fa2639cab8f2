// An npm registry on loopback, which takes what `npm publish` sends. It prints its URL. It is a process of its own, since
// tests wait for npm without serving.

import { once } from "node:events";
import { createServer } from "node:http";
import { basename } from "node:path";
import { json } from "node:stream/consumers";

const packages = new Map();
const tarballs = new Map();

const server = createServer(async (request, response) => {
  const name = decodeURIComponent(request.url.slice(1));
  if (request.method === "PUT") {
    const { _attachments: files, ...published } = await json(request);
    const [{ dist }] = Object.values(published.versions);
    tarballs.set(basename(dist.tarball), Buffer.from(Object.values(files)[0].data, "base64"));
    packages.set(name, JSON.stringify(published));
    return void response.writeHead(201).end("{}");
  }
  const found = name.endsWith(".tgz") ? tarballs.get(basename(name)) : packages.get(name);
  response.writeHead(found ? 200 : 404).end(found ?? "{}");
});
await once(server.listen(0, "127.0.0.1"), "listening");
console.log(`http://127.0.0.1:${server.address().port}/`);
