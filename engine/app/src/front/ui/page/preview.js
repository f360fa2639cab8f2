// Tries a prompt, leaving no trace.

import { call } from "./api.js";
import { h } from "./dom.js";
import { bytes, capital, message } from "./format.js";
import { afterTyping, badge, empty, field, heading, paged, summary } from "./parts.js";

/** @param {Weighed} memory */
function row(memory) {
  const { explain, why, bytes: cost } = memory;
  const strength = explain && `evidence ${explain.evidence.toFixed(2)}, ${explain.needed.toFixed(2)} needed`;
  const reasons = [why && message(capital(why)), strength].map((it) => it && h("span", "", it));
  const weighing = (why || strength) && h("p", "facets rank", reasons);
  return h("li", "row", h("div", "", summary(memory), weighing), cost !== undefined && badge(bytes(cost), "good"));
}

/** @param {string} title @param {Weighed[]} memories */
const group = (title, memories) =>
  memories.length > 0 && h("section", "stack tight", h("h2", "label", title), h("ul", "card rows", memories.map(row)));

/** @returns {View} */
export function preview() {
  const prompt = h("textarea", { rows: 3, placeholder: "Write the release notes for 2.4" });
  const load = async () => {
    const typed = prompt.value.trim() ? prompt.value : null;
    return { ...(await call("preview", { prompt: typed })), isStart: !typed, next: null };
  };
  const result = paged(load, (pages) =>
    pages.map(({ context, injected, left_out: leftOut, note, isStart }) => {
      const why = `${capital(note ?? "no memory bears on it closely enough")}. Silence costs no context.`;
      const title = `The exact text, ${bytes(new Blob([context]).size)}`;
      return [
        !context && empty("preview", "Nothing would be injected", why),
        group(isStart ? "Injected when a session starts" : "Injected", injected),
        group("Left out", leftOut),
        context && h("section", "stack tight", h("h2", "label", title), h("pre", "card words", context)),
      ];
    }),
  );
  prompt.oninput = afterTyping(result.restart);
  const top = heading("Try a prompt", "See what your agent would be given. Nothing is stored or counted.");
  return { content: [top, field("Prompt", prompt), result.element], refresh: result.refresh };
}
