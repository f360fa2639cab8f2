// Random choices that a seed replays.

/** The seeds that SAYONCE_SEEDS names, as in `42` or `0..100`, or else the `usual` ones. */
export function seeds(usual) {
  const [first, end = first + 1] = (process.env.SAYONCE_SEEDS ?? usual).split("..").map(Number);
  return Array.from({ length: end - first }, (_, n) => first + n);
}

export function picker(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((state / 2 ** 32) * choices.length)];
  };
}
