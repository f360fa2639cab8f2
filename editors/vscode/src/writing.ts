// Notes and rules, written through the executable so that its warnings reach the user.

import * as vscode from "vscode";

import { type Project, type Projects, nameOf } from "./projects";
import { causeOf, inform } from "./words";

const { window } = vscode;

/** Asks for words until `store` takes them, so that a refusal loses none. */
function ask(
  options: { title: string; prompt?: string; placeholder?: string },
  store: (typed: string) => Promise<string>,
) {
  const box = Object.assign(window.createInputBox(), options, { ignoreFocusOut: true });
  return new Promise<void>((resolve) => {
    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidAccept(async () => {
      if (box.busy) return;
      box.busy = true;
      try {
        inform(await store(box.value));
        box.hide();
      } catch (error) {
        box.validationMessage = causeOf(error);
      }
      box.busy = false;
    });
    box.onDidHide(() => resolve(box.dispose()));
    box.show();
  });
}

async function store(projects: Projects, project: Project, text: string, ...flags: string[]): Promise<string> {
  const receipt = await projects.run(project, ["remember", ...flags, "-"], { input: text });
  projects.changed();
  return `${nameOf(project)}: ${receipt}`;
}

/** With the indentation of its first line, though the selection may start after that. */
function selectedText({ document, selections }: vscode.TextEditor): string {
  const texts = selections.map((selection) => {
    const { start, end } = selection;
    const isIndented = !selection.isEmpty && start.character <= document.lineAt(start).firstNonWhitespaceCharacterIndex;
    return document.getText(new vscode.Range(isIndented ? start.with({ character: 0 }) : start, end));
  });
  return texts
    .join("\n")
    .replace(/^\s*\n/, "")
    .trimEnd();
}

/** A note is tied to its file as saved. If the save only brings the file up to what the user saw, it is tied again. */
function retieOnSave(document: vscode.TextDocument, retie: () => Promise<unknown>): void {
  const bare = () => document.getText().replace(/\s+/g, "");
  const seen = bare();
  const listener = vscode.workspace.onDidSaveTextDocument((saved) => {
    if (saved !== document) return;
    listener.dispose();
    if (bare() === seen) retie().catch(() => {});
  });
}

export async function remember(projects: Projects): Promise<void> {
  const editor = window.activeTextEditor;
  const selection = editor ? selectedText(editor) : "";
  const project = await projects.current();
  if (!project) return;
  const document = projects.of(editor?.document.uri) ? editor?.document : undefined;
  const flags = document ? ["--kind", "file", "--file", document.uri.fsPath] : [];
  const title = `What should your agent know in ${nameOf(project)}?`;
  const prompt = selection ? "The selection is kept below your words, or alone if you write none." : undefined;
  return ask({ title, prompt }, async (typed) => {
    // A memory cannot begin with blanks.
    const opening = typed.trim() || (/^\s/.test(selection) ? "This code:" : "");
    const text = `${opening}\n\n${selection}`.trim();
    const receipt = await store(projects, project, text, ...flags);
    const id = /\b[0-9a-z]{12}\b(?=\.)/.exec(receipt)?.[0];
    if (document?.isDirty && id) {
      retieOnSave(document, () => projects.run(project, ["edit", id, "--confirm"]));
    }
    return receipt;
  });
}

export async function addRule(projects: Projects): Promise<void> {
  const project = await projects.current();
  if (!project) return;
  const options = { title: `A rule for ${nameOf(project)}`, placeholder: "Use pnpm, never npm" };
  return ask(options, (text) => store(projects, project, text, "--kind", "rule"));
}
