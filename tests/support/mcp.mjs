// The least of an MCP client, so that tests see what is on the wire.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";

export class McpClient {
  #waiting = new Map();
  #requests = 0;
  /** The URIs that it offers as roots, if set before `initialize`. With `null` it answers with an error. */
  roots;

  constructor(child) {
    this.child = child;
    this.exited = once(child, "exit");
    createInterface({ input: child.stdout }).on("line", (line) => {
      const message = JSON.parse(line);
      if (message.method === "roots/list") this.#listRoots(message.id);
      else this.#waiting.get(message.id)?.(message);
    });
  }

  #listRoots(id) {
    if (this.roots) this.send({ id, result: { roots: this.roots.map((uri) => ({ uri })) } });
    else this.send({ id, error: { code: -32603, message: "not now" } });
  }

  /** The response with `id` to a line that is sent as it is. */
  exchange(id, line) {
    const answered = new Promise((resolve) => this.#waiting.set(id, resolve));
    this.child.stdin.write(line);
    this.child.stdin.write("\n");
    return Promise.race([answered, this.exited.then(() => ({ error: { message: "the server exited" } }))]);
  }

  send(message) {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  /** The whole response, with its `result` or `error`. */
  request(method, params) {
    const id = `request-${++this.#requests}`;
    return this.exchange(id, JSON.stringify({ jsonrpc: "2.0", method, params, id }));
  }

  async initialize(protocolVersion = "2025-11-25") {
    const clientInfo = { name: "test", version: "1" };
    const capabilities = this.roots === undefined ? {} : { roots: { listChanged: true } };
    const { result, error } = await this.request("initialize", { protocolVersion, capabilities, clientInfo });
    assert.equal(error, undefined);
    this.server = result;
    this.send({ method: "notifications/initialized" });
    return this;
  }

  async #call(name, args, isError) {
    const { result, error } = await this.request("tools/call", { name, arguments: args });
    assert.equal(error, undefined);
    assert.equal(result.structuredContent, undefined);
    assert.equal(result.isError ?? false, isError, result.content[0].text);
    return result.content[0].text;
  }

  /** The text of a call that must succeed. */
  call(name, args) {
    return this.#call(name, args, false);
  }

  /** The text of a call that must be a tool error. */
  refusal(name, args) {
    return this.#call(name, args, true);
  }
}

/** The first memory id in a message. */
export function idIn(message) {
  return message.match(/\b(?=[a-z]*\d)[0-9a-z]{12}\b|\b[a-hjkmnp-tv-z]{12}\b/)[0];
}
