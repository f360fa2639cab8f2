// The commands.

import type { Memory } from "sayonce";
import * as vscode from "vscode";

import type { Connection } from "./connection";
import { pickAmong, pickBySearch } from "./picker";
import { type Projects, nameOf } from "./projects";
import type { Reader } from "./reader";
import { notesOnOpenFile } from "./status";
import type { Row } from "./tree";
import { complain } from "./words";
import { addRule, remember } from "./writing";

const { window } = vscode;

async function why(projects: Projects, reader: Reader): Promise<void> {
  const editor = window.activeTextEditor;
  const project = await projects.around(editor?.document.uri);
  if (!editor || !project) throw new Error("put the cursor on a line of a file in the workspace");
  if (editor.document.isDirty) throw new Error("save the file first, since its lines may have moved");
  const line = editor.selection.active.line + 1;
  const text = await projects.run(project, ["why", "--", `${editor.document.uri.fsPath}:${line}`]);
  await reader.showText(`Why line ${line}`, text, vscode.ViewColumn.Beside);
}

async function forget(projects: Projects, row?: Row): Promise<void> {
  const project = row?.subject?.project ?? (await projects.current());
  const memory =
    project &&
    (row?.subject?.memory ?? (await pickBySearch(project.library, `The memory to forget in ${nameOf(project)}`)));
  if (!memory) return;
  project.library.forget(memory.id);
  projects.changed();
  if (!(await window.showInformationMessage(`Forgot ${memory.kind} ${memory.id}.`, "Undo"))) return;
  await projects.run(project, ["restore", memory.id]);
  projects.changed();
}

export function registerCommands(projects: Projects, reader: Reader, connection: Connection): vscode.Disposable[] {
  const open = async (memory: Memory | undefined) => memory && reader.show(memory);
  const commands: Record<string, (argument: never) => Promise<unknown>> = {
    open,
    remember: () => remember(projects),
    addRule: () => addRule(projects),
    why: () => why(projects, reader),
    connect: () => connection.connect(),
    forget: (row?: Row) => forget(projects, row),
    async search() {
      const project = await projects.current();
      return open(project && (await pickBySearch(project.library, `Search memories in ${nameOf(project)}`)));
    },
    async showNotes() {
      const notes = notesOnOpenFile(projects);
      if (notes.length > 0) return open(await pickAmong(notes, "Notes on this file"));
      void window.showInformationMessage("This file has no notes. Select some text, and run Remember the Selection.");
    },
  };
  return Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`sayonce.${name}`, (argument: never) => run(argument).catch(complain)),
  );
}
