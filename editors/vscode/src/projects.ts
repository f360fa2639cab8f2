// The memory of each workspace folder, and word of when it changes.

import { execFile } from "node:child_process";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";

import { type Library, open } from "sayonce";
import * as vscode from "vscode";

import { complain } from "./words";

/** An agent's turn writes several files at once. */
const SETTLE_MS = 200;
const POLL_MS = 1000;

/** Changes whenever a log does. The editor's watchers miss folders outside the workspace, and ones that are new. */
async function stateOf(home: string): Promise<string> {
  const keys = await fs.promises.readdir(join(home, "projects")).catch(() => []);
  const logs = ["user", ...keys.map((key) => `projects/${key}`)].map((shelf) => join(home, shelf, "log"));
  const times = await Promise.all(
    logs.map((log) =>
      fs.promises.stat(log).then(
        (it) => it.mtimeMs,
        () => 0,
      ),
    ),
  );
  return times.join();
}

export interface Project {
  folder: vscode.WorkspaceFolder;
  library: Library;
  /** The repository, which may lie around the folder or inside it. */
  root: string;
}

export const nameOf = ({ root }: Project) => basename(root);

export class Projects implements vscode.Disposable {
  all: Project[] = [];

  readonly #changed = new vscode.EventEmitter<void>();
  readonly #reopened = new vscode.EventEmitter<void>();
  /** A memory, or a file that one may be about, has changed. */
  readonly onDidChange = this.#changed.event;
  /** The folders or the store are others now. */
  readonly onDidReopen = this.#reopened.event;

  readonly #listeners: vscode.Disposable[];
  #poller: NodeJS.Timeout | undefined;
  /** The active editor may be one of ours, or none while a list has the focus. */
  #lastFile = vscode.window.activeTextEditor?.document.uri;
  #timer: NodeJS.Timeout | undefined;
  #openings = 0;

  /** `runtime` is the folder of the bundled executable and its WebAssembly module. */
  constructor(private readonly runtime: string) {
    const { window, workspace } = vscode;
    this.#listeners = [
      workspace.onDidChangeWorkspaceFolders(() => this.reopen()),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("sayonce.home") && this.reopen()),
      workspace.onDidSaveTextDocument(() => this.changed()),
      // An open file that changes without becoming dirty was rewritten on disk.
      workspace.onDidChangeTextDocument(
        ({ document: it }) => it.uri.scheme === "file" && !it.isDirty && this.changed(),
      ),
      window.onDidChangeActiveTextEditor((editor) => {
        if (editor?.document.uri.scheme === "file") this.#lastFile = editor.document.uri;
      }),
      window.onDidChangeWindowState(({ focused }) => focused && this.changed()),
    ];
  }

  async reopen(): Promise<void> {
    const opening = ++this.#openings;
    const home = vscode.workspace.getConfiguration("sayonce").get<string>("home")?.trim() || undefined;
    const opened: Project[] = [];
    for (const folder of vscode.workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === "file") ?? []) {
      await open({ folder: folder.uri.fsPath, home, wasm: this.#wasm }).then(
        (library) => opened.push({ folder, library, root: library.root ?? folder.uri.fsPath }),
        complain,
      );
    }
    if (opening !== this.#openings) return;
    this.all = opened;
    this.#watch(opened[0]?.library.home);
    this.#reopened.fire();
    this.changed();
  }

  #watch(home: string | undefined): void {
    clearInterval(this.#poller);
    if (home === undefined) return;
    let last: string | undefined;
    this.#poller = setInterval(async () => {
      const state = await stateOf(home);
      if (state !== last) this.changed();
      last = state;
    }, POLL_MS);
  }

  changed(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#changed.fire();
    }, SETTLE_MS);
  }

  of(uri: vscode.Uri | undefined): Project | undefined {
    const folder = uri?.scheme === "file" ? vscode.workspace.getWorkspaceFolder(uri) : undefined;
    return this.all.find((project) => project.folder.uri.toString() === folder?.uri.toString());
  }

  /** The project that a file in the workspace belongs to, which may be a repository inside a workspace folder. */
  async around(uri: vscode.Uri | undefined): Promise<Project | undefined> {
    const outer = this.of(uri);
    if (!uri || !outer || !fs.existsSync(dirname(uri.fsPath))) return outer;
    const library = await open({ folder: dirname(uri.fsPath), home: outer.library.home, wasm: this.#wasm });
    const { root = outer.root } = library;
    const isInner = root.startsWith(`${outer.root}/`) && fs.existsSync(join(root, ".git"));
    return isInner ? { folder: outer.folder, library, root } : outer;
  }

  /** The open file's project, or the only one, or the one that the user picks. */
  async current(): Promise<Project | undefined> {
    if (this.all.length === 0) throw new Error("memory belongs to a project; open a folder first");
    const isOpen = vscode.workspace.textDocuments.some(({ uri }) => uri.toString() === this.#lastFile?.toString());
    const plain = (isOpen && (await this.around(this.#lastFile))) || (this.all.length === 1 && this.all[0]);
    return plain || this.of((await vscode.window.showWorkspaceFolderPick())?.uri);
  }

  get #wasm(): string {
    return join(this.runtime, "engine.wasm");
  }

  /** How to run the bundled executable for `project`, with the editor's own Node. */
  invocation({ library, root }: Project, ...words: string[]) {
    const args = [join(this.runtime, "sayonce.cjs"), "--home", library.home, ...words];
    return { command: process.execPath, args, cwd: vscode.Uri.file(root), env: { ELECTRON_RUN_AS_NODE: "1" } };
  }

  /** What the executable prints. It fails with the executable's own message. */
  run(project: Project, words: string[], { input = "", node = process.execPath } = {}): Promise<string> {
    const { args, cwd, env } = this.invocation(project, ...words);
    return new Promise((resolve, reject) => {
      const child = execFile(
        node,
        args,
        { cwd: cwd.fsPath, env: { ...process.env, ...env } },
        (error, output, errors) => {
          if (error) reject(errors.trim() ? new Error(errors.trim().replace(/^error: /, "")) : error);
          else resolve(output.trimEnd());
        },
      );
      child.stdin?.on("error", () => {}).end(input);
    });
  }

  dispose(): void {
    clearTimeout(this.#timer);
    clearInterval(this.#poller);
    for (const each of [...this.#listeners, this.#changed, this.#reopened]) each.dispose();
  }
}
