// What the engine's module exports; `binding/src` defines it.

import createGlue from "glue:engine";

import type { Disk, Host } from "./host";
import { Instance } from "./instance";

export interface McpService {
  next: "mcp";
  name: string;
  version: string;
  instructions: string | null;
  tools: { name: string; inputSchema: { type: "object" } }[];
  prompts: { name: string }[];
  rootsWaitMs: number;
}

interface PromptMessage {
  role: "user";
  content: { type: "text"; text: string };
}

export interface Frame {
  message: string | null;
  refusal: string | null;
}

export interface UiService {
  next: "ui";
  address: string;
  port: number;
  maxBodyBytes: number;
}

export type Next = { next: "exit"; code: number } | McpService | UiService;

export interface ToolReply {
  text: string;
  isError: boolean;
}

export type Answer = { value: unknown } | { code: string; message: string };

export interface Exports {
  hookTimeLimit(words: string[]): number | undefined;
  noteCrash(host: Host, words: string[], cause: string): void;
  noteTimeout(host: Host, words: string[]): void;
  run(host: Host, words: string[]): Next;
  readFrames(bytes: Uint8Array): Frame[];
  wantsRoots(): boolean;
  takeRoots(uris: string[]): void;
  forgetRoots(): void;
  callTool(name: string, json: string): ToolReply;
  getPrompt(name: string): { result: { messages: PromptMessage[] } } | { error: string };
  uiListening(port: number): void;
  uiCannotListen(cause: string): void;
  uiRespond(head: string, body: Uint8Array): { status: number; headers: [string, string][]; body: string };
  inFolder(host: Host, home: string | undefined, folder: string, json: string): Answer;
  inStorage(disk: Disk, home: string | undefined, project: string, json: string): Answer;
}

export type Engine = Instance<Exports>;

export function engineOf(module: WebAssembly.Module): Engine {
  return new Instance(module, createGlue);
}

/** JSON that Rust can read: half a surrogate pair, as is left by cutting text in JavaScript, becomes U+FFFD. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) => (typeof part === "string" ? part.toWellFormed() : part));
}
