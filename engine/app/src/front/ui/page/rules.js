// Rules and lessons, and whether they are followed.

import { edit } from "./actions.js";
import { call } from "./api.js";
import { DAYS, byDay, chart } from "./chart.js";
import { fill, h, icon } from "./dom.js";
import { openEditor } from "./editor.js";
import { bytes, capital, count, message, number, spelled, when } from "./format.js";
import { afterTyping, badge, button, empty, field, heading, kindTag, opener, paged, switcher } from "./parts.js";

const LESSONS = ["lesson", "correction"];
const EMPTY = {
  rules:
    "A rule is given to your agent in each session. One such as “Never force push” also stops the command that would break it.",
  lessons: "Lessons and corrections come back on similar work. When a turn ends, each is marked followed or violated.",
};

/** @param {Verdict | null} [verdict] */
export const verdictBadge = (verdict) =>
  (verdict === "followed" && badge("Followed", "good")) || (verdict === "violated" && badge("Violated", "bad"));

/** A rule that is enforced is at work, whatever became of it before.
 * @param {Used} memory */
const isDead = ({ usage, enforced }) => usage.status === "dead" && !enforced;

/** @param {Used} memory @param {Child} [lead] */
export function tally(memory, lead) {
  const { status, shown, followed, violated, stops, bytes: cost } = memory.usage;
  const figures = [
    shown ? `shown ${count(shown, "time")}, ${bytes(cost)}` : "not shown yet",
    followed > 0 && `${number(followed)} followed`,
    violated > 0 && `${number(violated)} violated`,
    stops > 0 && `${count(stops, "call")} stopped`,
  ];
  const mark = (status === "useful" && badge("Useful", "good")) || (isDead(memory) && badge("Dead", "bad"));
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
  if (!advice || !needsAction || (status === "dead" && !isDead(memory))) return null;
  return h("div", "advice", h("p", "", message(capital(advice))), status === "dead" && button("Revive", revive));
}

/** @param {Used} memory @param {string} place */
export function guard(memory, place) {
  const { check_stops: stops, check_description: does, why_not: whyNot, guard = "off", id } = memory;
  const unguarded = "It has no check, so it stops nothing. Edit it to give it one.";
  if (!stops)
    return memory.kind === "rule" && h("p", "hint", memory.check ? `It stops nothing: ${whyNot}.` : unguarded);
  const idle = guard === "off" ? `Stops nothing, and only scores: ${stops}` : `Stops nothing: ${whyNot}.`;
  const words = memory.enforced ? capital(memory.does ?? does ?? "") : idle;
  const choose = (/** @type {Guard} */ guard) => edit(memory, { guard }, "Saved.");
  return h(
    "div",
    "guard",
    h("p", "", icon("rules"), h("span", "", message(words))),
    h("span", { class: "label", "aria-hidden": "true" }, "Guard"),
    switcher("Guard", { off: "Off", on: "On", block: "Block" }, guard, choose, `${place}:${id}`),
  );
}

/** @param {Memory} memory */
export function examples({ must_stop: stop = [], must_pass: pass = [] }) {
  const line = (/** @type {string} */ label, /** @type {unknown[]} */ calls) =>
    calls.length > 0 &&
    h(
      "p",
      "facets",
      label,
      calls.map((call) => h("code", "", spelled(call))),
    );
  return [line("Must stop", stop), line("Must let pass", pass)];
}

/** A box in which to try a command against the rules. Nothing is run. */
function trial() {
  const command = h("input", { placeholder: "git push --force", autocapitalize: "off", spellcheck: "false" });
  const line = (/** @type {Answers["try"]["broken"][number]} */ rule) =>
    h(
      "li",
      "stack tight",
      h(
        "p",
        "facets",
        rule.enforced ? badge("Stopped", "bad") : badge("Not stopped", "warn"),
        h("span", "words", message(rule.evidence)),
      ),
      opener(rule.id, rule.text),
      !rule.enforced && h("p", "hint", message(`It breaks this rule, but ${rule.why_not}.`)),
    );
  const load = async () => ({
    broken: command.value.trim() ? (await call("try", { command: command.value })).broken : null,
    next: null,
  });
  const result = paged(load, (pages) => {
    const broken = pages[0]?.broken;
    if (!broken) return null;
    const clear = "No rule would stop it as a session’s first call on this branch.";
    return broken.length > 0 ? h("ul", "stack", broken.map(line)) : h("p", "hint", clear);
  });
  command.oninput = afterTyping(result.restart);
  result.element.role = "status";
  const element = h("section", "trial stack tight", field("Try a command", command), result.element);
  return { element, refresh: result.refresh };
}

/** @param {Used} memory */
function card(memory) {
  const proof = evidence(memory.usage);
  const words = h(
    "div",
    "",
    opener(memory.id, memory.text),
    tally(memory, [kindTag(memory.kind), h("span", "", `from ${memory.source}`)]),
  );
  return h(
    "li",
    "card stack tight",
    h("div", "scored", words, chart(memory.usage.verdicts)),
    advice(memory),
    guard(memory, "list"),
    examples(memory),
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
  /** @type {keyof typeof EMPTY} */
  let group = "rules";
  const list = paged(
    (from) => (group === "rules" ? call("rules", { from }) : call("search", { from, kinds: LESSONS, usage: true })),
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
  const box = trial();
  return { content: [top, box.element, tabs, list.element], refresh: () => list.refresh().then(box.refresh) };
}
