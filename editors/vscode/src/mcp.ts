// Offers the bundled executable to the editor's agent, as one MCP server for each workspace folder.

import * as vscode from "vscode";

import type { Connection } from "./connection";
import type { Project, Projects } from "./projects";

export function registerMcpServer(projects: Projects, connection: Connection, version: string): vscode.Disposable {
  const serverFor = (project: Project) => {
    const { command, args, cwd, env } = projects.invocation(project, "mcp");
    const label = projects.all.length === 1 ? "sayonce" : `sayonce (${project.folder.name})`;
    return Object.assign(new vscode.McpStdioServerDefinition(label, command, args, env, version), { cwd });
  };
  const changed = new vscode.EventEmitter<void>();
  const listeners = [projects.onDidReopen, connection.onDidChange].map((event) => event(() => changed.fire()));
  // Editors that are built on VS Code may lack this interface; `sayonce setup` connects their agents.
  const registration = vscode.lm.registerMcpServerDefinitionProvider?.("sayonce", {
    onDidChangeMcpServerDefinitions: changed.event,
    // Setup has registered a server too, and the agent would see every tool twice.
    provideMcpServerDefinitions: () => (connection.hasHooks ? [] : projects.all.map(serverFor)),
  });
  return vscode.Disposable.from(changed, ...listeners, ...(registration ? [registration] : []));
}
