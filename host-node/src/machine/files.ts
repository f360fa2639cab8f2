// Storage on the real file system, with the same guarantees as `host-native/src/files.rs`.

import fs from "node:fs";
import { dirname } from "node:path";

import { type DiskFile, Failure, type Facts } from "../host";
import { codeOf, failing, orNothing } from "./failure";
import { random } from "./random";

const isWindows = process.platform === "win32";
// Without O_NONBLOCK, opening a named pipe would wait where no time limit can end it.
const { O_APPEND, O_CREAT, O_EXCL, O_NONBLOCK = 0, O_RDONLY, O_WRONLY } = fs.constants;
const IF_PRESENT = { throwIfNoEntry: false } as const;
/** The most that Node reads in one call. */
const MAX_READ_BYTES = 2 ** 31 - 1;

/** The engine writes paths with `/`. */
export function spell(path: string): string {
  return isWindows ? path.replaceAll("\\", "/") : path;
}

function using(descriptor: number, work: (descriptor: number) => void): void {
  try {
    work(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += fs.writeSync(descriptor, bytes, done);
}

/** Makes a change to a folder's entries durable. Windows has no such call, and journals them. */
function flushFolder(folder: string): void {
  try {
    if (!isWindows) using(fs.openSync(folder, O_RDONLY), fs.fsyncSync);
  } catch (error) {
    // Some network and shared file systems cannot.
    if (!["EINVAL", "ENOTSUP", "ENOSYS"].includes(codeOf(error) ?? "")) throw error;
  }
}

/** Every new folder is flushed, since a durable file may be put in it later. */
function createFolders(folder: string, mayClimb = true): void {
  try {
    fs.mkdirSync(folder, 0o700);
  } catch (error) {
    if (codeOf(error) === "ENOENT" && mayClimb && dirname(folder) !== folder) {
      createFolders(dirname(folder));
      return createFolders(folder, false);
    }
    if (codeOf(error) !== "EEXIST") throw error;
  }
  flushFolder(dirname(folder));
}

function create(path: string, flags: number): number {
  const open = () => fs.openSync(path, O_WRONLY | O_CREAT | O_NONBLOCK | flags, 0o600);
  try {
    return open();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    createFolders(dirname(path));
    return open();
  }
}

/** Writes `bytes` beside `path` and renames them over it. `approve` sees the temporary file just before. */
export function publish(path: string, bytes: Uint8Array, isDurable: boolean, approve?: (file: number) => void): void {
  const suffix = Buffer.alloc(8);
  random(suffix);
  const temporary = `${path}.${suffix.toString("hex")}.tmp`;
  try {
    using(create(temporary, O_EXCL), (file) => {
      writeAll(file, bytes);
      if (isDurable) fs.fsyncSync(file);
      approve?.(file);
    });
    fs.renameSync(temporary, path);
  } catch (error) {
    orNothing(() => fs.unlinkSync(temporary));
    throw error;
  }
  if (isDurable) flushFolder(dirname(path));
}

export function append(path: string, bytes: Uint8Array): void {
  using(create(path, O_APPEND), (file) => writeAll(file, bytes));
}

export function rename(from: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true });
  fs.renameSync(from, to);
}

export function remove(path: string): void {
  try {
    if (fs.lstatSync(path).isDirectory()) fs.rmdirSync(path);
    else fs.unlinkSync(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

export function list(folder: string): (Facts & { name: string })[] {
  const describe = (name: string) => {
    // One that has just vanished is still listed, so that its reader notices and starts again.
    const facts = orNothing(() => fs.statSync(`${folder}/${name}`, IF_PRESENT));
    return {
      name,
      size: facts?.size ?? 0,
      modified: Math.floor(facts?.mtimeMs ?? 0),
      isFolder: !!facts?.isDirectory(),
    };
  };
  try {
    return fs.readdirSync(folder).map(describe);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

/** `opened` holds the file until it is closed. */
export function open(path: string, opened: Set<DiskFile>): DiskFile {
  const descriptor = fs.openSync(path, O_RDONLY | O_NONBLOCK);
  const facts = orNothing(() => fs.fstatSync(descriptor));
  const file: DiskFile = {
    size: facts?.size ?? 0,
    readInto: failing((bytes, offset) => {
      for (let done = 0; done < bytes.length;) {
        const read = fs.readSync(descriptor, bytes, done, Math.min(bytes.length - done, MAX_READ_BYTES), offset + done);
        if (read === 0) throw new Failure("unexpected end of file");
        done += read;
      }
    }),
    close: () => void (opened.delete(file) && orNothing(() => fs.closeSync(descriptor))),
  };
  opened.add(file);
  if (facts?.isDirectory() === false) return file;
  file.close();
  throw new Failure(facts ? "is a directory" : "its size cannot be read");
}

/** Where Linux refuses `statx`, Node gives the time of the last change as the birth. `/proc` has no real birth. */
function isBirthFeigned(): boolean {
  return process.platform === "linux" && !!orNothing(() => fs.statSync("/proc").birthtimeMs);
}

/** Project identity rests on `created`, so it comes from integers: a float could round up to the next millisecond. */
export function metadata(path: string): (Facts & { created: number }) | undefined {
  const facts = orNothing(() => fs.statSync(path, { bigint: true, ...IF_PRESENT }));
  if (!facts) return undefined;
  const since1970 = (milliseconds: bigint) => Math.max(0, Number(milliseconds));
  const created = facts.birthtimeNs === facts.ctimeNs && isBirthFeigned() ? 0 : since1970(facts.birthtimeMs);
  return { isFolder: facts.isDirectory(), size: Number(facts.size), modified: since1970(facts.mtimeMs), created };
}

export function realPath(path: string): string | undefined {
  return orNothing(() => spell(fs.realpathSync.native(path)));
}

/** Replaces a file of the user's, through any link and with its permissions. */
export function writeFile(path: string, bytes: Uint8Array): void {
  writeFileIf(path, undefined, bytes);
}

/** Says whether it wrote, which it does not if the file holds anything but `old`. */
export function writeFileIf(path: string, old: Uint8Array | undefined, bytes: Uint8Array): boolean {
  fs.mkdirSync(dirname(path), { recursive: true });
  // Made first if it is new, so that it gets the usual permissions and a dangling link gets its target.
  const isNew = !fs.existsSync(path);
  fs.closeSync(fs.openSync(path, "a"));
  const target = fs.realpathSync.native(path);
  const changed = new Error("the file has changed");
  try {
    const { mode } = fs.statSync(target);
    publish(target, bytes, true, (file) => {
      fs.fchmodSync(file, mode & 0o7777);
      if (old && !(orNothing(() => fs.readFileSync(target)) ?? Buffer.alloc(0)).equals(old)) throw changed;
    });
    return true;
  } catch (error) {
    if (error === changed) return false;
    if (isNew) orNothing(() => fs.unlinkSync(target));
    throw error;
  }
}
