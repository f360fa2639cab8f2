// The standard streams, synchronously. Node's own stream objects are asynchronous and slow to load.

import fs from "node:fs";

import { codeOf, failureOf, orNothing } from "./failure";
import { builtin } from "./lazy";

const [INPUT, OUTPUT, ERRORS] = [0, 1, 2];
const LONGEST_PAUSE_MS = 16;
const ENDING_KEYS = ["", "\x03", "\x04"];

export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Repeats a read or write while a stream that does not block is not ready. */
function whenReady(transfer: () => number): number {
  for (let pause = 0.25; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN" && codeOf(error) !== "EINTR") throw error;
      sleep(pause);
    }
  }
}

export function isTerminal(descriptor: number): boolean {
  return !!orNothing(() => fs.fstatSync(descriptor).isCharacterDevice()) && builtin("tty").isatty(descriptor);
}

/** A closed pipe is no error. */
function write(descriptor: number, bytes: Uint8Array): void {
  // A Windows console shows raw bytes in its own code page.
  if (process.platform === "win32" && isTerminal(descriptor)) {
    return void (descriptor === OUTPUT ? process.stdout : process.stderr).write(Buffer.from(bytes).toString());
  }
  try {
    for (let done = 0; done < bytes.length;) done += whenReady(() => fs.writeSync(descriptor, bytes, done));
  } catch (error) {
    if (codeOf(error) !== "EPIPE" && codeOf(error) !== "EOF") throw error;
  }
}

export function writeOutput(bytes: Uint8Array): void {
  write(OUTPUT, bytes);
}

export function print(descriptor: number, bytes: Uint8Array): void {
  try {
    write(descriptor, bytes);
  } catch (error) {
    if (descriptor === ERRORS) return;
    // An export to a full disk must not look as if it had worked.
    complain(`cannot write the output: ${failureOf(error).message}`);
    process.exit(1);
  }
}

export function complain(message: string): void {
  print(ERRORS, Buffer.from(`error: ${message}\n`));
}

interface PipeBinding {
  Pipe: new (kind: number) => { open(descriptor: number): number };
}

/** Opening `process.stdin` does this, but loads 27 modules. The handle beneath it needs none. */
export function stopInputBlocking(): void {
  if (process.platform === "win32" || isTerminal(INPUT)) return;
  const binding = orNothing(() => (process as unknown as { binding(name: string): PipeBinding }).binding("pipe_wrap"));
  if (orNothing(() => binding && new binding.Pipe(0).open(INPUT)) !== 0) orNothing(() => process.stdin);
}

export function readInput(into: Uint8Array): number {
  return orNothing(() => whenReady(() => fs.readSync(INPUT, into))) ?? 0;
}

export function readKey(): string | undefined {
  if (!isTerminal(INPUT)) return undefined;
  const bytes = Buffer.alloc(4);
  const read = (from: number, to: number) => readInput(bytes.subarray(from, to));
  process.stdin.setRawMode(true);
  // One key at a time, so that keys typed ahead are kept for the next question.
  let length = read(0, 1);
  const first = bytes[0] ?? 0;
  if (first >= 0xc0) length += read(1, Math.clz32(~first << 24));
  // An arrow or function key sends more at once.
  if (first === 0x1b && process.platform !== "win32") orNothing(() => fs.readSync(INPUT, Buffer.alloc(16)));
  process.stdin.setRawMode(false);
  const key = bytes.toString("utf8", 0, length);
  if (ENDING_KEYS.includes(key)) return undefined;
  return key === "\r" || key === "\n" ? "\n" : key < " " ? "\0" : key;
}
