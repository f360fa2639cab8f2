// Numbers, times and the engine's messages, as the page words them.

import { h } from "./dom.js";

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/** @param {number} value @param {string} one */
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

/** @param {number} value */
export const bytes = (value) => (value < 1000 ? count(value, "byte") : `${(value / 1000).toFixed(1)} kB`);

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string | Date} time @param {Intl.DateTimeFormatOptions} parts */
export const date = (time, parts = { month: "short", day: "numeric" }) => new Date(time).toLocaleString("en", parts);

/** @param {string} time */
export function when(time) {
  const minutes = (Date.now() - Date.parse(time)) / 60_000;
  let words = date(time, { dateStyle: "medium" });
  if (Math.abs(minutes) < 1) words = "just now";
  else if (minutes > 0 && minutes < 60) words = `${Math.floor(minutes)} min ago`;
  else if (minutes > 0 && minutes < 1440) words = `${count(Math.floor(minutes / 60), "hour")} ago`;
  else if (minutes > 0 && minutes < 10_080) words = `${count(Math.floor(minutes / 1440), "day")} ago`;
  return h("time", { datetime: time, title: new Date(time).toLocaleString() }, words);
}

/** A message of sayonce's own, with its `commands` set as code.
 * @param {string} text */
export const message = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", "", part) : part));

/** Marks the words of `text` that begin as one of `words` does.
 * @param {string} text @param {string[]} words */
export function highlight(text, words) {
  const starts = words.map((word) => word.toLowerCase().replace(/(?<=.{4})(ing|ed|es|s)$/, ""));
  const isMatch = (/** @type {string} */ part) => starts.some((start) => part.toLowerCase().startsWith(start));
  return starts.length ? text.split(/([\p{L}\p{N}]+)/u).map((it) => (isMatch(it) ? h("mark", "", it) : it)) : text;
}

/** A check's example, or any other value that may not be text.
 * @param {unknown} value */
export const spelled = (value) => (typeof value === "string" ? value : JSON.stringify(value));
