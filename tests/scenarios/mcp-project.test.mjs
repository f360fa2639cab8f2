// Which project the MCP server works for.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join, parse } from "node:path";
import { pathToFileURL } from "node:url";

import { idIn, McpClient } from "../support/mcp.mjs";
import { scenario } from "../support/scenario.mjs";

const LESSON = { lesson: "Warm the cache first" };
const urisOf = (...folders) => folders.map((folder) => pathToFileURL(folder).href);
const textsIn = (box, cwd) => box.memories({ cwd }).map((memory) => memory.text);

function withRoots(box, cwd, roots) {
  return Object.assign(new McpClient(box.start("mcp", { cwd })), { roots }).initialize();
}

scenario("the home folder and the top of the disk never become a project", async (box) => {
  box.git("init", "-q", { cwd: box.home });
  for (const cwd of [box.home, parse(box.home).root]) {
    for (const roots of [undefined, null, [], urisOf(box.home, join(box.home, "missing"))]) {
      const client = await withRoots(box, cwd, roots);
      assert.match(await client.refusal("record_lesson", LESSON), /outside any project.*setup --scope project/);
      const id = idIn(await client.call("add_rule", { rule: "Write in British English", scope: "user" }));
      assert.match(await client.call("recall", { query: "British" }), /outside any project[^]*British English/);
      await client.call("update_memory", { id, pin: true });
    }
  }
  assert.deepEqual(box.files(join(box.store, "projects")), []);
});

scenario("a server without a project takes the client's roots, and follows them", async (box) => {
  const other = box.newProject("my café #2");
  for (const cwd of [box.home, box.bin]) {
    const client = await withRoots(box, cwd, urisOf(box.home, box.project, other));
    await client.call("remember", { text: "The shop sells tea" });
    client.roots = ["vscode-vfs://github/acme/shop", ...urisOf(other)];
    client.send({ method: "notifications/roots/list_changed" });
    await client.call("remember", { text: "The café opens at nine" });
  }
  assert.deepEqual(textsIn(box, box.project), ["The shop sells tea"]);
  assert.deepEqual(textsIn(box, other), ["The café opens at nine"]);
});

scenario("roots that could not be had are asked for again, and closed ones are let go", async (box) => {
  const client = await withRoots(box, box.home, null);
  await client.refusal("record_lesson", LESSON);
  client.roots = urisOf(box.project);
  await client.call("record_lesson", LESSON);
  client.roots = [];
  client.send({ method: "notifications/roots/list_changed" });
  await client.refusal("record_lesson", LESSON);
});

scenario("a server that was started in a repository, or in one of the roots, stays there", async (box) => {
  const [other, plain] = [box.newProject("other"), join(box.home, "notes")];
  fs.mkdirSync(plain);
  for (const cwd of [box.project, plain]) {
    await (await withRoots(box, cwd, urisOf(other, plain))).call("record_lesson", LESSON);
    assert.deepEqual(textsIn(box, cwd), [LESSON.lesson]);
  }
  assert.deepEqual(textsIn(box, other), []);
});

scenario("a root that has gone is not replaced by the next", async (box) => {
  const client = await withRoots(box, box.home, urisOf(box.project, box.newProject("other")));
  await client.call("list_memory", {});
  fs.renameSync(box.project, join(box.home, "moved"));
  assert.match(await client.refusal("record_lesson", LESSON), /shop, is gone/);
});

// Windows neither moves nor removes a folder that a process is in.
if (process.platform !== "win32") {
  scenario("the server follows a project that is moved, and stores nothing for one that is removed", async (box) => {
    const old = box.remember("The shop sells tea");
    const client = await box.mcp();
    const moved = join(box.home, "moved");
    fs.renameSync(box.project, moved);
    box.newProject("shop");
    await client.call("record_lesson", LESSON);
    assert.ok((await client.call("recall", { query: "tea" })).includes(old));
    assert.deepEqual([textsIn(box, moved).length, textsIn(box, box.project)], [2, []]);

    const last = await box.mcp();
    fs.rmSync(box.project, { recursive: true });
    assert.match(await last.refusal("record_lesson", LESSON), /is gone/);
  });
}
