// The machine as the engine sees it.

import { join } from "node:path";

import type { DiskFile, Host } from "../host";
import { utcOffset } from "../zone";
import { failing } from "./failure";
import * as files from "./files";
import { fetch } from "./http";
import * as model from "./model";
import * as processes from "./processes";
import { random } from "./random";
import { query } from "./sqlite";
import { isTerminal, print, readInput, readKey, sleep, writeOutput } from "./streams";

/**
 * `runtime` is the folder of the executable's files. `deadline` is given by a caller that will itself stop the engine
 * at that time.
 */
export function machine(runtime: string, deadline?: number): Host {
  const opened = new Set<DiskFile>();
  return {
    list: failing(files.list),
    open: failing((path) => files.open(path, opened)),
    publish: failing(files.publish),
    append: failing(files.append),
    remove: failing(files.remove),
    now: Date.now,
    utcOffset,
    random,
    release: () => opened.forEach((file) => file.close()),

    platform: () => process.platform,
    runtime: () => [files.spell(process.execPath), files.spell(join(runtime, "sayonce.cjs"))],
    variable: (name) => process.env[name],
    workingFolder: failing(() => files.spell(process.cwd())),
    isTerminal,
    print,
    writeOutput: failing(writeOutput),
    readInput,
    readKey,
    metadata: files.metadata,
    realPath: files.realPath,
    writeFile: failing(files.writeFile),
    writeFileIf: failing(files.writeFileIf),
    run: failing((child, input) => processes.run(child, input, (deadline ?? Infinity) - Date.now())),
    detach: failing(processes.detach),
    fetch: failing((request, body) => fetch(join(runtime, "http-worker.cjs"), request, body)),
    query: failing(query),
    rename: failing(files.rename),
    prepareModel: failing((published, path) => model.prepare(runtime, published, path)),
    verifyModel: failing((path) => model.verify(runtime, path)),
    embed: failing((path, texts, maxTokens) => model.embed(runtime, path, texts, maxTokens)),
    sleep,
    exitAfter: processes.killAfter,
  };
}
