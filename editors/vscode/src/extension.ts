// Wires the parts together. VS Code starts the extension only in a trusted workspace, as its manifest asks.

import * as vscode from "vscode";

import { registerCommands } from "./commands";
import { Connection } from "./connection";
import { registerMcpServer } from "./mcp";
import { Projects } from "./projects";
import { Reader } from "./reader";
import { registerStatusItem } from "./status";
import { registerTree } from "./tree";

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const projects = new Projects(context.asAbsolutePath("dist/runtime"));
  const reader = new Reader();
  const connection = new Connection(projects);
  await projects.reopen();
  context.subscriptions.push(
    projects,
    reader,
    connection,
    ...registerCommands(projects, reader, connection),
    ...registerTree(projects, connection),
    ...registerStatusItem(projects),
    registerMcpServer(projects, connection, context.extension.packageJSON.version),
  );
  // Until now the sidebar was empty only because nothing had been read.
  await vscode.commands.executeCommand("setContext", "sayonce.isReady", true);
}
