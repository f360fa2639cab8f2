// The history: sessions with their turns, and a search over them.

import { call } from "./api.js";
import { h, icon } from "./dom.js";
import { bytes, capital, count, date, message, when } from "./format.js";
import { afterTyping, badge, empty, heading, opener, paged, summary } from "./parts.js";
import { verdictBadge } from "./rules.js";

/** A rough rule for English text. */
const BYTES_PER_TOKEN = 4;
const WORDINGS = { same: "", changed: "Edited since", lost: "Today’s wording" };

/** @param {Happening} happening @param {number} at @param {Happening[]} all */
function line({ event, memory, wording = "same", bytes: cost, verdict, evidence }, at, all) {
  const without =
    event === "asked" ? "The agent was invited to save this, or to do nothing" : "A memory that was erased";
  const lead = event === "injected" && memory?.kind === "episode" ? "A pointer to: " : "";
  const words = memory ? opener(memory.id, lead + memory.text) : h("p", "hint", without);
  return h(
    "li",
    "",
    h("span", all[at - 1]?.event === event ? "unseen" : `event ${event}`, capital(event)),
    h("span", { class: `kind ${memory?.kind}`, title: memory?.kind }),
    h("div", "", words, event !== "asked" && evidence && h("p", "words hint", message(evidence))),
    h(
      "p",
      "facets",
      WORDINGS[wording] && badge(WORDINGS[wording], "warn"),
      verdictBadge(verdict),
      cost !== undefined && h("span", "cost", `${cost} B`),
    ),
  );
}

/** @param {Turn} turn */
function step({ id, time, prompt, outcome, calls, events }) {
  const unknown = prompt === null ? "The session starts" : "A prompt";
  const words = prompt ? h("p", "words clamped prompt", prompt) : h("p", "hint", unknown);
  const said = h("div", "", id ? opener(id, prompt || unknown) : words, outcome && h("p", "words reason", outcome));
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
    const events = turns.flatMap((turn) => turn.events);
    const counted = (/** @type {string} */ name) => events.filter((it) => it.event === name).length;
    const cost = `${bytes(session.bytes)} injected, about ${count(Math.round(session.bytes / BYTES_PER_TOKEN), "token")}`;
    const figures = [
      session.client,
      session.branch,
      count(session.prompts, "prompt"),
      session.has_journal ? cost : "what was injected is not on record",
      counted("stopped") > 0 && `${counted("stopped")} stopped`,
    ];
    const top = h(
      "summary",
      { "data-key": key },
      h("b", "words", session.title || "A session"),
      h(
        "span",
        "facets",
        started && when(started),
        figures.map((figure) => figure && h("span", "", figure)),
      ),
    );
    const left = earlier > 0 && h("li", "hint", `${count(earlier, "earlier turn")} left out`);
    const timeline = h("ol", "timeline", left, turns.map(step));
    const element = h("details", { class: "card session", open: opened.get(key) ?? at === 0 }, top, timeline);
    element.ontoggle = () => opened.set(key, element.open);
    return element;
  };
  const lesson = "Run `sayonce setup`, then work with your agent. `sayonce import` brings in earlier sessions.";
  const list = paged(
    (from) => call("sessions", { from }),
    (pages) => {
      const all = pages.flatMap((page) => page.sessions);
      return all.length ? all.map(card) : empty("sessions", "No sessions yet", lesson);
    },
  );
  const query = h("input", { id: "search", type: "search", "aria-label": "Search", placeholder: "Search the history" });
  const results = paged(
    (from) => call("search", { from, query: query.value, kinds: ["episode"] }),
    (pages) => {
      const rows = pages.flatMap((page) => page.memories).map((it) => h("li", "row", h("div", "", summary(it))));
      return rows.length ? h("ul", "card rows", rows) : empty("search", "No turn matches", "Try other words.");
    },
  );
  /** @param {"refresh" | "restart"} how */
  const show = (how) => {
    list.element.hidden = Boolean(query.value.trim());
    results.element.hidden = !list.element.hidden;
    return (list.element.hidden ? results : list)[how]();
  };
  query.oninput = afterTyping(() => show("restart"));
  const top = heading("Sessions", "What was asked and concluded, and what was injected, asked and stopped on the way.");
  const search = h("search", "query", icon("search"), query);
  return { content: [top, search, list.element, results.element], refresh: () => show("refresh") };
}
