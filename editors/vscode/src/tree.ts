// The sidebar: folders if there are several, then kinds, then memories, newest first.

import type { Kind, Memory } from "sayonce";
import * as vscode from "vscode";

import type { Connection } from "./connection";
import type { Project, Projects } from "./projects";
import { KINDS, causeOf, iconOf, inFull, oneLine, remarks } from "./words";

const PAGE = 50;
const OPEN_AT_FIRST: Kind[] = ["rule", "preference", "goal", "file"];
const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

export interface Row extends vscode.TreeItem {
  children?: () => Row[];
  subject?: { project: Project; memory: Memory };
}

export function registerTree(projects: Projects, connection: Connection): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<void>();
  /** By the id of a kind's row, where the user has asked for more. */
  const limits = new Map<string, number>();

  const memoryRows = (project: Project, kind: Kind, parent: string): Row[] => {
    const limit = limits.get(parent) ?? PAGE;
    const memories = project.library.list({ kinds: [kind], limit: limit + 1 });
    const rows = memories.slice(0, limit).map<Row>((memory) => ({
      id: `${parent}/${memory.id}`,
      label: oneLine(memory.text),
      description: remarks(memory),
      tooltip: inFull(memory),
      iconPath: iconOf(memory),
      contextValue: "memory",
      command: { command: "sayonce.open", title: "Open", arguments: [memory] },
      subject: { project, memory },
    }));
    const command = { command: "sayonce.showMore", title: "Show more", arguments: [parent] };
    return memories.length > limit ? [...rows, { label: "Show more…", command }] : rows;
  };

  const kindRows = (project: Project): Row[] =>
    (Object.keys(KINDS) as Kind[])
      .filter((kind) => project.library.list({ kinds: [kind], limit: 1 }).length > 0)
      .map((kind) => {
        const id = `${project.folder.uri}/${kind}`;
        const collapsibleState = OPEN_AT_FIRST.includes(kind) ? Expanded : Collapsed;
        return { id, label: KINDS[kind].title, collapsibleState, children: () => memoryRows(project, kind, id) };
      });

  const topRows = (): Row[] =>
    projects.all.length === 1
      ? projects.all.flatMap(kindRows)
      : projects.all.map((it) => ({ label: it.folder.name, collapsibleState: Expanded, children: () => kindRows(it) }));

  const provider: vscode.TreeDataProvider<Row> = {
    onDidChangeTreeData: changed.event,
    getTreeItem: (row) => row,
    getChildren(row) {
      try {
        return (row?.children ?? topRows)();
      } catch (error) {
        return [{ label: causeOf(error), iconPath: new vscode.ThemeIcon("error") }];
      }
    },
  };
  // A message would hide the welcome of an empty list, so it has a view of its own.
  const agents: vscode.TreeDataProvider<vscode.TreeItem> = { getTreeItem: (item) => item, getChildren: () => [] };
  const agentsView = vscode.window.createTreeView("sayonce.agents", { treeDataProvider: agents });
  const tell = () => (agentsView.message = connection.sentence);
  tell();
  return [
    changed,
    agentsView,
    connection.onDidChange(tell),
    vscode.window.registerTreeDataProvider("sayonce.memories", provider),
    projects.onDidChange(() => changed.fire()),
    vscode.commands.registerCommand("sayonce.showMore", (id: string) => {
      limits.set(id, (limits.get(id) ?? PAGE) + PAGE);
      changed.fire();
    }),
  ];
}
