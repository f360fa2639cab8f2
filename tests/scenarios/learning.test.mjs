// What sessions teach without a tool call: episodes, notes on files and fixes.

import assert from "node:assert/strict";

import { scenario } from "../support/scenario.mjs";

const CONVERTER = "export function csvToJson(text: string) {\n  return text.split('\\n');\n}\n";
const ofKind = (box, kind) => box.memories("--kind", kind);

function writeConverter(session) {
  session.prompt("Write a function that converts CSV to JSON");
  session.wrote("src/convert.ts", CONVERTER);
}

scenario("a piece of work grows one episode, which a later session can build on", (box) => {
  const session = box.session();
  writeConverter(session);
  session.ran("ls src");
  session.ran("cd api && pytest");
  session.stop("I added csvToJson, which splits on line breaks. Shall I add tests?");
  session.prompt("now handle quoted fields");
  session.wrote("src/convert.ts", `${CONVERTER}// Quotes.\n`);
  session.ran("git commit -am 'Convert CSV to JSON'");
  session.stop("Quoted fields are handled.");

  const [episode, ...others] = ofKind(box, "episode");
  assert.deepEqual([others, episode.files, episode.origin], [[], ["src/convert.ts"], "observed"]);
  assert.equal(episode.title, "Convert CSV to JSON");
  assert.match(episode.facts.join(" "), /Committed "Convert CSV to JSON"/);
  assert.doesNotMatch(episode.facts.join(" "), /pytest/, "the code has changed since that run");
  assert.doesNotMatch(episode.text, /Shall I/);
  assert.match(
    ofKind(box, "file")
      .map((note) => note.text)
      .join("|"),
    /^[^|]*handle quoted fields[^|]*$/,
  );
  assert.match(
    box.injected("Make last time's CSV-to-JSON function async"),
    /src\/convert\.ts.*csvToJson|csvToJson.*src\/convert\.ts/,
  );
  assert.deepEqual(box.filesHolding("ls src"), []);
  assert.equal(box.git("status", "--porcelain", "--ignored", "-uall"), "?? src/convert.ts\n");
});

scenario("work survives a killed client and an interrupt", (box) => {
  writeConverter(box.session());
  assert.match(box.session().start().context, /converts CSV to JSON.*unfinished/);

  const interrupted = box.session();
  interrupted.prompt("Paginate the orders endpoint with cursors");
  interrupted.wrote("src/orders.ts", "export function pageOrders() {}");
  interrupted.prompt("What time zone does the server use?");
  interrupted.stop("UTC.");
  assert.deepEqual(
    ofKind(box, "episode")
      .flatMap((episode) => episode.files)
      .sort(),
    ["src/convert.ts", "src/orders.ts"],
  );
});

scenario("after compaction a session gets its own thread, not a parallel one's", (box) => {
  const [own, parallel] = [box.session(), box.session()];
  writeConverter(own);
  parallel.prompt("Paginate the orders endpoint with cursors");
  parallel.wrote("src/orders.ts", "export function pageOrders() {}");
  parallel.stop("Orders are paged.");
  const { context } = own.start("compact");
  assert.ok(context.includes("csvToJson") && !context.includes("orders"), context);
});

scenario("an episode does not repeat what the agent recorded", async (box) => {
  const [session, lesson] = [box.session(), "Excel exports begin with a byte order mark"];
  writeConverter(session);
  await (await box.mcp()).call("record_lesson", { lesson });
  session.stop(`The converter is written. ${lesson}.`);
  assert.equal(ofKind(box, "episode")[0].text, "The converter is written.");
});

scenario("sessions that only repeat injected text add nothing", (box) => {
  box.remember("Never commit directly to main", "--kind", "rule");
  box.remember("Always warm the pricing cache before a benchmark", "--kind", "lesson");
  for (let n = 0; n < 50; n++) {
    const session = box.session();
    const { context } = session.start();
    const echoes = [context, context.split("\n").slice(1, -1).join("\n"), `<hook_context>${context}</hook_context>`];
    session.prompt(echoes[n % echoes.length]);
    session.stop(context);
  }
  assert.equal(box.memories().length, 2);
});

const missingModule = (file, line) =>
  `Traceback (most recent call last):\n  File "${file}", line ${line}, in <module>\nModuleNotFoundError: No module named 'yaml'`;

scenario("a cure is injected when its error returns, with other paths and lines", (box) => {
  const session = box.session();
  session.prompt("Run the tests");
  assert.equal(session.failed("pytest", missingModule("/srv/a/app.py", 3)).context, "");
  session.ran("pip install pyyaml");
  session.ran("pytest");
  session.stop();
  assert.match(
    box.session().failed("python tools/load.py", missingModule("/srv/b/load.py", 41)).context,
    /pip install pyyaml/,
  );
  assert.equal(box.session().failed("pytest", "AssertionError: totals differ").context, "");
});

scenario("a test that passes with no change teaches no fix", (box) => {
  const session = box.session();
  session.failed("pytest", "TimeoutError: the socket timed out");
  session.ran("pytest");
  session.stop();
  assert.deepEqual(box.memories(), []);
});

const texts = (box, kind) => ofKind(box, kind).map((memory) => memory.text);

function cureYaml(box, cure) {
  const session = box.session();
  session.failed("pytest", missingModule("a.py", 3));
  session.ran(cure);
  session.ran("pytest");
  session.stop();
}

scenario("a hidden exit code is not taken for a pass", (box) => {
  const session = box.session();
  writeConverter(session);
  session.ran("pytest 2>&1 | tail -5", missingModule("a.py", 3));
  session.ran("pip install pyyaml | tail -1");
  session.ran("pytest 2>&1 | tail -5", "3 passed in 0.2s");
  session.ran("npm test || true", "Tests: 1 failed, 2 passed");
  session.stop();
  assert.equal(ofKind(box, "episode")[0].facts.at(-1), "The last run, `npm test`, failed.");
  session.ran("cargo test | head -1", "Compiling shop");
  session.stop();
  assert.doesNotMatch(ofKind(box, "episode")[0].facts.join(), /last run/);
  assert.match(box.session().ran("pytest; echo done", missingModule("b.py", 9)).context, /pip install pyyaml/);
});

scenario("a cure must bear on the error, and be proved by the run that failed", (box) => {
  const [flaky, narrow, respelled] = [box.session(), box.session(), box.session()];
  flaky.failed("pytest", "ConnectionError: reset by peer");
  flaky.wrote("README.md", "Set the host first");
  flaky.wrote("cart.py", "def total(): pass");
  flaky.ran("pytest");
  narrow.failed("pytest", "KeyError: 'price'");
  narrow.wrote("cart.py", "def total(): return 1");
  narrow.ran("pytest tests/test_other.py");
  respelled.failed("python x.py", "bash: python: command not found");
  respelled.ran("python3 x.py");
  for (const session of [flaky, narrow, respelled]) session.stop();
  assert.match(texts(box, "fix").join("|"), /^[^|]*running it as `python3 x.py`.$/);
});

scenario("a forgotten fix or file note is followed by a different one, and not by itself", (box) => {
  cureYaml(box, "pip install yaml-lint");
  box.run("forget", ofKind(box, "fix")[0].id);
  cureYaml(box, "pip install yaml-lint");
  assert.deepEqual(ofKind(box, "fix"), []);
  cureYaml(box, "pip install pyyaml");
  assert.match(texts(box, "fix").join("|"), /^[^|]*pyyaml[^|]*$/);

  const change = (request) => {
    const session = box.session();
    session.prompt(request);
    session.wrote("src/a.ts", `// ${request}`);
    session.stop();
  };
  change("Sort the rows by date");
  box.run("forget", "--purge", ofKind(box, "file")[0].id);
  ["Page the rows", "Cache the rows"].forEach(change);
  assert.match(texts(box, "file").join("|"), /^[^|]*Cache the rows[^|]*$/);
});

scenario("work goes on in a new episode once the user has pinned the present one", (box) => {
  const session = box.session();
  writeConverter(session);
  session.stop("The converter is written.");
  const [pinned] = ofKind(box, "episode");
  box.run("edit", pinned.id, "--pin");
  for (const what of ["quoted fields", "empty lines"]) {
    session.prompt(`now handle ${what}`);
    session.wrote("src/convert.ts", `${CONVERTER}// ${what}\n`);
    session.stop(`It copes with ${what}.`);
  }
  const [rest, first, ...others] = texts(box, "episode").sort();
  assert.deepEqual([first, others], [pinned.text, []]);
  assert.match(rest, /^It copes with quoted fields.*empty lines\./);
});

scenario("deleted files, folders and output get no note", (box) => {
  const session = box.session();
  session.prompt("Clean up the workspace");
  for (const command of ["rm -rf node_modules dist", "curl localhost/a > out.json", "echo 1 > tmp/a.txt"])
    session.ran(command);
  session.stop();
  assert.deepEqual(box.memories(), []);
  box.write("copy/a.js", "");
  session.ran("git rm src/old.js");
  session.stop();
  assert.deepEqual(texts(box, "episode"), ['Removed src/old.js. The request was "Clean up the workspace".']);
  session.ran("cp -r lib copy");
  session.stop();
  assert.deepEqual(ofKind(box, "file"), []);
});

scenario("a note that tells no more than git is not injected, and a path that never existed is unverified", (box) => {
  const session = box.session();
  writeConverter(session);
  session.stop();
  assert.equal(ofKind(box, "file")[0].tier, "history");
  assert.deepEqual(box.session().read("src/convert.ts").output, {});
  box.remember("The retry logic lives in src/net/retry.py");
  box.remember("The retry page is built on React/Next.js");
  assert.deepEqual(box.run("recall", "retry").match(/unverified: \S+/g), ["unverified: src/net/retry.py"]);
});

scenario("a huge output is bounded before it is stored", (box) => {
  const session = box.session();
  session.failed("make all", `${"compiling one more file\n".repeat(200_000)}error: linker failed`);
  session.wrote("big.txt", "word ".repeat(500_000));
  session.stop("long reply. ".repeat(100_000));
  assert.ok(box.bytesStored() < 30_000, `${box.bytesStored()} bytes`);
});

scenario("capture can be off for a kind, a project or one run", (box) => {
  const kindsLearned = (cwd, env) => {
    const session = box.session({ cwd, env });
    writeConverter(session);
    session.stop();
    session.prompt("No, use a streaming parser instead");
    session.stop();
    return box
      .memories({ cwd })
      .map((memory) => memory.kind)
      .sort();
  };
  assert.deepEqual(kindsLearned(box.project, { SAYONCE_CAPTURE: "off" }), []);
  box.run("config", "set", "capture.enabled", "false", "--project");
  assert.deepEqual([kindsLearned(box.project), box.filesHolding("CSV")], [[], []]);
  assert.deepEqual(kindsLearned(box.newProject("second")), ["correction", "episode", "file"]);
  box.run("config", "set", "capture.episodes", "off");
  assert.deepEqual(kindsLearned(box.newProject("third")), ["correction", "file"]);
});

scenario("cleanup previews, retires restorably, and spares what the user wrote or pinned", (box) => {
  const session = box.session();
  session.prompt("Split the helpers into modules");
  for (const name of ["gone", "pinned"]) session.wrote(`src/${name}.ts`, `export function ${name}Helper() {}`);
  session.stop();
  const noteOn = (name) => box.memories("--kind", "file", "--file", `src/${name}.ts`)[0].id;
  const stale = noteOn("gone");
  box.run("edit", noteOn("pinned"), "--pin");
  box.remember("goneHelper is slow", "--file", "src/gone.ts");
  box.git("clean", "-fdq");
  box.load([1, 2].map((id) => ({ id, text: "Releases are cut on Tuesdays" })));

  const before = box.memories().length;
  const preview = box.json("cleanup");
  assert.deepEqual(preview.memories.map((memory) => memory.text.slice(0, 11)).sort(), ["Releases ar", "src/gone.ts"]);
  assert.equal(box.memories().length, before);
  box.run("cleanup", "--yes");
  assert.equal(box.memories().length, before - 2);
  assert.equal(box.json("restore", stale).id, stale);
});

scenario("an episode is titled by what was done, and repeats no claim that no run showed", (box) => {
  const titleAfter = (request, reply) => {
    const session = box.session();
    session.prompt(request);
    session.wrote(`src/${session.id}.ts`, "export {};");
    session.stop(reply);
    const [{ title, text }] = ofKind(box, "episode");
    assert.doesNotMatch(text, /tests pass|summary/);
    return title;
  };
  const plan = "Carry out the plan below:\n\n# Plan: Retry failed uploads\n\n## Steps\nNever retry a 400.";
  assert.equal(titleAfter(plan, "All tests pass. Here is a summary:"), "Retry failed uploads");
  assert.equal(
    titleAfter("yes, do that", "Done. I moved the rate limiter into the gateway."),
    "Moved the rate limiter into the gateway",
  );
  assert.deepEqual(box.json("review").memories, []);
});

scenario("a fix leaves out what was undone, and takes no reason from the sign-off", (box) => {
  const session = box.session();
  const edit = (path, old_string, new_string) =>
    session.fire("PostToolUse", {
      tool_name: "Edit",
      tool_input: { file_path: box.write(path, new_string), old_string, new_string },
    });
  session.failed("pytest", missingModule("a.py", 3));
  edit("setup.cfg", "strict = true", "strict = false");
  edit("setup.cfg", "strict = false", "strict = true");
  edit("conftest.py", "pass", "import site");
  for (const command of ["git restore conftest.py", "pip install yamllint", "pip uninstall yamllint"])
    session.ran(command);
  session.ran("pip install pyyaml");
  session.ran("pytest");
  session.stop("The yaml module is there now. Happy to help with anything else!");
  const [{ text, reason }] = ofKind(box, "fix");
  assert.deepEqual([text.split("It passed after ")[1], reason], ["running `pip install pyyaml`.", undefined]);
});

scenario("where work stopped is this worktree's and this branch's", (box) => {
  const work = (cwd, request) => {
    const session = box.session({ cwd });
    session.prompt(request);
    session.wrote("a.ts", `// ${request}`);
    session.stop();
  };
  const stopped = (cwd) => box.session({ cwd }).start().context;
  const side = `${box.project}-side`;
  box.git("worktree", "add", "-q", "-b", "side", side);
  work(box.project, "Add a discount code field");
  work(side, "Add a wish list page");
  assert.match(stopped(box.project), /^(?![^]*wish list)[^]*discount code/);
  assert.match(stopped(side), /^(?![^]*discount code)[^]*wish list/);
  box.git("checkout", "-q", "-b", "fresh");
  assert.equal(stopped(box.project), "");
});
