// Builds elements. Strings always become text nodes, so stored markup stays text.

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  return child instanceof Node ? [child] : child || child === 0 ? [String(child)] : [];
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string | number | boolean | undefined | EventListener>} attributes or a class
 * @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Replaces what `parent` holds. Focus goes to the control with the same `data-key`, or else stays near its place.
 * @param {HTMLElement} parent @param {Child[]} children */
export function fill(parent, ...children) {
  const keyed = () => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("[data-key]")]);
  const before = keyed();
  const at = before.findIndex((it) => it === document.activeElement);
  parent.replaceChildren(...nodes(children));
  if (at < 0) return;
  const after = keyed();
  const same = after.find((it) => it.dataset.key === before[at]?.dataset.key);
  (same ?? harmless(after[at] ?? after.at(-1)) ?? byId("main")).focus();
}

/** A key that is pressed twice must not act on the entry that has moved up.
 * @param {HTMLElement | undefined} control */
function harmless(control) {
  const entry = control?.closest("li");
  if (!entry) return control?.matches(".button") ? undefined : control;
  entry.tabIndex = -1;
  return /** @type {HTMLElement | null} */ (entry.querySelector(".opener")) ?? entry;
}

const ICONS = {
  overview: "M5 20v-8M12 20V4M19 20v-5",
  memories: "M4 6h16M4 12h16M4 18h10",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  rules: "M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6zM9 12l2 2 4-4",
  sessions: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2",
  preview: "M5 7l5 5-5 5M13 17h6",
  health: "M3 12h4l3-7 4 14 3-7h4",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l5 5",
  add: "M12 5v14M5 12h14",
  pin: "M8 3h8M9 3v6l-3 6h12l-3-6V3M12 15v6",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  forget: "M3 4h18v4H3zM5 8v12h14V8M10 12h4",
  restore: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 010 11h-3",
  close: "M6 6l12 12M18 6L6 18",
  ok: "M5 12l5 5 9-10",
  warning: "M12 5v9M12 19v.1",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(space, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/** Opens a modal dialog, which is removed when it closes.
 * @param {string} kind @param {string} label @param {Child[]} children */
export function dialog(kind, label, ...children) {
  const key = /** @type {HTMLElement | null} */ (document.activeElement)?.dataset.key;
  const element = document.body.appendChild(h("dialog", { class: kind, "aria-label": label }, children));
  // Whatever lies outside a modal dialog is inert, so the messages move into the topmost one.
  const toasts = element.appendChild(byId("toasts"));
  element.onclose = () => {
    element.remove();
    ([...document.querySelectorAll("dialog")].at(-1) ?? document.body).append(toasts);
    const opener = key && document.querySelector(`[data-key="${key}"]`);
    if (opener instanceof HTMLElement) opener.focus();
  };
  element.showModal();
  return element;
}
