import { send, textOf } from "../bridge.js";

/**
 * @typedef {object} Context
 * @property {string} cwd
 * @property {{ getSessionId(): string, getEntries(): { type: string }[] }} sessionManager
 * @property {{ notify(message: string): void }} ui
 *
 * @typedef {{ type: string, text?: string }} Part
 * @typedef {{ toolName: string, input: unknown }} Call
 *
 * @typedef {object} Events
 * @property {{ reason: string }} session_start
 * @property {{ text: string, source: string }} input
 * @property {unknown} before_agent_start
 * @property {Call} tool_call
 * @property {Call & { content: Part[], isError: boolean, structuredContent?: { exit_code?: number } }} tool_result
 * @property {unknown} session_compact
 * @property {{ messages: { role: string, content: Part[] }[] }} agent_end
 * @property {{ outcome: string, entries: object[] }} agent_before_settle
 * @property {unknown} session_shutdown
 */

/** @param {{ on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void }} pi */
export default function (pi) {
  /** @type {string[]} What waits for the next request. */
  const waiting = [];
  let reply = "";

  /** @type {(event: string, context: Context, fields?: object) => ReturnType<typeof send>} */
  const tell = async (event, { cwd, sessionManager, ui }, fields) => {
    const answer = await send(event, { session_id: sessionManager.getSessionId(), cwd, ...fields });
    if (answer.notice) ui.notify(answer.notice);
    return answer;
  };
  /** @param {string} content */
  const hidden = (content) => ({ customType: "sayonce", content, display: false });

  pi.on("session_start", async (_event, session) => {
    const isResumed = session.sessionManager.getEntries().some((entry) => entry.type === "message");
    const { context } = await tell("SessionStart", session, { source: isResumed ? "resume" : "startup" });
    waiting.splice(0, Infinity, ...(context ? [context] : []));
  });
  pi.on("input", async ({ text, source }, session) => {
    if (source === "extension") return;
    const { context } = await tell("UserPromptSubmit", session, { prompt: text });
    if (context) waiting.push(context);
  });
  pi.on("before_agent_start", () =>
    waiting.length > 0 ? { message: hidden(waiting.splice(0).join("\n")) } : undefined,
  );

  pi.on("tool_call", async ({ toolName, input }, session) => {
    const { denial } = await tell("PreToolUse", session, { tool_name: toolName, tool_input: input });
    return denial ? { block: true, reason: denial } : undefined;
  });
  pi.on("tool_result", async ({ toolName, input, content, isError, structuredContent }, session) => {
    const tool_response = { output: textOf(content), exitCode: structuredContent?.exit_code ?? Number(isError) };
    const { context } = await tell("PostToolUse", session, { tool_name: toolName, tool_input: input, tool_response });
    // What was typed while the agent worked starts no new run, so its context comes here.
    const texts = [...waiting.splice(0), ...(context ? [context] : [])];
    if (texts.length === 0) return undefined;
    return { content: [...content, { type: "text", text: texts.join("\n") }], structuredContent };
  });

  pi.on("session_compact", (_event, session) => tell("PreCompact", session));
  pi.on("agent_end", ({ messages }) => {
    const last = messages.at(-1);
    reply = last?.role === "assistant" ? textOf(last.content) : "";
  });
  pi.on("agent_before_settle", async ({ outcome, entries }, session) => {
    const { reminder } = await tell("Stop", session, { status: outcome, last_assistant_message: reply });
    if (!reminder) return undefined;
    return { entries: [...entries, { type: "custom_message", ...hidden(reminder) }], continue: true };
  });
  pi.on("session_shutdown", (_event, session) => tell("SessionEnd", session));
}
