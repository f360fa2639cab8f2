// The timeline of sessions.

import { call } from "./api.js";
import { h } from "./dom.js";
import { bytes, capital, count, date, message, when } from "./format.js";
import { empty, heading, opener, paged } from "./parts.js";
import { verdictBadge } from "./rules.js";

/** A rough rule for English text. */
const BYTES_PER_TOKEN = 4;

/** @param {Happening} happening @param {number} at @param {Happening[]} all */
function line({ event, memory, bytes: cost, verdict, evidence }, at, all) {
  const words = memory ? opener(memory.id, memory.text) : h("p", "hint", "A memory that was erased");
  return h(
    "li",
    "",
    h("span", all[at - 1]?.event === event ? "unseen" : `event ${event}`, capital(event)),
    h("span", { class: `kind ${memory?.kind}`, title: memory?.kind }),
    h("div", "", words, evidence && h("p", "words hint", message(evidence))),
    h("p", "facets", verdictBadge(verdict), cost !== undefined && h("span", "cost", `${cost} B`)),
  );
}

/** @param {Turn} turn */
function step({ time, prompt, calls, events }) {
  const said = prompt
    ? h("p", "words clamped prompt", prompt)
    : h("p", "hint", prompt === null ? "The session starts" : "A prompt");
  const clock = h("time", { datetime: time }, date(time, { timeStyle: "short" }));
  return h(
    "li",
    "",
    h("div", "bar", said, h("p", "facets", calls > 0 && h("span", "", count(calls, "call")), clock)),
    events.length > 0 && h("ul", "events", events.map(line)),
  );
}

/** @returns {View} */
export function sessions() {
  /** Those that the user opened or closed.
   * @type {Map<string, boolean>} */
  const opened = new Map();
  const card = (/** @type {Session} */ session, /** @type {number} */ at) => {
    const { key, turns, started, earlier_turns: earlier } = session;
    const prompts = turns.filter((turn) => turn.prompt !== null);
    const learned = turns.flatMap((turn) => turn.events.filter((it) => it.event === "learned"));
    const figures = [
      count(prompts.length + earlier, "prompt"),
      `${new Set(learned.map((it) => it.memory?.id)).size} learned`,
      `${bytes(session.bytes)} injected, about ${count(Math.round(session.bytes / BYTES_PER_TOKEN), "token")}`,
    ];
    const top = h(
      "summary",
      { "data-key": key },
      h("b", "words", prompts[0]?.prompt || "A session"),
      h(
        "span",
        "facets",
        started && when(started),
        figures.map((figure) => h("span", "", figure)),
      ),
    );
    const left = earlier > 0 && h("li", "hint", `${count(earlier, "earlier turn")} left out`);
    const timeline = h("ol", "timeline", left, turns.map(step));
    const element = h("details", { class: "card session", open: opened.get(key) ?? at === 0 }, top, timeline);
    element.ontoggle = () => opened.set(key, element.open);
    return element;
  };
  const lesson = "Run `sayonce setup`, then work with your agent. Each session shows here, and is kept for 30 days.";
  const list = paged(
    (from) => call("sessions", { from }),
    (pages) => {
      const all = pages.flatMap((page) => page.sessions);
      return all.length ? all.map(card) : empty("sessions", "No sessions yet", lesson);
    },
  );
  const top = heading("Sessions", "What each prompt was given, what that cost, and what was learned.");
  return { content: [top, list.element], refresh: list.refresh };
}
