// Changes to a memory. Each says what it did, and offers to undo what can be undone.

import { call, changed } from "./api.js";
import { dialog, h } from "./dom.js";
import { message } from "./format.js";
import { button, toast } from "./parts.js";

/** @param {string[]} sentences @param {() => unknown} [undo] */
export function report(sentences, undo) {
  toast(message(sentences.join(" ")), undo);
  changed();
}

/** @param {Memory} memory @param {object} change @param {string} done */
export async function edit({ id }, change, done) {
  report([done, ...(await call("edit", { id, change })).notes]);
}

/** @param {Memory} memory */
export async function togglePin({ id, pinned }) {
  await call("edit", { id, change: { pinned: !pinned } });
  report([pinned ? "Unpinned." : "Pinned: it comes first, and is never cleaned up."]);
}

/** @param {{ id: string }} memory */
export async function restore({ id }) {
  report(["Restored.", ...(await call("restore", { id })).notes]);
}

/** @param {Memory} memory @param {Memory} [kept] the one that replaces it */
export async function forget(memory, kept) {
  await call("forget", { id: memory.id, replaced_by: kept?.id });
  report([kept ? "Replaced." : "Forgotten."], () => restore(memory));
}

/** @param {Memory} memory */
export async function share({ id }) {
  const { shared, sections } = await call("share", { id });
  const [written] = shared;
  const outdated = written?.outdates ? [`Delete \`${written.outdates}\`, which it replaces.`] : [];
  const files = [written?.file, ...sections].map((file) => `\`${file}\``).join(" and ");
  report([`Wrote ${files}. Commit it, and your team can accept it.`, ...outdated]);
}

/** @param {string} heading @param {Memory[]} [memories] */
function affected(heading, memories = []) {
  if (memories.length === 0) return [];
  return [h("p", "", heading), ...memories.map(({ text }) => h("blockquote", "words clamped", text))];
}

/** @param {Memory} memory @param {() => void} whenErased */
export async function purge({ id, text }, whenErased) {
  const preview = await call("forget", { id, purge: true, dry_run: true });
  const others = preview.selected?.filter((memory) => memory.id !== id);
  const erase = async () => {
    const { notes } = await call("forget", { id, purge: true, plan: preview.plan });
    box.close();
    whenErased();
    report(["Erased.", ...notes]);
  };
  const box = dialog(
    "modal",
    "Erase for good?",
    h("h2", "", "Erase for good?"),
    h("blockquote", "words clamped", text),
    h("p", "", "Its words and its history are removed from the store. This cannot be undone."),
    affected("Turns and automatic notes that quote it go too:", others),
    affected("These stay, and lose the evidence for verdicts that quotes it:", preview.blanked),
    affected("These quote it, and stay as they are:", preview.still_quoting),
    preview.notes.map((note) => h("p", "", note)),
    Boolean(preview.journal_lines) && h("p", "", `Lines blanked in the journals: ${preview.journal_lines}.`),
    h(
      "div",
      "actions end",
      button("Cancel", () => box.close()),
      button("Erase", erase, { class: "danger" }),
    ),
  );
}
