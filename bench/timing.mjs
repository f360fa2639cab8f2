export function milliseconds(run) {
  const start = performance.now();
  run();
  return performance.now() - start;
}

/** Gives each input to every command in turn, so that drift cancels, and prints each command's median time. */
export function compare(commands, inputs) {
  const rounds = inputs.map((input) => Object.values(commands).map((run) => milliseconds(() => run(input))));
  Object.keys(commands).forEach((name, at) => {
    const sorted = rounds.map((round) => round[at]).sort((a, b) => a - b);
    console.log(`${name}: ${sorted[sorted.length >> 1].toFixed(2)} ms`);
  });
}
