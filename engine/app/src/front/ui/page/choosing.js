// Several memories, chosen in a list and changed at once.

import { report } from "./actions.js";
import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { count } from "./format.js";
import { button } from "./parts.js";

/** Does `act` to each, and tells of those that refused.
 * @param {Memory[]} memories @param {string} done @param {(id: string) => Promise<unknown>} act
 * @param {(changed: Memory[]) => unknown} [undo] */
async function changeEach(memories, done, act, undo) {
  /** @type {Memory[]} */
  const changed = [];
  /** @type {string[]} */
  const refusals = [];
  for (const memory of memories) {
    await act(memory.id).then(
      () => changed.push(memory),
      (error) => refusals.push(`Not done: ${error.message}.`),
    );
  }
  report([`${done} ${count(changed.length, "memory", "memories")}.`, ...refusals], undo && (() => undo(changed)));
}

/** @param {Memory[]} memories */
const restoreAll = (memories) => changeEach(memories, "Restored", (id) => call("restore", { id }));
/** @param {Memory[]} memories */
const forgetAll = (memories) => changeEach(memories, "Forgot", (id) => call("forget", { id }), restoreAll);
/** @param {string} done @param {object} change @returns {(memories: Memory[]) => Promise<void>} */
const editing = (done, change) => (memories) => changeEach(memories, done, (id) => call("edit", { id, change }));

export function chooser() {
  const element = h("div", { class: "card actions chosen", hidden: true });
  /** @type {Set<string>} */
  const ids = new Set();
  /** @type {Memory[]} */
  let listed = [];

  const clear = () => {
    ids.clear();
    for (const box of document.querySelectorAll("input.choice")) Object.assign(box, { checked: false });
    draw();
  };
  const draw = () => {
    const chosen = listed.filter(({ id }) => ids.has(id));
    const action = (/** @type {string} */ label, /** @type {(memories: Memory[]) => unknown} */ act) =>
      button(label, () => Promise.resolve(act(chosen)).then(clear));
    const hasScope = (/** @type {string} */ scope) => chosen.some((memory) => memory.scope === scope);
    const whileLive = [
      action("Forget", forgetAll),
      action("Pin", editing("Pinned", { pinned: true })),
      hasScope("project") && action("Move to every project", editing("Moved", { scope: "user" })),
      hasScope("user") && action("Move to this project", editing("Moved", { scope: "project" })),
    ];
    const choices = chosen[0]?.retired ? action("Restore", restoreAll) : whileLive;
    fill(element, h("b", "", `${chosen.length} selected`), choices, button("Clear", clear, { class: "quiet" }));
    element.hidden = chosen.length === 0;
  };

  return {
    element,
    /** What has left the list is no longer chosen.
     * @param {Memory[]} memories */
    list(memories) {
      listed = memories;
      for (const id of ids) if (!memories.some((memory) => memory.id === id)) ids.delete(id);
      draw();
    },
    /** @param {Memory} memory */
    box({ id, text }) {
      const label = `Select “${text.slice(0, 60)}”`;
      const box = h("input", {
        type: "checkbox",
        class: "choice",
        "aria-label": label,
        checked: ids.has(id),
        "data-key": `${id}:choice`,
      });
      box.onchange = () => {
        if (box.checked) ids.add(id);
        else ids.delete(id);
        draw();
      };
      return box;
    },
  };
}
