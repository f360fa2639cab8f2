// Pieces that several views share.

import { diff } from "./diff.js";
import { byId, fill, h, icon } from "./dom.js";
import { capital, count, date, highlight, message, when } from "./format.js";

const TOAST_MS = 8000;
const MS_PER_LETTER = 100;
/** Longer drafts are compared in the details. */
const INLINE_DIFF_CHARS = 600;
const ORIGINS = { user: "", agent: "by the agent", observed: "learned", imported: "imported", team: "from the team" };

/** When each kind reaches the agent.
 * @type {Record<Kind, string>} */
export const KINDS = {
  rule: "Given when a session starts, or else on its occasion. Enforced if it has a check.",
  preference: "Given when a session starts, or else on its occasion.",
  correction: "Given with a similar task, and when a session starts if there is room.",
  lesson: "Given with a related prompt, and when a session starts if there is room.",
  decision: "Given with a related prompt.",
  fact: "Given with a related prompt.",
  goal: "Given when a session starts, until it is done.",
  file: "Given when the agent opens one of its files.",
  fix: "Given when the error returns.",
  episode: "Found by search. The latest may tell a new session where work stopped.",
};

/** @type {Partial<Record<Tier, string>>} */
export const TIERS = {
  candidate: "Candidate: found by search, and not injected until it is confirmed or said again.",
  history: "History: found by search, and injected at most as a pointer.",
};

/** @param {unknown} error */
export const cause = (error) => message(capital(error instanceof Error ? error.message : String(error)));

/** Runs `action`, and reports its failure.
 * @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(cause(error));
  }
}

/** @param {Child} words @param {() => unknown} [undo] */
export function toast(words, undo) {
  const element = h("div", "toast");
  const dismiss = () => element.remove();
  const undoing = undo && button("Undo", () => Promise.resolve(undo()).then(dismiss));
  fill(element, h("p", "", words), undoing, iconButton("close", "Dismiss", dismiss));
  fill(byId("toasts"), element);
  const time = TOAST_MS + MS_PER_LETTER * element.textContent.length;
  setTimeout(() => element.matches(":hover, :focus-within") || element.remove(), time);
}

/** A press is ignored while the one before is at work. So is the second of a double click, which may land on the
 * entry that has moved up.
 * @param {Child} label @param {() => unknown} action @param {Record<string, string | undefined>} [attributes] */
export function button(label, action, attributes) {
  const element = h("button", { type: "button", ...attributes, class: `button ${attributes?.class ?? ""}` }, label);
  element.onclick = async (event) => {
    if (element.ariaBusy || event.detail > 1) return;
    element.ariaBusy = "true";
    await attempt(action);
    element.ariaBusy = null;
  };
  return element;
}

/** @param {import("./dom.js").Icon} name @param {string} label @param {() => unknown} action @param {string} [key] */
export const iconButton = (name, label, action, key) =>
  button(icon(name), action, { class: "icon", "aria-label": label, title: label, "data-key": key });

/** @param {string} label @param {Child} control @param {Child} [hint] */
export const field = (label, control, hint) =>
  h("div", "field", h("label", "", h("span", "label", label), control), hint && h("p", "hint", hint));

/** @param {Record<string, string>} labels by value @param {string} [chosen] */
export const options = (labels, chosen) =>
  Object.entries(labels).map(([value, label]) => new Option(label, value, false, value === chosen));

/** Buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label @param {Record<Value, Child>} labels @param {string} chosen
 * @param {(value: Value) => unknown} choose */
export function switcher(label, labels, chosen, choose, key = label) {
  const choice = (/** @type {Value} */ value) =>
    button(labels[value], () => choose(value), {
      "aria-pressed": String(value === chosen),
      "data-key": `${key}:${value}`,
    });
  const values = /** @type {Value[]} */ (Object.keys(labels));
  return h("div", { class: "switcher", role: "group", "aria-label": label }, values.map(choice));
}

/** @param {string} title @param {string} lead @param {Child} [action] */
export const heading = (title, lead, action) => h("div", "heading", h("h1", "", title), h("p", "", lead), action);

/** @param {import("./dom.js").Icon} name @param {string} title @param {string} lesson @param {Child} [more] */
export const empty = (name, title, lesson, more) =>
  h("div", "empty", icon(name), h("h2", "", title), h("p", "", message(lesson)), more);

/** @param {Child} words @param {"" | "good" | "warn" | "bad"} tone */
export const badge = (words, tone = "") => h("span", `badge ${tone}`, words);

/** @param {Kind} kind */
export const kindTag = (kind) => h("span", `kind ${kind}`, capital(kind));

/** Opens the memory's details.
 * @param {string} id @param {Child} words */
export function opener(id, words) {
  const onclick = () => dispatchEvent(new CustomEvent("openmemory", { detail: id }));
  return h("button", { class: "opener", type: "button", "data-key": id, onclick }, h("span", "words", words));
}

/** @param {string} until */
function expiry(until) {
  const day = date(until, { dateStyle: "medium" });
  return Date.parse(until) < Date.now() ? badge(`Expired ${day}`, "warn") : badge(`Until ${day}`);
}

/** @param {Memory} memory */
export function facets(memory) {
  const { retired, turn, files = [] } = memory;
  const source = turn ? `${turn.client} session ${turn.session.slice(0, 8)}` : ORIGINS[memory.origin];
  return h(
    "p",
    "facets",
    memory.turn ? h("span", "kind episode", "Turn") : kindTag(memory.kind),
    when(memory.time),
    [source, memory.scope === "user" && "every project"].map((it) => it && h("span", "", it)),
    files.slice(0, 2).map((file) => h("code", "", file)),
    files.length > 2 && h("span", "", `+${files.length - 2}`),
    !turn && memory.tier !== "advice" && badge(capital(memory.tier)),
    memory.repeats && h("span", "", `said ${count(memory.repeats + 1, "time")}`),
    memory.until && expiry(memory.until),
    memory.pinned && badge("Pinned"),
    memory.done && badge("Done", "good"),
    retired && badge(retired.replaced_by ? "Replaced" : "Forgotten", "warn"),
    memory.caveats?.map((caveat) => badge(capital(caveat), "warn")),
  );
}

/** @param {Memory} memory */
export function summary(memory) {
  const mark = (/** @type {string} */ text) => highlight(text, memory.explain?.matched ?? []);
  const { id, title, text, task, draft, corrected_text: corrected } = memory;
  if (memory.passage) {
    const { from, text: words, answer } = memory.passage;
    return [
      opener(id, [h("b", "", `${capital(from)}: `), mark(words)]),
      answer && h("p", "words reason", "Reply: ", mark(answer)),
      facets(memory),
    ];
  }
  const isCompared = draft && corrected === text && draft.length + corrected.length <= INLINE_DIFF_CHARS;
  const reason = memory.reason !== memory.text && memory.reason;
  return [
    isCompared
      ? [opener(id, mark(task ?? text)), diff(draft, corrected)]
      : opener(id, [title && title !== text && h("b", "", mark(title), " "), mark(text)]),
    !isCompared && task && task !== text && h("p", "words reason", "On “", mark(task), "”"),
    reason && h("p", "words reason", mark(reason)),
    facets(memory),
  ];
}

/**
 * A list that grows a page at a time. An answer that a later request has overtaken is dropped.
 * @template {{ next: unknown }} Page
 * @param {(from: unknown) => Promise<Page>} load
 * @param {(pages: Page[]) => Child} render
 */
export function paged(load, render) {
  const element = h("div", "stack");
  /** @type {Page[]} */
  let pages = [];
  let latest = 0;
  const grow = async (/** @type {Page[]} */ grown, /** @type {number} */ depth, isForced = false) => {
    const turn = ++latest;
    do grown.push(await load(grown.at(-1)?.next));
    while (turn === latest && grown.length < depth && grown.at(-1)?.next);
    if (turn !== latest || (!isForced && JSON.stringify(grown) === JSON.stringify(pages))) return;
    pages = grown;
    const more = () => grow([...pages], 0);
    fill(element, render(pages), !!pages.at(-1)?.next && button("Show more", more, { "data-key": "more" }));
  };
  return { element, refresh: () => grow([], pages.length), restart: () => grow([], 1, true) };
}

/** Runs `action` once typing has paused.
 * @param {() => unknown} action */
export function afterTyping(action) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => attempt(action), 70);
  };
}
