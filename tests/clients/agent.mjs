// A real client in a box, after `sayonce setup`.

import { runClient, toldIn } from "./harness.mjs";

const TOOLS = {
  "claude-code": {
    args: ["--allowedTools", "Bash,Read,Write,Edit"],
    shell: (command) => ({ tool: "Bash", input: { command } }),
    memory: (name, input) => ({ tool: `mcp__sayonce__${name}`, input }),
  },
  codex: {
    // These hooks are the test's own; a user approves them in the terminal.
    args: ["--dangerously-bypass-hook-trust"],
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    memory: (name, input) => ({ tool: `mcp__sayonce__${name}`, input }),
  },
  gemini: {
    args: ["--approval-mode", "yolo"],
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    memory: (name, input) => ({ tool: `mcp_sayonce_${name}`, input }),
  },
  copilot: {
    args: ["--allow-tool", "shell", "--allow-tool", "write"],
    shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
    memory: (name, input) => ({ tool: `sayonce-${name}`, input }),
  },
  opencode: {
    shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
    memory: (name, input) => ({ tool: `sayonce_${name}`, input }),
  },
  opencode2: {
    name: "opencode",
    // Otherwise it leaves a server running.
    args: ["--standalone"],
    shell: (command) => ({ tool: "shell", input: { command } }),
    memory: (name, input) => ({ tool: `sayonce_${name}`, input }),
  },
  qwen: {
    args: ["--approval-mode", "default", "--allowed-tools", "run_shell_command,write_file,edit"],
    shell: (command) => ({ tool: "run_shell_command", input: { command, is_background: false } }),
    memory: (name, input) => ({ tool: `mcp__sayonce__${name}`, input }),
  },
  pi: {
    shell: (command) => ({ tool: "bash", input: { command } }),
    memory: (name, input) => ({ tool: `mcp__sayonce__${name}`, input }),
  },
};

export const CLIENTS = Object.keys(TOOLS);

export function connect(box, client) {
  const { name = client, args, shell, memory } = TOOLS[client];
  box.run("setup", name, "--allow-tools");
  const site = { home: box.home, cwd: box.project, path: [box.bin], args };
  /** Runs one session, and returns all that the model was told in each request. */
  const session = async (prompt, ...steps) =>
    (await runClient(client, { ...site, prompt, steps })).requests.map(toldIn);
  return { name, site, session, shell, memory };
}
