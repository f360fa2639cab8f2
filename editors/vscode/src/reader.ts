// Shows a memory in full, as a read-only plain-text document.

import type { Memory } from "sayonce";
import * as vscode from "vscode";

import { inFull } from "./words";

const SCHEME = "sayonce";

export class Reader implements vscode.Disposable {
  readonly #texts = new Map<string, string>();
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly #parts = vscode.Disposable.from(
    this.#changed,
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.#texts.delete(uri.toString())),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: this.#changed.event,
      provideTextDocumentContent: (uri) =>
        this.#texts.get(uri.toString()) ?? "Open this memory again from the sidebar.",
    }),
  );

  show(memory: Memory): Promise<void> {
    return this.showText(`${memory.kind} ${memory.id}`, inFull(memory));
  }

  async showText(title: string, text: string, viewColumn?: vscode.ViewColumn): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `${title}.txt` });
    this.#texts.set(uri.toString(), text);
    this.#changed.fire(uri);
    await vscode.window.showTextDocument(uri, { preview: true, viewColumn });
  }

  dispose(): void {
    this.#parts.dispose();
  }
}
