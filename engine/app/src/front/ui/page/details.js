// One memory in full, with all that can be done to it.

import { edit, forget, purge, restore, share, togglePin } from "./actions.js";
import { call, changeTest } from "./api.js";
import { chart } from "./chart.js";
import { diff } from "./diff.js";
import { dialog, fill, h } from "./dom.js";
import { openEditor } from "./editor.js";
import { capital, count, when } from "./format.js";
import { KINDS, TIERS, attempt, button, facets, iconButton, opener } from "./parts.js";
import { advice, evidence, examples, guard, tally } from "./rules.js";

/** @param {string} title @param {Child} content */
const section = (title, content) => content && h("section", "stack tight", h("h3", "label", title), content);

/** @param {Detailed} memory @param {() => void} close */
function actions(memory, close) {
  const action = (/** @type {string} */ label, /** @type {() => unknown} */ run, style = "") =>
    button(label, run, { class: style, "data-key": label });
  const isDone = Boolean(memory.done);
  const changes = [
    action("Edit", () => openEditor("edit", memory), "primary"),
    action(memory.pinned ? "Unpin" : "Pin", () => togglePin(memory)),
    memory.kind === "goal" && action(isDone ? "Reopen" : "Done", () => edit(memory, { done: !isDone }, "Saved.")),
    action("Replace", () => openEditor("replace", memory)),
    memory.scope === "project" && action(memory.shared ? "Share again" : "Share", () => share(memory)),
  ];
  const whileLive = [!memory.turn && changes, action("Forget", () => forget(memory))];
  const first = memory.retired ? action("Restore", () => restore(memory), "primary") : whileLive;
  return h(
    "div",
    "actions",
    first,
    action("Erase…", () => purge(memory, close), "quiet danger"),
  );
}

/** @param {Detailed} memory */
function body(memory) {
  const { draft, corrected_text: corrected, usage, replay } = memory;
  const words = (/** @type {string | false | undefined} */ text) => text && h("p", "words", text);
  const list = (/** @type {Child[] | undefined} */ items) =>
    items &&
    h(
      "ul",
      "",
      items.map((it) => h("li", "", it)),
    );
  const link = (/** @type {string | undefined} */ id) => id && opener(id, h("code", "", id));
  const steps = memory.history.map(({ time, change, content }) =>
    h("li", "", h("p", "facets", h("b", "", capital(change)), when(time)), words(content?.text)),
  );
  if (memory.turn) {
    const turns = (/** @type {BriefTurn[] | undefined} */ near = []) =>
      near.length > 0 && list(near.map(({ id, request, outcome }) => opener(id, request || outcome || id)));
    const commits = memory.turn.commits.map(({ hash = "", subject }) => `${hash} ${subject}`);
    return [
      section("Request", words(memory.task)),
      section("Reply", words(memory.text !== memory.task && memory.text)),
      section("Files", list(memory.files?.map((file) => h("code", "", file)))),
      section("Commits", commits.length > 0 && list(commits)),
      section("Resume", memory.resume && h("code", "", memory.resume)),
      section("Before it", turns(memory.before)),
      section("After it", turns(memory.after)),
    ];
  }
  return [
    section("Your words", memory.quote && h("blockquote", "words", memory.quote)),
    section("Task", words(memory.task)),
    draft && corrected ? diff(draft, corrected) : section("Draft", words(draft !== memory.text && draft)),
    section("Why", words(memory.reason !== memory.text && memory.reason)),
    section("Facts", list(memory.facts)),
    section("Files", list(memory.files?.map((file) => h("code", "", file)))),
    section("Only for", list(memory.paths?.map((path) => h("code", "", path)))),
    section("Edited at the same time to", list(memory.conflicts?.map((other) => other.text))),
    section("Replaces", link(memory.replaces)),
    section("Replaced by", link(memory.retired?.replaced_by)),
    section(
      "Guard",
      replay &&
        !memory.retired && [
          guard(memory, "details"),
          examples(memory),
          h("p", "hint", `It matches ${replay.violated} of ${count(replay.calls, "call")} in recent sessions.`),
        ],
    ),
    section("Use", [
      h("p", "hint", TIERS[memory.tier] ?? KINDS[memory.kind]),
      usage.shown > 0 && [tally(memory), chart(usage.verdicts), advice(memory), evidence(usage)],
    ]),
    section("History", h("ol", "history", steps.reverse())),
  ];
}

/** @param {string} id */
export async function openDetails(id) {
  const [content, hasChanged] = [h("div", "stack"), changeTest()];
  const close = () => {
    removeEventListener("storechange", reload);
    sheet.close();
  };
  const load = async () => {
    const memory = await call("show", { id });
    if (!hasChanged(memory)) return;
    fill(
      content,
      h("div", "bar", h("code", "", id), iconButton("close", "Close", close, "close")),
      h("h2", "words", memory.turn ? "A turn of history" : (memory.title ?? memory.text)),
      memory.title && h("p", "words", memory.text),
      facets({ ...memory, files: [] }),
      actions(memory, close),
      body(memory),
    );
  };
  const reload = () => attempt(load);
  await load();
  const sheet = dialog("sheet", "Memory", content);
  sheet.addEventListener("close", close);
  sheet.onmousedown = (event) => void (event.clientX < sheet.getBoundingClientRect().left && close());
  addEventListener("storechange", reload);
}
