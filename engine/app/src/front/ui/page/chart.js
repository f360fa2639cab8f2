// Verdicts by day: followed above the line and violated below it, so that colour is not the only sign.

import { h } from "./dom.js";
import { date } from "./format.js";

export const DAYS = 30;

/** @param {Usage["verdicts"]} verdicts */
export function byDay(verdicts) {
  const days = Array.from({ length: DAYS }, (_, at) => {
    const day = new Date();
    day.setDate(day.getDate() - (DAYS - 1 - at));
    return { day, followed: 0, violated: 0 };
  });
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
  const bar = (/** @type {string} */ kind, /** @type {number} */ share) => {
    const element = h("i", kind);
    element.style.height = `${100 * share}%`;
    return element;
  };
  const columns = days.map(({ day, followed, violated }) => {
    const title = `${date(day)}: followed ${followed}, violated ${violated}`;
    return h("div", { title }, bar("followed", followed / up), bar("violated", violated / down));
  });
  const label = `In the last ${DAYS} days: followed ${followed}, violated ${violated}`;
  const bars = h("div", { class: "bars", role: "img", "aria-label": label }, columns);
  bars.style.setProperty("--rows", `${up}fr ${down}fr`);
  const axis = h("p", "axis", h("span", "", date(days[0]?.day ?? "")), h("span", "", "Today"));
  return h("div", "chart", bars, axis);
}
