// How to start each client against a scripted model, and how that model speaks.
//
// A step of a script is `{ text }`, or `{ tool, input }` with the client's own name for the tool. Its `tokens`
// is how full the model says that its context is.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const events = (list) => list.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

const claudeCode = {
  isModelCall: (path) => path.split("?")[0] === "/v1/messages",
  environment: ({ url }) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "dummy-key-for-mock-0000000000",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  }),
  arguments: ({ prompt }) => ["-p", prompt, "--permission-mode", "manual", "--output-format", "json"],
  reply(step, id, request) {
    const [block, delta, stop_reason] = step.tool
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: step.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(step.input) },
          "tool_use",
        ]
      : [{ type: "text", text: "" }, { type: "text_delta", text: step.text }, "end_turn"];
    const usage = { input_tokens: 100, output_tokens: 1 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: request.model, content: [], usage };
    return events([
      { type: "message_start", message: { ...message, stop_reason: null, stop_sequence: null } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 10 } },
      { type: "message_stop" },
    ]);
  },
};

const codex = {
  isModelCall: (path) => path === "/v1/responses",
  environment: () => ({ MOCK_API_KEY: "dummy" }),
  // Flags rather than a file, so that `config.toml` stays as setup wrote it.
  arguments: ({ prompt, url }) => [
    "exec",
    ...[
      'model="gpt-5.5"',
      'model_provider="mock"',
      `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_API_KEY",wire_api="responses"}`,
      "check_for_update_on_startup=false",
      "analytics.enabled=false",
      "feedback.enabled=false",
    ].flatMap((setting) => ["-c", setting]),
    ...["-s", "workspace-write", prompt],
  ],
  reply(step, id) {
    const [, namespace, name] = /^(?:(mcp__\w+)__)?(.*)$/.exec(step.tool ?? "");
    const item = step.tool
      ? { type: "function_call", call_id: `call_${id}`, namespace, name, arguments: JSON.stringify(step.input) }
      : { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text: step.text }] };
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    return events([
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage } },
    ]);
  },
};

const gemini = {
  isModelCall: (path) => /:(streamG|g)enerateContent/.test(path),
  environment({ url, home }) {
    // No flag chooses how to sign in, so this goes beside whatever setup wrote.
    const file = join(home, ".gemini", "settings.json");
    const settings = {
      ...(existsSync(file) && JSON.parse(readFileSync(file, "utf8"))),
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    };
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify(settings, null, 2));
    return { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" };
  },
  arguments: ({ prompt }) => ["-m", "gemini-2.5-pro", "-p", prompt],
  reply(step) {
    const part = step.tool ? { functionCall: { name: step.tool, args: step.input } } : { text: step.text };
    const candidates = [{ content: { role: "model", parts: [part] }, finishReason: "STOP", index: 0 }];
    const usageMetadata = { promptTokenCount: step.tokens ?? 100, candidatesTokenCount: 10, totalTokenCount: 110 };
    return `data: ${JSON.stringify({ candidates, usageMetadata })}\n\n`;
  },
};

/** OpenAI's chat completions, which the other clients speak. */
const chat = {
  isModelCall: (path) => path.endsWith("/chat/completions"),
  isSummary: ({ messages }) =>
    messages.at(-1).role !== "tool" &&
    /MUST summarize|state_snapshot|<summary>|<overview>/.test(JSON.stringify(messages.at(-1))),
  reply(step, id) {
    const call = { name: step.tool, arguments: JSON.stringify(step.input) };
    const delta = step.tool
      ? { role: "assistant", tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: call }] }
      : { role: "assistant", content: step.text };
    const usage = { prompt_tokens: step.tokens ?? 100, completion_tokens: 10, total_tokens: (step.tokens ?? 100) + 10 };
    const chunks = [
      { choices: [{ index: 0, delta, finish_reason: null }] },
      { choices: [{ index: 0, delta: {}, finish_reason: step.tool ? "tool_calls" : "stop" }], usage },
    ].map((chunk) => JSON.stringify({ id, object: "chat.completion.chunk", created: 1, model: "mock", ...chunk }));
    return [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
  },
};

const copilot = {
  ...chat,
  environment: ({ url }) => ({
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: "mock",
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
  }),
  arguments: ({ prompt }) => ["-p", prompt],
};

const opencode = {
  ...chat,
  // Version 2 goes on from a message that quotes the summary.
  isSummary: (call) =>
    chat.isSummary(call) && !JSON.stringify(call.messages.at(-1)).includes("<conversation-checkpoint>"),
  environment({ url }) {
    const options = { baseURL: `${url}/v1`, apiKey: "dummy" };
    const mock = {
      npm: "@ai-sdk/openai-compatible",
      options,
      models: { mock: { tool_call: true, limit: { context: 200_000, output: 8000 } } },
    };
    return {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { mock }, autoupdate: false, share: "disabled" }),
      OPENCODE_DISABLE_MODELS_FETCH: "true",
      OPENCODE_DISABLE_AUTOUPDATE: "true",
      // It installs a package for plugins, and would otherwise retry for minutes.
      npm_config_offline: "true",
    };
  },
  arguments: ({ prompt }) => ["run", "-m", "mock/mock", prompt],
};

const qwen = {
  ...chat,
  environment: () => ({ QWEN_USAGE_STATISTICS_ENABLED: "false" }),
  arguments: ({ prompt, url }) => [
    ...["--auth-type", "openai", "--model", "mock", "--openai-api-key", "dummy", "--openai-base-url", `${url}/v1`],
    ...["-p", prompt],
  ],
};

const pi = {
  ...chat,
  environment({ url, home }) {
    const mock = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "dummy", models: [{ id: "mock" }] };
    mkdirSync(join(home, ".pi/agent"), { recursive: true });
    writeFileSync(join(home, ".pi/agent/models.json"), JSON.stringify({ providers: { mock } }));
    return { PI_OFFLINE: "1" };
  },
  arguments: ({ prompt }) => ["--provider", "mock", "--model", "mock", "-p", prompt],
};

export const MODELS = { "claude-code": claudeCode, codex, gemini, copilot, opencode, opencode2: opencode, qwen, pi };
