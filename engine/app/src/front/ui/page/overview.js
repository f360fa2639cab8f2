// Whether sayonce is helping, in counts that flatter nothing.

import { call } from "./api.js";
import { DAYS, columns, lastDays } from "./chart.js";
import { h } from "./dom.js";
import { bytes, count, number } from "./format.js";
import { firstSteps } from "./memories.js";
import { heading, paged } from "./parts.js";

/** @param {Record<string, Counts>} days */
function cards(days) {
  const series = (/** @type {keyof Counts} */ name) =>
    lastDays().map((day) => days[day.toLocaleDateString("sv")]?.[name] ?? 0);
  const sum = (/** @type {keyof Counts} */ name) => Object.values(days).reduce((total, day) => total + day[name], 0);
  /** @type {(title: string, name: keyof Counts, tone: string, figure: string, meaning: string) => Child} */
  const card = (title, name, tone, figure, meaning) =>
    h(
      "section",
      `card totals ${tone}`,
      h("div", "", h("h2", "label", title), h("p", "figure", h("b", "", figure), meaning)),
      columns(title, series(name), tone),
    );
  const [repeated, shown] = [sum("repeated"), sum("repeated_though_shown")];
  const again = repeated
    ? `Your agent had the memory in ${number(shown)} of them, and lacked it in ${number(repeated - shown)}.`
    : "No prompt was recognised as a point that you had made before.";
  const spent = `About ${bytes(Math.round(sum("bytes") / sum("sessions")))} a session, in memories and asks.`;
  return [
    h(
      "p",
      "hint",
      `${count(sum("sessions"), "session")} and ${count(sum("prompts"), "prompt")} in the last ${DAYS} days.`,
    ),
    card("Said again anyway", "repeated", "violated", number(repeated), again),
    card("Stopped", "stopped", "followed", number(sum("stopped")), "Calls and endings of a turn that broke a rule."),
    card("Context spent", "bytes", "spent", bytes(sum("bytes")), spent),
    h(
      "p",
      "hint",
      "A repeat in quite other words is not counted, and nothing can count what you no longer had to say.",
    ),
  ];
}

/** @returns {View} */
export function overview() {
  const body = paged(
    async () => ({ ...(await call("effect")), next: null }),
    (pages) => pages.map(({ days }) => (Object.keys(days).length > 0 ? cards(days) : firstSteps())),
  );
  const top = heading("Is this helping?", "What you had to say again, what was stopped, and what that cost.");
  return { content: [top, body.element], refresh: body.refresh };
}
