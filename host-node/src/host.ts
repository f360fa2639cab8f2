// What the engine is given. `engine/app/src/system/host.rs` says what each method must do, and `binding/src/host.rs` calls it.
//
// Invariant: bytes that come from the engine are a view of its memory, so they are used at once or copied.

/** What a method throws, if it may fail. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly isMissing = false,
  ) {
    super(message);
  }
}

export interface Facts {
  size: number;
  modified: number;
  isFolder: boolean;
}

export interface DiskFile {
  size: number;
  readInto(bytes: Uint8Array, offset: number): void;
  close(): void;
}

export interface Disk {
  list(folder: string): (Facts & { name: string })[];
  open(path: string): DiskFile;
  publish(path: string, bytes: Uint8Array, isDurable: boolean): void;
  append(path: string, bytes: Uint8Array): void;
  remove(path: string): void;
  now(): number;
  utcOffset(time: number): number;
  random(bytes: Uint8Array): void;
  /** Closes the files that a crashed instance left open. */
  release(): void;
}

export interface Process {
  command: string[];
  folder: string | null;
  environment: [string, string | null][];
  timeout_ms: number;
  is_group: boolean;
}

export interface Finished {
  code: number | undefined;
  output: Uint8Array;
  errors: Uint8Array;
}

export interface HttpRequest {
  method: string;
  url: string;
  headers: [string, string][];
  timeout_ms: number;
  max_bytes: number;
}

export interface HttpResponse {
  status: number;
  headers: [string, string][];
  body: Uint8Array;
}

export interface ModelFiles {
  config: string;
  tokenizer: string;
  pooling: string | null;
  sentence_config: string | null;
  modules: string | null;
  weights: string;
}

export interface Host extends Disk {
  platform(): string;
  runtime(): [node: string, script: string];
  variable(name: string): string | undefined;
  workingFolder(): string;
  isTerminal(descriptor: number): boolean;
  print(descriptor: number, bytes: Uint8Array): void;
  writeOutput(bytes: Uint8Array): void;
  readInput(into: Uint8Array): number;
  readKey(): string | undefined;
  metadata(path: string): (Facts & { created: number }) | undefined;
  realPath(path: string): string | undefined;
  writeFile(path: string, bytes: Uint8Array): void;
  writeFileIf(path: string, old: Uint8Array, bytes: Uint8Array): boolean;
  run(process: Process, input: Uint8Array): Finished;
  detach(process: Process): void;
  fetch(request: HttpRequest, body: Uint8Array): HttpResponse;
  /** The rows, as JSON. */
  query(database: string, sql: string): string;
  rename(from: string, to: string): void;
  prepareModel(files: ModelFiles, path: string): void;
  verifyModel(path: string): string;
  /** The vectors, one after another. */
  embed(path: string, texts: string[], maxTokens: number): Float32Array;
  sleep(milliseconds: number): void;
  exitAfter(milliseconds: number): void;
}
