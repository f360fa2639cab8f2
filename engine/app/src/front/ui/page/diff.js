// Shows a draft against its corrected text.

import { h } from "./dom.js";

/** With more pairs of words than this to compare, all that lies between the common ends counts as changed. */
const MAX_PAIRS = 4_000_000;

/** @param {string} text */
const words = (text) => [...new Intl.Segmenter("en", { granularity: "word" }).segment(text)].map((it) => it.segment);

/** Which words of each list are in their longest common subsequence.
 * @param {string[]} a @param {string[]} b */
function common(a, b) {
  const [inA, inB] = [a.map(() => false), b.map(() => false)];
  let [start, endA, endB] = [0, a.length, b.length];
  for (; start < endA && a[start] === b[start]; start++) inA[start] = inB[start] = true;
  while (endA > start && endB > start && a[endA - 1] === b[endB - 1]) inA[--endA] = inB[--endB] = true;
  if ((endA - start) * (endB - start) > MAX_PAIRS) return { inA, inB };
  const lengths = new Uint16Array((endA - start + 1) * (endB - start + 1));
  const cell = (/** @type {number} */ i, /** @type {number} */ j) => (i - start) * (endB - start + 1) + j - start;
  const length = (/** @type {number} */ i, /** @type {number} */ j) => lengths[cell(i, j)] ?? 0;
  for (let i = endA - 1; i >= start; i--) {
    for (let j = endB - 1; j >= start; j--) {
      lengths[cell(i, j)] = a[i] === b[j] ? length(i + 1, j + 1) + 1 : Math.max(length(i + 1, j), length(i, j + 1));
    }
  }
  for (let i = start, j = start; i < endA && j < endB;) {
    if (a[i] === b[j]) inA[i++] = inB[j++] = true;
    else if (length(i + 1, j) >= length(i, j + 1)) i++;
    else j++;
  }
  return { inA, inB };
}

/** @param {string} label @param {"del" | "ins"} tag @param {string[]} parts @param {boolean[]} kept */
function side(label, tag, parts, kept) {
  const text = h("p", "words");
  parts.forEach((part, at) => {
    // A space between two changes joins them.
    const isChanged = !kept[at] || (!part.trim() && kept[at - 1] === false && kept[at + 1] === false);
    const last = text.lastChild;
    if (!isChanged) text.append(part);
    else (last instanceof HTMLElement ? last : text.appendChild(h(tag, ""))).append(part);
  });
  return h("div", "", h("p", "label", label), text);
}

/** @param {string} before @param {string} after */
export function diff(before, after, [first, second] = ["Draft", "Corrected"]) {
  const [a, b] = [words(before), words(after)];
  const { inA, inB } = common(a, b);
  return h("div", "diff", side(first, "del", a, inA), side(second, "ins", b, inB));
}
