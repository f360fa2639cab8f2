// A library over the caller's storage.
//
// Invariant: the engine gets only values of the declared types and only a `Failure` as an error, and the caller never
// gets a view of the engine's memory.

import { type Disk, type DiskFile, Failure } from "../host";
import { utcOffset } from "../zone";
import { checkText, invalid, libraryOf } from "./calls";
import type { Library, Storage, StorageOptions } from "./types";

const METHODS = ["list", "open", "publish", "append", "remove"] as const;

function guarded<T>(work: () => T): T {
  try {
    const result = work();
    if (result instanceof Promise) throw new Failure("the storage returned a promise, but must be synchronous");
    return result;
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(error instanceof Error ? error.message : String(error));
  }
}

function openIn(storage: Storage, path: string, opened: Set<DiskFile>): DiskFile {
  const stored = guarded(() => storage.open(path));
  if (!stored) throw new Failure("it does not exist", true);
  if (!Number.isSafeInteger(stored.size)) throw new Failure("the storage gave a file with no `size`");
  const file: DiskFile = {
    size: stored.size,
    readInto(bytes, offset) {
      const read = guarded(() => stored.read(offset, bytes.length));
      if (read?.length !== bytes.length)
        throw new Failure(`the storage did not give the ${bytes.length} bytes asked for`);
      bytes.set(read);
    },
    close() {
      opened.delete(file);
      try {
        stored.close?.();
      } catch {
        // It was only read, so nothing is lost.
      }
    },
  };
  opened.add(file);
  return file;
}

function diskOf(storage: Storage): Disk {
  const opened = new Set<DiskFile>();
  const entries = (folder: string) => Array.from(guarded(() => storage.list(folder)));
  return {
    list: (folder) =>
      guarded(() =>
        entries(folder).map(({ name, size, modified, isFolder }) => ({
          name: String(name),
          size: Number(size),
          modified: Number(modified),
          isFolder: Boolean(isFolder),
        })),
      ),
    open: (path) => openIn(storage, path, opened),
    publish: (path, bytes, isDurable) => guarded(() => storage.publish(path, bytes.slice(), isDurable)),
    append: (path, bytes) => guarded(() => storage.append(path, bytes.slice())),
    remove: (path) => guarded(() => storage.remove(path)),
    now: () => Date.now(),
    utcOffset,
    random: (bytes) => void crypto.getRandomValues(bytes),
    release: () => opened.forEach((file) => file.close()),
  };
}

export function openInStorage(module: WebAssembly.Module, { storage, project, home }: StorageOptions): Library {
  const missing = METHODS.find((method) => typeof storage?.[method] !== "function");
  if (missing) throw invalid(`\`storage\` has no method \`${missing}\`; it needs ${METHODS.join(", ")}`);
  checkText({ project, ...(home !== undefined && { home }) });
  const disk = diskOf(storage);
  return libraryOf(module, disk, (exports, json) => exports.inStorage(disk, home, project, json));
}
