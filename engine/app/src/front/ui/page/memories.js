// Search and browse.

import { forget, restore, togglePin } from "./actions.js";
import { call, changeTest } from "./api.js";
import { chooser } from "./choosing.js";
import { fill, h, icon } from "./dom.js";
import { openEditor } from "./editor.js";
import { capital, count, number } from "./format.js";
import { afterTyping, button, empty, heading, iconButton, options, paged, summary, switcher } from "./parts.js";

/** @type {Record<string, string>} */
const SIGNALS = {
  spelling: "near spelling",
  neighbours: "nearby notes",
  episode: "context",
  embedding: "similar wording",
  model: "meaning",
  origin: "not your words",
  newer: "newer than a match",
};

/** Each signal's part in a result's score.
 * @param {Memory} memory */
function rank({ explain, score = 0 }, best = score) {
  if (!explain) return null;
  const signals = Object.entries(explain.signals).filter(([, part]) => Math.abs(part) >= 0.005);
  const meter = h("i", "");
  meter.style.width = `${Math.min(100, (100 * score) / best)}%`;
  const part = (/** @type {[string, number]} */ [name, value]) =>
    h("span", "", `${SIGNALS[name] ?? name} `, h("b", "", `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`));
  return h("p", "facets rank", h("span", "meter", meter), signals.sort((a, b) => b[1] - a[1]).map(part));
}

/** @param {Memory} memory @param {Child} choice @param {number} [best] the top score */
function row(memory, choice, best) {
  const { id } = memory;
  const tools = memory.retired
    ? iconButton("restore", "Restore", () => restore(memory), `${id}:restore`)
    : [
        !memory.turn && iconButton("pin", memory.pinned ? "Unpin" : "Pin", () => togglePin(memory), `${id}:pin`),
        !memory.turn && iconButton("edit", "Edit", () => openEditor("edit", memory), `${id}:edit`),
        iconButton("forget", "Forget", () => forget(memory), `${id}:forget`),
      ];
  return h("li", "row", choice, h("div", "", summary(memory), rank(memory, best)), h("div", "tools", tools));
}

export function firstSteps() {
  const step = (/** @type {string} */ title, /** @type {Child} */ how) => h("li", "", h("b", "", title), how);
  return empty(
    "memories",
    "Tell your agent once",
    "What you tell it is kept here, and put before it again when it matters.",
    h(
      "ol",
      "steps",
      step("Connect your agent", h("code", "", "sayonce setup")),
      step("Correct it as you work", h("span", "", "“No, use pnpm here.”")),
      step(
        "Or write it down",
        button("Add a rule", () => openEditor("add", { kind: "rule" })),
      ),
    ),
  );
}

/** @returns {View} */
export function memories() {
  const query = h("input", { id: "search", type: "search", "aria-label": "Search", placeholder: "Search memories" });
  const scopes = { "": "Any scope", project: "This project", user: "Every project" };
  const scope = h("select", { "aria-label": "Scope" }, options(scopes));
  const periods = { "": "Any time", 1: "Past day", 7: "Past week", 30: "Past month", 365: "Past year" };
  const days = h("select", { "aria-label": "Time" }, options(periods, ""));
  const file = h("input", { "aria-label": "File", placeholder: "File path" });
  const [kinds, status] = [h("div", "chips"), h("p", { class: "unseen", role: "status" })];
  const hasChanged = changeTest();
  const chosen = chooser();
  let kind = "";
  let redrawKinds = () => {};

  const list = paged(
    (from) =>
      call("search", {
        from,
        query: query.disabled ? "" : query.value,
        kinds: kind && kind !== "retired" ? [kind] : [],
        retired: kind === "retired",
        scope: scope.value || null,
        file: file.value.trim() || null,
        since: days.value ? new Date(Date.now() - Number(days.value) * 86_400_000) : null,
      }),
    (pages) => {
      const found = pages.flatMap((page) => page.memories);
      chosen.list(found);
      fill(status, `${count(found.length, "memory", "memories")} shown`);
      if (found.length > 0) {
        const end = pages.at(-1)?.cut && h("p", "hint", `These are the best ${found.length}; narrow the search.`);
        return [
          h(
            "ul",
            "card rows",
            found.map((memory) => row(memory, chosen.box(memory), found.find((it) => it.score)?.score)),
          ),
          end,
        ];
      }
      if (![kind, query.value, scope.value, days.value, file.value].some(Boolean)) return firstSteps();
      return empty("search", "No memory matches", "Try other words or fewer filters. An id finds its memory too.");
    },
  );
  const choose = (/** @type {string} */ picked) => {
    kind = picked;
    query.disabled = kind === "retired";
    redrawKinds();
    return list.restart();
  };
  const controls = h("search", "controls", h("div", "query", icon("search"), query), scope, days, file);
  controls.oninput = afterTyping(list.restart);
  const add = button([icon("add"), "New memory"], () => openEditor("add"), { class: "primary" });

  return {
    content: [
      heading("Memories", "All that is kept for this project.", add),
      controls,
      kinds,
      status,
      list.element,
      chosen.element,
    ],
    refresh(overview) {
      const all = Object.values(overview.kinds).reduce((sum, each) => sum + each);
      const counts = Object.entries({ "": all, ...overview.kinds, retired: overview.retired });
      const name = (/** @type {string} */ it) => (it === "retired" ? "Forgotten" : capital(it || "all"));
      redrawKinds = () => {
        const offered = counts.filter(([it, size]) => size > 0 || it === kind || !it);
        const labels = offered.map(([it, size]) => [it, [name(it), h("small", "", number(size))]]);
        fill(kinds, switcher("Kind", Object.fromEntries(labels), kind, choose));
      };
      if (hasChanged(counts)) redrawKinds();
      controls.hidden = kinds.hidden = all + overview.retired === 0 && !kind && !query.value;
      return list.refresh();
    },
  };
}
