// The form that adds, edits or replaces a memory.

import { report } from "./actions.js";
import { call } from "./api.js";
import { dialog, fill, h } from "./dom.js";
import { capital } from "./format.js";
import { KINDS, button, cause, field, options } from "./parts.js";

const TITLES = { add: "New memory", edit: "Edit memory", replace: "Replace memory" };
const REPLACING = "The old memory is retired, and can be restored. Its pin, paths, check and guard carry over.";
const REPLACING_EVERYWHERE = `${REPLACING} If you choose “This project”, the old one stays in all others.`;
const KIND_NAMES = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, capital(kind)]));

/** @param {keyof typeof TITLES} mode @param {Partial<Memory>} [old] @param {object} [also] goes with an edit */
export function openEditor(mode, old = {}, also = {}) {
  const placeholder = old.kind === "rule" ? "Use pnpm, never npm" : "The staging database is reset every Monday";
  const text = h("textarea", { rows: 4, required: true, placeholder }, old.text);
  const kind = h("select", "", options(KIND_NAMES, old.kind ?? "fact"));
  const scope = h("select", "", options({ project: "This project", user: "Every project" }, old.scope));
  const reason = h("textarea", { rows: 1 }, old.reason);
  const files = h("textarea", { rows: 1, placeholder: "One path a line" }, old.files?.join("\n"));
  const check = h("input", { value: old.check, placeholder: "ban npm, use pnpm" });
  const until = h("input", { type: "date", value: old.until && new Date(old.until).toLocaleDateString("sv") });
  const [hint, problem] = [h("span", ""), h("p", { class: "problem", role: "alert" })];
  kind.onchange = () => fill(hint, KINDS[/** @type {Kind} */ (kind.value)]);
  fill(hint, KINDS[old.kind ?? "fact"]);

  const controls = Object.entries({ text, kind, scope, reason, files, check, until });
  const first = controls.map(([, control]) => control.value);
  const save = async () => {
    // An edit sends only what was touched, so that it undoes no change made elsewhere meanwhile.
    const sent = controls.filter(([name, it], at) => (mode === "edit" ? it.value !== first[at] : name !== "check"));
    const lines = files.value.split("\n").filter((line) => line.trim());
    const fields = Object.fromEntries(sent.map(([name, it]) => [name, it === files ? lines : it.value]));
    if (mode !== "edit") return (await call("remember", { ...fields, replaces: old.id })).notes;
    const change = { ...also, ...fields };
    if (Object.keys(change).length === 0) return ["Nothing was changed."];
    return ["Saved.", ...(await call("edit", { id: old.id, change })).notes];
  };

  const submit = h("button", "button primary", mode === "add" ? "Remember" : "Save");
  const form = h(
    "form",
    "stack",
    h("h2", "", TITLES[mode]),
    field("Words", text, mode === "replace" && (old.scope === "user" ? REPLACING_EVERYWHERE : REPLACING)),
    h("div", "pair", field("Kind", kind, hint), field("Applies in", scope)),
    field("Why (optional)", reason),
    h("div", "pair", field("Files (optional)", files), field("Last day (optional)", until)),
    mode === "edit" && (old.check || old.kind === "rule") && field("Check", check, "Left empty, it follows the words."),
    problem,
    h(
      "div",
      "actions end",
      button("Cancel", () => box.close()),
      submit,
    ),
  );
  form.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit.click());
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (submit.ariaBusy) return;
    submit.ariaBusy = "true";
    try {
      const notes = await save();
      box.close();
      report(notes);
    } catch (error) {
      fill(problem, cause(error));
      submit.ariaBusy = null;
    }
  };
  const box = dialog("modal", TITLES[mode], form);
}
