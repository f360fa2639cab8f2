// Counts by day. Verdicts have followed above the line and violated below it, so that colour is not the only sign.

import { h } from "./dom.js";
import { date } from "./format.js";

export const DAYS = 30;

export const lastDays = () =>
  Array.from({ length: DAYS }, (_, at) => {
    const day = new Date();
    day.setDate(day.getDate() - (DAYS - 1 - at));
    return day;
  });

/** @param {string} kind @param {number} share */
function bar(kind, share) {
  const element = h("i", kind);
  element.style.height = `${100 * share}%`;
  return element;
}

/** @param {string} label @param {string} rows @param {Child} days */
function frame(label, rows, days) {
  const bars = h("div", { class: "bars", role: "img", "aria-label": label }, days);
  bars.style.setProperty("--rows", rows);
  return h("div", "chart", bars, h("p", "axis", h("span", "", date(lastDays()[0] ?? "")), h("span", "", "Today")));
}

/** One count for each of the last days.
 * @param {string} title @param {number[]} counts @param {string} tone */
export function columns(title, counts, tone) {
  const most = Math.max(1, ...counts);
  const days = lastDays().map((day, at) => {
    const value = counts[at] ?? 0;
    return h("div", { title: `${date(day)}: ${value}` }, bar(`rising ${tone}`, value / most));
  });
  return frame(`${title}, by day: ${counts.join(", ")}`, "1fr 1px", days);
}

/** @param {Usage["verdicts"]} verdicts */
export function byDay(verdicts) {
  const days = lastDays().map((day) => ({ day, followed: 0, violated: 0 }));
  const named = new Map(days.map((it) => [it.day.toDateString(), it]));
  const total = { followed: 0, violated: 0 };
  for (const { time, verdict } of verdicts) {
    const day = named.get(new Date(time).toDateString());
    if (!day || (verdict !== "followed" && verdict !== "violated")) continue;
    day[verdict]++;
    total[verdict]++;
  }
  return { days, ...total };
}

/** @param {Usage["verdicts"]} verdicts */
export function chart(verdicts) {
  const { days, followed, violated } = byDay(verdicts);
  if (followed + violated === 0) return null;
  const up = Math.max(2, ...days.map((day) => day.followed));
  const down = Math.max(1, ...days.map((day) => day.violated));
  const pairs = days.map(({ day, followed, violated }) => {
    const title = `${date(day)}: followed ${followed}, violated ${violated}`;
    return h("div", { title }, bar("followed", followed / up), bar("violated", violated / down));
  });
  return frame(`In the last ${DAYS} days: followed ${followed}, violated ${violated}`, `${up}fr ${down}fr`, pairs);
}
