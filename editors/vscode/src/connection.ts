// Which agents get the memory unasked, and connecting the editor's own.

import * as vscode from "vscode";

import type { Projects } from "./projects";
import { inform } from "./words";

const CLIENT = "vscode";

export class Connection implements vscode.Disposable {
  /** Unknown until the executable has answered. */
  #clients: string[] | undefined;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #listener: vscode.Disposable;

  constructor(private readonly projects: Projects) {
    this.#listener = vscode.Disposable.from(
      projects.onDidReopen(() => this.read()),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.read()),
    );
  }

  /** Whether setup has given the editor's agent its hooks, and a server. */
  get hasHooks(): boolean {
    return this.#clients?.includes(CLIENT) ?? false;
  }

  get sentence(): string | undefined {
    if (!this.#clients) return undefined;
    const connected = this.#clients.length > 0 ? `Connected: ${this.#clients.join(", ")}.` : "No agent is connected.";
    const lacking =
      "Copilot can search this memory. Run “sayonce: Connect Copilot” to have rules injected and enforced.";
    return this.hasHooks ? connected : `${connected} ${lacking}`;
  }

  async read(): Promise<void> {
    const [project] = this.projects.all;
    const status = project && (await this.projects.run(project, ["status", "--json"]).catch(() => undefined));
    const before = this.sentence;
    this.#clients = status ? JSON.parse(status).clients : undefined;
    if (this.sentence !== before) this.#changed.fire();
  }

  async connect(): Promise<void> {
    const project = await this.projects.current();
    const detail = "This adds hooks and a server to your settings, and lets the agent use the memory tools unasked.";
    const question = "Connect Copilot to sayonce in every project?";
    if (!project || !(await vscode.window.showInformationMessage(question, { modal: true, detail }, "Connect"))) return;
    // Setup registers the program that runs it, and the desktop editor is Node only with a variable that hooks lack.
    const node = process.versions.electron ? "node" : process.execPath;
    await this.projects.run(project, ["setup", CLIENT, "--allow-tools", "--json"], { node }).catch((error) => {
      throw error.code === "ENOENT"
        ? new Error("hooks need Node.js; install it, or run `sayonce setup vscode`")
        : error;
    });
    await this.read();
    inform("Connected. Start a new chat. Undo: sayonce setup vscode --uninstall");
  }

  dispose(): void {
    this.#listener.dispose();
    this.#changed.dispose();
  }
}
