import { execFile } from "node:child_process";

const HOOK = ["sayonce", "hook"];
const TIME_LIMIT_MS = 10_000;

/**
 * What sayonce has to say. Any of it may be missing.
 *
 * @typedef {object} Answer
 * @property {string} [context] For the model.
 * @property {string} [denial] Why the call must not run.
 * @property {string} [reminder] Why the turn should not end yet.
 * @property {string} [notice] For the user.
 */

/**
 * Passes one event to sayonce. It never fails, since a client may take that for a denial.
 *
 * @param {string} event
 * @param {{ session_id: string, cwd: string } & Record<string, unknown>} fields
 * @returns {Promise<Answer>}
 */
export async function send(event, fields) {
  try {
    const [program = "", ...words] = HOOK;
    // Another client's folder would be taken for this session's.
    const env = { ...process.env, CLAUDE_PROJECT_DIR: undefined };
    const output = await new Promise((resolve) => {
      const options = { env, timeout: TIME_LIMIT_MS, windowsHide: true };
      const child = execFile(program, words, options, (_error, text) => resolve(text));
      child.stdin?.on("error", () => {}).end(JSON.stringify({ hook_event_name: event, ...fields }));
    });
    const { hookSpecificOutput: specific, reason, systemMessage } = JSON.parse(output || "{}");
    const [context, denial] = [specific?.additionalContext, specific?.permissionDecisionReason];
    return { context, denial, reminder: reason, notice: systemMessage };
  } catch {
    return {};
  }
}

/** @param {{ type: string, text?: string }[]} parts */
export function textOf(parts) {
  return parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}
