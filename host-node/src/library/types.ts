// The library's public types. Records have the same fields as the executable's JSON.

export type Kind =
  "rule" | "preference" | "correction" | "lesson" | "decision" | "fact" | "goal" | "file" | "fix" | "episode";

/** One project, or every project. */
export type Scope = "project" | "user";

export type Origin = "user" | "agent" | "observed" | "imported" | "team";

export interface Memory {
  /** Twelve letters and digits, kept through edits. */
  id: string;
  kind: Kind;
  text: string;
  /** When it was said, in RFC 3339. */
  time: string;
  scope: Scope;
  origin: Origin;
  reason?: string;
  /** The files that it is about, relative to the project's root. */
  files?: string[];
  /** The piece of work or conversation that it belongs to. */
  episode?: string;
  /** Its id where it was imported from. */
  source_id?: string;
  /** Reasons to read it with care, in words: it seems outdated, or its file has changed. */
  caveats?: string[];
  /** A file or symbol that it is about has changed or is gone. */
  stale?: boolean;
}

export interface Found extends Memory {
  /** Higher is better. Scores compare only within one answer. */
  score: number;
}

export interface Context {
  /** One delimited block that stored text cannot close or forge. Empty if nothing bears on the prompt. */
  text: string;
  /** The memories in the block. */
  memories: Memory[];
}

export interface Note {
  /** At most 64 KiB of UTF-8. */
  text: string;
  /** By default that of the memory that it replaces, or else a fact. */
  kind?: Kind;
  reason?: string;
  /** Absolute, or relative to the folder that was opened. */
  files?: string[];
  /** The id of a memory that this one retires. */
  replaces?: string;
  /** By default that of the memory that it replaces, or else the project. */
  scope?: Scope;
  /** The user by default. Say `agent` for what a model wrote. */
  origin?: Origin;
}

export interface Query {
  /** Plain words, with no query syntax: at most 1 MiB of UTF-8. */
  text: string;
  /** Ten by default. */
  limit?: number;
  kinds?: Kind[];
  scope?: Scope;
}

export interface Prompt {
  /** At most 1 MiB of UTF-8. */
  text: string;
  /** The ids of memories that the agent has in its context already. They are left out. */
  seen?: string[];
  /** The size of the block at most. By default, as the settings say. */
  max_bytes?: number;
  /** By default, as the settings say. */
  max_memories?: number;
}

export interface Listing {
  /** Only this many, the newest. */
  limit?: number;
  kinds?: Kind[];
  scope?: Scope;
  /** Only those about this file: absolute, or relative to the folder that was opened. */
  file?: string;
}

/** The memory of one project and the user's own. Each call sees what other processes have written. */
export interface Library {
  /** The store's folder. Every change is a new `.jsonl` file in a `log` folder under it. */
  readonly home: string;
  /** The project's root, which a memory's `files` start from. A project in the caller's storage has none. */
  readonly root: string | undefined;
  /** Stores a memory, without its secrets. If a live memory already says the same, that one is returned. */
  remember(note: string | Note): Memory;
  /** Searches the live memories. The best match comes first. */
  recall(query: string | Query): Found[];
  /** What to put before an agent along with a prompt: only memories that clearly bear on it, and often none. */
  context(prompt: string | Prompt): Context;
  /** Retires a memory and returns it. `sayonce restore` brings it back. */
  forget(id: string): Memory;
  /** The live memories, newest first. */
  list(listing?: Listing): Memory[];
}

export interface Entry {
  /** The name alone, without its folder. */
  name: string;
  /** The length in bytes. */
  size: number;
  /** When it last changed, in milliseconds since 1970. */
  modified: number;
  isFolder: boolean;
}

/** An open file. It stays readable after it is removed or replaced. */
export interface StoredFile {
  /** The length in bytes when it was opened. */
  size: number;
  /** Exactly `length` bytes. */
  read(offset: number, length: number): Uint8Array;
  close?(): void;
}

/** Files that the caller keeps. Every method is synchronous, and throws if it fails. Paths are joined with `/`. */
export interface Storage {
  /** The entries of a folder in any order; none if it is missing. */
  list(folder: string): Entry[];
  /** Nothing if the file is missing. */
  open(path: string): StoredFile | undefined;
  /** Creates or replaces a file and its folders, all at once. If `isDurable`, it must then outlive a power cut. */
  publish(path: string, bytes: Uint8Array, isDurable: boolean): void;
  /** Adds to the end of a file, creating it and its folders if needed. */
  append(path: string, bytes: Uint8Array): void;
  /** Removes a file or an empty folder. A missing one is no error. */
  remove(path: string): void;
}

/** The package's `sayonce/engine.wasm`: its bytes, or its path in Node, or its URL in a browser. */
export type Wasm = Uint8Array | ArrayBuffer | string | { href: string };

/** In Node: the project that a folder is in, just as the executable finds it there. */
export interface FolderOptions {
  folder: string;
  /** The store. By default `SAYONCE_HOME`, or else `~/.sayonce`. */
  home?: string;
  /** Needed only in a bundle, which leaves the package's own file behind. */
  wasm?: Wasm;
}

/** Anywhere: a project in the caller's storage. */
export interface StorageOptions {
  storage: Storage;
  /** A key as `sayonce project` shows it, or any other name. */
  project: string;
  /** The store's folder within the storage; `sayonce` by default. */
  home?: string;
  /** Needed in a bundle and outside Node. */
  wasm?: Wasm;
}

export type ErrorCode = "invalid" | "not-found" | "storage" | "newer-format" | "busy" | "damaged-index" | "crashed";

/** Why a call failed. Its message is written for the user. */
export class SayonceError extends Error {
  override readonly name = "SayonceError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}
