// Rules and lessons, and whether they are followed.

import { edit } from "./actions.js";
import { call } from "./api.js";
import { DAYS, byDay, chart } from "./chart.js";
import { fill, h, icon } from "./dom.js";
import { openEditor } from "./editor.js";
import { bytes, capital, count, message, number, when } from "./format.js";
import { badge, button, empty, heading, kindTag, opener, paged, switcher } from "./parts.js";

const GROUPS = { rules: ["rule", "preference"], lessons: ["lesson", "correction"] };
const GUARDS = { off: "Only scores", on: "Stops", block: "Always stops" };
const EMPTY = {
  rules: "A rule reaches every session. One such as “Never force push” also stops the command that would break it.",
  lessons: "Lessons and corrections come back on similar work. When a turn ends, each is marked followed or violated.",
};

/** @param {Verdict | null} [verdict] */
export const verdictBadge = (verdict) =>
  (verdict === "followed" && badge("Followed", "good")) || (verdict === "violated" && badge("Violated", "bad"));

/** @param {Usage} usage @param {Child} [lead] */
export function tally({ status, shown, followed, violated, stops, bytes: cost }, lead) {
  const figures = [
    shown ? `shown ${count(shown, "time")}, ${bytes(cost)}` : "not shown yet",
    followed > 0 && `${number(followed)} followed`,
    violated > 0 && `${number(violated)} violated`,
    stops > 0 && `${count(stops, "call")} stopped`,
  ];
  const mark = (status === "useful" && badge("Useful", "good")) || (status === "dead" && badge("Dead", "bad"));
  return h(
    "p",
    "facets",
    lead,
    mark,
    figures.map((figure) => figure && h("span", "", figure)),
  );
}

/** @param {Usage} usage */
export function evidence(usage) {
  const line = (/** @type {Usage["evidence"][number]} */ it) =>
    h(
      "li",
      "facets",
      verdictBadge(it.verdict),
      when(it.time),
      h("span", "words", message(it.evidence)),
      it.weak && "weak evidence",
    );
  const lines = usage.evidence.filter((it) => it.evidence).map(line);
  return lines.length > 0 && h("ul", "evidence", lines);
}

/** @param {Used} memory */
export function advice(memory) {
  const { advice, needs_action: needsAction, status } = memory.usage;
  const revive = () => edit(memory, { revive: true }, "Revived: its verdicts count afresh.");
  if (!advice || !needsAction) return null;
  return h("div", "advice", h("p", "", message(capital(advice))), status === "dead" && button("Revive", revive));
}

/** @param {Used} memory @param {string} place */
export function guard(memory, place) {
  const { check_stops: stops, guard = "off", id } = memory;
  const unguarded = "No check follows from these words, so it stops nothing. Edit it to give it one.";
  if (!stops) return memory.kind === "rule" && h("p", "hint", unguarded);
  const choose = (/** @type {Guard} */ guard) => edit(memory, { guard }, "Saved.");
  return h(
    "div",
    "guard",
    h("p", "", icon("rules"), h("span", "", message(`${GUARDS[guard]} ${stops}`))),
    h("span", { class: "label", "aria-hidden": "true" }, "Guard"),
    switcher("Guard", { off: "Off", on: "On", block: "Block" }, guard, choose, `${place}:${id}`),
  );
}

/** @param {Used} memory */
function card(memory) {
  const proof = evidence(memory.usage);
  const words = h("div", "", opener(memory.id, memory.text), tally(memory.usage, kindTag(memory.kind)));
  return h(
    "li",
    "card stack tight",
    h("div", "scored", words, chart(memory.usage.verdicts)),
    advice(memory),
    guard(memory, "list"),
    proof && h("details", "", h("summary", "", "Evidence"), proof),
  );
}

/** @param {Used[]} memories */
function totals(memories) {
  const verdicts = memories.flatMap((memory) => memory.usage.verdicts);
  const { followed, violated } = byDay(verdicts);
  if (followed + violated === 0) return null;
  const figure = (/** @type {string} */ kind, /** @type {number} */ value) =>
    h("p", `figure ${kind}`, h("b", "", number(value)), kind);
  const title = h("h2", "label", `Last ${DAYS} days, for those below`);
  const figures = h("div", "figures", figure("followed", followed), figure("violated", violated));
  return h("section", "card totals", h("div", "stack tight", title, figures), chart(verdicts));
}

/** @returns {View} */
export function rules() {
  /** @type {keyof typeof GROUPS} */
  let group = "rules";
  const list = paged(
    (from) => call("search", { from, kinds: GROUPS[group], usage: true }),
    (pages) => {
      const memories = pages.flatMap((page) => page.memories);
      if (memories.length === 0) return empty("rules", `No ${group} yet`, EMPTY[group]);
      return [totals(memories), h("ul", "stack", memories.map(card))];
    },
  );
  const tabs = h("div", "chips");
  const drawTabs = () => fill(tabs, switcher("Show", { rules: "Rules", lessons: "Lessons" }, group, choose));
  const choose = (/** @type {typeof group} */ chosen) => {
    group = chosen;
    drawTabs();
    return list.restart();
  };
  drawTabs();
  const add = button([icon("add"), "New rule"], () => openEditor("add", { kind: "rule" }), { class: "primary" });
  const top = heading("Rules and lessons", "What your agent follows, and what it does not.", add);
  return { content: [top, tabs, list.element], refresh: list.refresh };
}
