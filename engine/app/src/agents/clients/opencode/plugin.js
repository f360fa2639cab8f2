import { send, textOf } from "../bridge.js";

/**
 * @typedef {{ type: string, text?: string, synthetic?: boolean, id?: string }} Part
 * @typedef {{ parentID?: string, tokens?: { input: number } }} Session
 * @typedef {{ sessionID: string, tool: string }} Call
 */

/**
 * What both versions share. Neither tells of a session's start, so its first prompt stands for that.
 *
 * @param {string} cwd
 * @param {(id: string) => Promise<Session | undefined>} find
 * @param {(notice: string) => void} notify
 */
function relay(cwd, find, notify) {
  /** @type {Map<string, string | undefined>} The sessions that were met, each with its parent. */
  const parents = new Map();

  /** @type {(event: string, id: string, fields?: object) => ReturnType<typeof send>} */
  const tell = async (event, id, fields) => {
    const parent = parents.get(id);
    const answer = await send(event, { session_id: parent ?? id, agent_id: parent && id, cwd, ...fields });
    if (answer.notice) notify(answer.notice);
    return answer;
  };

  return {
    /** @type {(id: string, prompt: string) => Promise<string>} */
    async prompted(id, prompt) {
      const answers = [];
      if (!parents.has(id)) {
        const session = await find(id).catch(() => undefined);
        parents.set(id, session?.parentID);
        const source = session?.tokens?.input ? "resume" : "startup";
        answers.push(await tell(session?.parentID ? "SubagentStart" : "SessionStart", id, { source }));
      }
      answers.push(await tell("UserPromptSubmit", id, { prompt }));
      return answers.flatMap((answer) => answer.context ?? []).join("\n");
    },
    /** @type {(call: Call, input: unknown) => Promise<void>} Throwing is how a call is denied. */
    async guard({ sessionID, tool }, input) {
      const { denial } = await tell("PreToolUse", sessionID, { tool_name: tool, tool_input: input });
      if (denial) throw new Error(denial);
    },
    /** @type {(call: Call, input: unknown, output?: string, exitCode?: number) => Promise<string | undefined>} */
    async ran({ sessionID, tool }, input, output, exitCode) {
      const fields = { tool_name: tool, tool_input: input, tool_response: { output, exitCode } };
      return (await tell("PostToolUse", sessionID, fields)).context;
    },
    /** @param {string} id */
    compacted: (id) => tell("PreCompact", id),
    /** @type {(id: string, reply?: string) => Promise<string | undefined>} */
    async stopped(id, reply) {
      if (!parents.has(id) || parents.get(id)) return undefined;
      return (await tell("Stop", id, { last_assistant_message: reply })).reminder;
    },
  };
}

/**
 * @typedef {object} Version1
 * @property {string} directory
 * @property {object} client
 * @property {{ showToast(request: object): Promise<unknown> }} client.tui
 * @property {object} client.session
 * @property {(request: object) => Promise<{ data?: Session }>} client.session.get
 * @property {(request: object) => Promise<unknown>} client.session.promptAsync
 *
 * @param {Version1} input
 */
async function server({ client, directory }) {
  const sayonce = relay(
    directory,
    async (id) => (await client.session.get({ path: { id } })).data,
    (message) => void client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {}),
  );
  /** @type {Map<string, string>} */
  const replies = new Map();
  let ending = Promise.resolve();

  /** @param {string} id */
  const end = async (id) => {
    const text = await sayonce.stopped(id, replies.get(id));
    replies.delete(id);
    if (!text) return;
    const body = { parts: [{ type: "text", text, synthetic: true }] };
    await client.session.promptAsync({ path: { id }, body }).catch(() => {});
  };

  return {
    /** @type {(input: { sessionID: string }, output: { message: { id: string }, parts: Part[] }) => Promise<void>} */
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const text = await sayonce.prompted(sessionID, textOf(parts.filter((part) => !part.synthetic)));
      // Parts are kept in the order of their ids.
      const part = { id: `${parts.at(-1)?.id ?? "prt_"}s`, sessionID, messageID: message.id, type: "text", text };
      if (text) parts.push({ ...part, synthetic: true });
    },
    /** @type {(call: Call, output: { args: unknown }) => Promise<void>} */
    "tool.execute.before": (call, { args }) => sayonce.guard(call, args),
    /** @type {(call: Call & { args: unknown }, result?: { output?: string, metadata?: { exit?: number } }) => Promise<void>} */
    "tool.execute.after": async (call, result) => {
      if (typeof result?.output !== "string") return;
      const context = await sayonce.ran(call, call.args, result.output, result.metadata?.exit);
      if (context) result.output += `\n${context}`;
    },
    /** @type {(input: { sessionID: string }, output: { text: string }) => Promise<void>} */
    "experimental.text.complete": async ({ sessionID }, { text }) => void replies.set(sessionID, text),
    /** @param {{ event: { type: string, properties: { sessionID: string } } }} input */
    event: async ({ event }) => {
      if (event.type === "session.compacted") await sayonce.compacted(event.properties.sessionID);
      if (event.type === "session.idle") ending = end(event.properties.sessionID);
    },
    // Nothing else waits for an event's handler.
    dispose: () => ending,
  };
}

/**
 * @typedef {{ sessionID: string, prompt: { text: string } }} SessionEvent
 * @typedef {Call & { input: unknown, result?: { content?: Part[], metadata?: { exit?: number } } }} ToolEvent
 *
 * @typedef {object} Version2
 * @property {{ directory: string }} [location]
 * @property {{ hook(name: string, handler: (event: ToolEvent) => unknown): Promise<unknown> }} tool
 * @property {object} session
 * @property {(name: string, handler: (event: SessionEvent) => unknown) => Promise<unknown>} session.hook
 * @property {(request: object) => Promise<Session>} session.get
 * @property {(request: object) => Promise<{ type: string, content?: Part[] }[]>} session.context
 * @property {(request: object) => Promise<unknown>} session.synthetic
 *
 * @param {Version2} context
 */
async function setup({ location, session, tool }) {
  // Version 1 calls this too, with less.
  if (!location) return;
  const sayonce = relay(
    location.directory,
    (sessionID) => session.get({ sessionID }),
    () => {},
  );
  await session.hook("prompt", async ({ sessionID, prompt }) => {
    const text = await sayonce.prompted(sessionID, prompt.text);
    if (text) await session.synthetic({ sessionID, text, resume: false }).catch(() => {});
  });
  await tool.hook("execute.before", (call) => sayonce.guard(call, call.input));
  await tool.hook("execute.after", async (call) => {
    const { result } = call;
    if (!Array.isArray(result?.content)) return;
    const text = await sayonce.ran(call, call.input, textOf(result.content.slice(0, 1)), result.metadata?.exit);
    if (text) call.result = { ...result, content: [...result.content, { type: "text", text }] };
  });
  await session.hook("compaction", ({ sessionID }) => sayonce.compacted(sessionID).then(() => {}));
  await session.hook("experimental.idle", async ({ sessionID }) => {
    const last = (await session.context({ sessionID }).catch(() => [])).at(-1);
    const text = await sayonce.stopped(sessionID, last?.type === "assistant" ? textOf(last.content ?? []) : "");
    if (text) await session.synthetic({ sessionID, text }).catch(() => {});
  });
}

export default { id: "sayonce", server, setup };
