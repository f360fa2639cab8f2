// Memories as the editor's widgets word them.
//
// Invariant: stored text stays text. A pick list would draw `$(name)` as an icon, and a notification would make
// `[words](command:…)` a link that runs a command.

import type { Kind, Memory } from "sayonce";
import * as vscode from "vscode";

const LINE_CHARACTERS = 160;

export const KINDS: Record<Kind, { title: string; icon: string }> = {
  rule: { title: "Rules", icon: "shield" },
  preference: { title: "Preferences", icon: "heart" },
  goal: { title: "Goals", icon: "target" },
  correction: { title: "Corrections", icon: "edit" },
  lesson: { title: "Lessons", icon: "lightbulb" },
  decision: { title: "Decisions", icon: "law" },
  fact: { title: "Facts", icon: "info" },
  file: { title: "Notes on files", icon: "note" },
  fix: { title: "Fixes", icon: "wrench" },
  episode: { title: "Past work", icon: "history" },
};

export function isStale(memory: Memory): boolean {
  return memory.stale ?? false;
}

export function iconOf(memory: Memory): vscode.ThemeIcon {
  if (isStale(memory)) return new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground"));
  return new vscode.ThemeIcon(KINDS[memory.kind].icon);
}

export function oneLine(text: string): string {
  const characters = [...text.replace(/\s*\n\s*/g, " ↵ ").replace(/\s+/g, " ")];
  return characters.slice(0, LINE_CHARACTERS).join("") + (characters.length > LINE_CHARACTERS ? "…" : "");
}

/** What is worth knowing beside the words. */
export function remarks({ scope, files = [], caveats = [] }: Memory): string {
  return oneLine([...(scope === "user" ? ["every project"] : []), ...(caveats.length ? caveats : files)].join(" · "));
}

export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}

export function inFull(memory: Memory): string {
  const { id, kind, time, scope, origin, reason, files, caveats } = memory;
  const fields = { reason, files: files?.join(", "), note: caveats?.join("; "), kind, scope, origin, time, id };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `${name.padEnd(8)}${value}\n` : []));
  return `${memory.text}\n\n${lines.join("")}`;
}

const withoutLinks = (text: string) => text.replaceAll("](", "] (");

export function causeOf(error: unknown): string {
  return withoutLinks(`sayonce: ${error instanceof Error ? error.message : String(error)}`);
}

export function complain(error: unknown): void {
  void vscode.window.showErrorMessage(causeOf(error));
}

export function inform(text: string): void {
  void vscode.window.showInformationMessage(withoutLinks(text.replaceAll("\n", " ")));
}
