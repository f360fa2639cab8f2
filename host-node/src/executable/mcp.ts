// Speaks MCP on standard input and output. It is a bundle of its own, since the SDK is slow to load.

import {
  deserializeMessage,
  isJSONRPCRequest,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type StandardSchemaV1,
  type Transport,
} from "@modelcontextprotocol/server";

import { type Exports, type Frame, type McpService, toJson } from "../engine";
import { orNothing } from "../machine/failure";

type Use = <T>(work: (exports: Exports) => T) => T;

/** The SDK's own schema refuses the whole list for one root that is not a file. */
const ROOT_URIS: StandardSchemaV1<unknown, string[]> = {
  "~standard": {
    version: 1,
    vendor: "sayonce",
    validate: (result) => ({ value: (result as { roots: { uri: unknown }[] }).roots.map(({ uri }) => String(uri)) }),
  },
};

/** The standard streams, as the engine frames them. It never closes, so the answers still owed at the end are sent. */
function streams(use: Use): Transport {
  const deliver = ({ message, refusal }: Frame) => {
    const parsed = message === null ? undefined : orNothing(() => deserializeMessage(message));
    if (refusal !== null && !isJSONRPCRequest(parsed)) process.stdout.write(refusal);
    else if (parsed) orNothing(() => transport.onmessage?.(parsed));
  };
  // A crash costs the frame that caused it, and no more.
  const read = (bytes: Uint8Array) => orNothing(() => use((engine) => engine.readFrames(bytes)))?.forEach(deliver);
  const transport: Transport = {
    async start() {
      process.stdout.on("error", () => process.exit(0));
      process.stdin.on("error", () => process.exit(0));
      process.stdin.on("data", read).on("end", () => read(new Uint8Array()));
    },
    async send(message) {
      process.stdout.write(`${JSON.stringify(message)}\n`);
    },
    async close() {},
  };
  return transport;
}

export function serve(service: McpService, use: Use): void {
  const { name, version, instructions, tools, prompts, rootsWaitMs } = service;
  // The low-level server, since the engine owns the schemas and checks the arguments.
  const server = new Server(
    { name, version },
    { capabilities: { prompts: {}, tools: {} }, instructions: instructions ?? undefined },
  );

  let lastTurn: Promise<unknown> = Promise.resolve();
  /** Messages are handled in order, so a call waits for the roots that were asked for before it. */
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = lastTurn.then(work);
    lastTurn = turn.catch(() => {});
    return turn;
  }

  async function learnRoots(): Promise<void> {
    if (!server.getClientCapabilities()?.roots || !use((engine) => engine.wantsRoots())) return;
    const asking = server.request({ method: "roots/list" }, ROOT_URIS, { timeout: rootsWaitMs });
    const uris = await asking.catch(() => undefined);
    if (uris) use((engine) => engine.takeRoots(uris));
  }

  server.setNotificationHandler("notifications/initialized", () => inTurn(learnRoots));
  server.setNotificationHandler("notifications/roots/list_changed", () =>
    inTurn(() => {
      use((engine) => engine.forgetRoots());
      return learnRoots();
    }),
  );
  server.setRequestHandler("prompts/list", () => ({ prompts }));
  server.setRequestHandler("prompts/get", ({ params }) => {
    const answer = use((engine) => engine.getPrompt(params.name));
    if ("error" in answer) throw new ProtocolError(ProtocolErrorCode.InvalidParams, answer.error);
    return answer.result;
  });
  server.setRequestHandler("tools/list", () => ({ tools }));
  server.setRequestHandler("tools/call", ({ params }) =>
    inTurn(async () => {
      await learnRoots();
      const json = toJson(params.arguments ?? null);
      const { text, isError } = use((engine) => engine.callTool(params.name, json));
      return { content: [{ type: "text" as const, text }], isError };
    }),
  );
  void server.connect(streams(use));
}
