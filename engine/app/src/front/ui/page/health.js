// The checks of `sayonce doctor`.

import { call, changed } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { capital, count, message } from "./format.js";
import { badge, button, heading } from "./parts.js";

const MARKS = /** @type {const} */ ({
  failed: { tone: "bad", sign: "close", label: "Failed" },
  warning: { tone: "warn", sign: "warning", label: "Warning" },
  ok: { tone: "good", sign: "ok", label: "OK" },
});

/** @param {Check} check */
function row({ name, health, detail }) {
  const { tone, sign, label } = MARKS[health];
  const words = h("div", "", h("b", "", capital(name)), h("p", "words reason", message(capital(detail))));
  return h("li", "row check", badge([icon(sign), h("span", "unseen", label)], tone), words);
}

/** @returns {View} */
export function health() {
  const [list, status] = [h("div", "stack"), h("p", { class: "hint", role: "status" })];
  let hasRun = false;
  const run = async (fix = false) => {
    hasRun = true;
    fill(status, fix ? "Mending…" : "Checking…");
    const { checks, version } = await call("doctor", { fix });
    const troubles = checks.filter((check) => check.health !== "ok");
    const verdict = troubles.length ? `${count(troubles.length, "check needs", "checks need")} a look` : "All is well";
    const canMend = troubles.some((check) => check.fixable);
    const mend = () => run(true).then(changed);
    fill(status, `${verdict}. This is sayonce ${version}.`);
    fill(
      list,
      h("ul", "card rows", [...troubles, ...checks.filter((check) => check.health === "ok")].map(row)),
      canMend && button("Rebuild indexes and clear faults", mend, { "data-key": "mend" }),
    );
  };
  const top = heading(
    "Health",
    "The store, the settings and each connected agent.",
    button("Check again", () => run()),
  );
  // The checks read the whole store, so they run again only when asked.
  return { content: [top, status, list], refresh: async () => (hasRun ? undefined : run()) };
}
