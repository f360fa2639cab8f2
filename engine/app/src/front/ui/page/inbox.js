// What needs a decision.

import { edit, forget, report, restore } from "./actions.js";
import { call } from "./api.js";
import { diff } from "./diff.js";
import { h } from "./dom.js";
import { openEditor } from "./editor.js";
import { capital, message, spelled } from "./format.js";
import { button, empty, facets, heading, kindTag, paged, summary } from "./parts.js";

/** @typedef {[label: string, act: (item: Question) => unknown]} Choice */

/** @param {string} label @param {(item: Question) => object} change @returns {Choice} */
const keeping = (label, change = () => ({})) => [label, (it) => edit(it, { ...change(it), confirm: true }, "Kept.")];
const makeRule = keeping("Make it a rule", () => ({ kind: "rule" }));
/** @type {Choice} */
const reword = ["Edit", (item) => openEditor("edit", item, { confirm: true })];
/** @type {Choice} */
const drop = ["Forget", (item) => forget(item)];

/** Each question's title and its answers, the likeliest first.
 * @type {Record<Question["question"], [string, ...Choice[]]>} */
const QUESTIONS = {
  caught: ["Caught from your words", keeping("Keep"), makeRule, reword, drop],
  suggested_rule: ["You had to repeat this. Make it a rule?", makeRule, keeping("Keep as it is"), reword, drop],
  conflict: [
    "Edited in two places at once",
    keeping("Keep this edit"),
    keeping("Keep the other", ({ conflicts }) => ({
      text: conflicts?.[0]?.text,
      reason: conflicts?.[0]?.reason ?? "",
    })),
    reword,
  ],
  proposal: [
    "An agent proposes a change",
    ["Accept", (item) => edit(item, { accept: true }, "Accepted.")],
    keeping("Keep it as it is"),
    reword,
  ],
  contradiction: [
    "These two disagree",
    ["Keep the newer", (item) => item.other && forget(item.other, item)],
    ["Keep the older", (item) => forget(item)],
    keeping("Keep both"),
  ],
  stale: ["The code has moved on", drop, keeping("Still true"), reword],
  duplicate: ["Said twice", ["Merge", (item) => forget(item, item.other)], keeping("Keep both")],
  unused: ["Long unused", drop, keeping("Keep")],
};

/** @param {Proposal} words */
function wording({ text, reason, until }) {
  return [text, reason && `Why: ${reason}`, until && `Until ${new Date(until).toLocaleDateString()}`]
    .filter(Boolean)
    .join("\n");
}

/** @param {Question} item */
function subject(item) {
  const rival = item.conflicts?.[0];
  if (rival) return [diff(rival.text, item.text, ["The other edit", "This edit"]), facets(item)];
  if (item.proposal) return [diff(wording(item), wording(item.proposal), ["Now", "Proposed"]), facets(item)];
  if (item.other) {
    const labels = item.question === "duplicate" ? ["Kept", "Its double"] : ["Older", "Newer"];
    return [diff(item.other.text, item.text, /** @type {[string, string]} */ (labels)), facets(item)];
  }
  const hasCause = item.question === "stale" || item.question === "unused";
  return summary(hasCause ? { ...item, caveats: [item.why] } : item);
}

/** @param {Question} item */
function card(item) {
  const [title, ...choices] = QUESTIONS[item.question];
  const offered = choices.filter((choice) => choice !== makeRule || item.kind !== "rule");
  const buttons = offered.map(([label, act], at) =>
    button(label, () => act(item), { class: at ? "" : "primary", "data-key": `${item.id}:${at}` }),
  );
  return h(
    "li",
    "card stack tight",
    h("h2", "label", title),
    h("div", "", subject(item)),
    item.would_arm && h("p", "advice", h("span", "", message(`Keeping it arms a guard, which ${item.would_arm}.`))),
    h("div", "actions", buttons),
  );
}

/** @param {Offer} offer */
function offerCard({ id, file, version, memory, before, does }) {
  const accept = async (/** @type {boolean} */ enforce) => {
    report(["Accepted.", ...(await call("trust", { version, enforce })).notes]);
  };
  const decline = async () => {
    await call("trust", { version, decline: true });
    report([before ? "Declined. It stays as you had it." : "Declined."], before ? undefined : () => restore({ id }));
  };
  // Any part of it may reach the agent, so all of it is shown.
  const rest = Object.entries(memory).filter(([name]) => !["kind", "text", "time", "origin"].includes(name));
  const choices = [
    button("Trust", () => accept(false), { class: "primary", "data-key": version }),
    does && button("Trust and enforce", () => accept(true), { "data-key": `${version}:enforce` }),
    button("Decline", decline, { "data-key": `${version}:decline` }),
  ];
  return h(
    "li",
    "card stack tight",
    h("h2", "label", before ? "Changed by your team" : "Shared by your team"),
    before ? diff(before.text, memory.text, ["Before", "Now"]) : h("p", "words", memory.text),
    rest.map(([name, value]) =>
      h("p", "words hint", h("b", "", `${capital(name)}: `), [value].flat().map(spelled).join(", ")),
    ),
    h("p", "facets", kindTag(memory.kind), h("code", "", file)),
    does && h("p", "hint", message(`Enforced, it ${does}.`)),
    h("div", "actions", choices, h("p", "hint", "Until you trust it, your agent is not given it.")),
  );
}

/** @param {Question[]} doubles */
async function mergeAll(doubles) {
  for (const { id, other } of doubles) await call("forget", { id, replaced_by: other?.id });
  report([`Merged ${doubles.length} duplicates. Each can be restored from Forgotten.`]);
}

/** @returns {View} */
export function inbox() {
  let thorough = false;
  /** @returns {Promise<void>} */
  const lookFurther = () => {
    thorough = true;
    return list.restart();
  };
  const list = paged(
    (from) => call("inbox", { from, thorough }),
    (pages) => {
      const items = pages.flatMap((page) => [...page.shared.map(offerCard), ...page.memories.map(card)]);
      const doubles = pages.flatMap((page) => page.memories).filter((item) => item.question === "duplicate");
      const lesson =
        "Corrections caught in your prompts wait here, with conflicts, stale notes, duplicates and what your team shares.";
      return [
        items.length ? h("ul", "stack", items) : empty("inbox", "Nothing needs a decision", lesson),
        doubles.length > 1 && button(`Merge these ${doubles.length} duplicates`, () => mergeAll(doubles)),
        !pages[0]?.thorough && button("Read every memory for stale notes and duplicates", lookFurther),
      ];
    },
  );
  return { content: [heading("Inbox", "What needs your decision."), list.element], refresh: list.refresh };
}
