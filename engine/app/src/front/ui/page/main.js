// The frame around the views: navigation, the project switcher and the keys.

import { call, changeTest, changed, followAddress } from "./api.js";
import { openDetails } from "./details.js";
import { byId, fill, h, icon } from "./dom.js";
import { openEditor } from "./editor.js";
import { number } from "./format.js";
import { health } from "./health.js";
import { inbox } from "./inbox.js";
import { memories } from "./memories.js";
import { overview } from "./overview.js";
import { attempt, cause, options } from "./parts.js";
import { preview } from "./preview.js";
import { rules } from "./rules.js";
import { sessions } from "./sessions.js";

const VIEWS = /** @type {const} */ ([
  ["overview", "Overview", overview],
  ["memories", "Memories", memories],
  ["inbox", "Inbox", inbox],
  ["rules", "Rules", rules],
  ["sessions", "Sessions", sessions],
  ["preview", "Try", preview],
  ["health", "Health", health],
]);

const main = byId("main");
const projects = /** @type {HTMLSelectElement} */ (byId("project"));
const [problem, waiting] = [h("p", { class: "problem", role: "alert" }), h("small", "")];
const links = VIEWS.map(([name, label]) =>
  h("a", { href: `#${name}` }, icon(name), label, name === "inbox" && waiting),
);
const hasChanged = changeTest();
/** @type {View} */
let view;

/** @param {Overview} overview */
function showProjects({ project, other_projects: others }) {
  const all = [project, ...others].sort((a, b) => a.name.localeCompare(b.name));
  const isShared = (/** @type {Project} */ it) => all.some((other) => other !== it && other.name === it.name);
  const labels = all.map((it) => [it.key, isShared(it) ? `${it.name} (${it.root ?? it.key})` : it.name]);
  fill(projects, options(Object.fromEntries(labels), project.key));
  projects.title = project.root ?? "Its folder is not on this machine";
}

async function refresh() {
  try {
    const shown = view;
    const store = await call("overview");
    if (shown !== view) return;
    if (hasChanged([store.project, store.other_projects])) showProjects(store);
    projects.value = store.project.key;
    await view.refresh(store);
    fill(problem);
    const { total, shared } = await call("inbox");
    fill(waiting, total + shared.length > 0 && number(total + shared.length));
  } catch (error) {
    fill(problem, cause(error));
  }
}

function route() {
  if (followAddress()) {
    // These would act on the project that has gone from view.
    for (const open of document.querySelectorAll("dialog")) open.close();
    fill(byId("toasts"));
  }
  const [name, label, open] = VIEWS.find(([name]) => location.hash === `#${name}`) ?? VIEWS[0];
  for (const link of links) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  document.title = `${label} · sayonce`;
  view = open();
  fill(main, problem, view.content);
  return refresh();
}

/** @param {number} step */
function move(step) {
  const stops = [...main.querySelectorAll(".opener")].filter((it) => it.checkVisibility());
  const next = stops[stops.findIndex((it) => it === document.activeElement) + step];
  if (next instanceof HTMLElement) next.focus();
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  "/": () => {
    if (!byId("search")) {
      history.pushState(null, "", "#memories");
      route();
    }
    byId("search").focus();
  },
  n: () => openEditor("add"),
  j: () => move(1),
  k: () => move(-1),
};

addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
  const isTyping = target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
  const action = isTyping ? target.id === "search" && key === "ArrowDown" && KEYS.j : KEYS[key];
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("openmemory", (event) => attempt(() => openDetails(/** @type {CustomEvent} */ (event).detail)));
addEventListener("storechange", refresh);
addEventListener("popstate", () => {
  route();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
// An agent or a command may have written while the user was away.
addEventListener("focus", changed);
projects.onchange = () => {
  history.pushState(null, "", `?project=${projects.value}${location.hash}`);
  route();
};
byId("skip").onclick = () => main.focus();
fill(byId("nav"), links);
route();
