// The local time zone, which JavaScript knows wherever it runs.

/** The seconds by which local clocks are ahead of UTC at `time`. */
export function utcOffset(time: number): number {
  return Math.round(-new Date(time).getTimezoneOffset() * 60) || 0;
}
