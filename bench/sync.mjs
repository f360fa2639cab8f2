// Times a native sync of that many memories that has nothing to do, and measures what one more adds to the remote.
//
//   node bench/sync.mjs 100000

import fs from "node:fs";
import { join } from "node:path";

import { native } from "../tests/support/hosts.mjs";
import { inBox } from "../tests/support/scenario.mjs";
import { compare, milliseconds } from "./timing.mjs";
import { times, words } from "./words.mjs";

await inBox(native, (box) => {
  const remote = join(box.home, "remote.git");
  const remoteBytes = () => box.files(join(remote, "objects")).reduce((sum, file) => sum + fs.statSync(file).size, 0);
  box.git("init", "--bare", remote);
  box.load(times(Number(process.argv[2]), (_, id) => ({ id, text: words(24) })));
  box.run("sync", remote);
  box.run("sync");
  compare(
    { "git ls-remote": () => box.git("ls-remote", remote), "idle sync": () => box.run("sync") },
    times(30, String),
  );

  const before = remoteBytes();
  box.remember(words(24));
  const taken = milliseconds(() => box.run("sync"));
  console.log(`one new memory: ${remoteBytes() - before} bytes, ${(taken / 1000).toFixed(1)} s`);
});
