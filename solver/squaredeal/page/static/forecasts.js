/** Says how long a call has left, for as long as its forecasts can be believed. */

const SHORTEST = 5; // seconds. A forecast of less is as likely to be out by ten times as to be right
/** @type {[string, number][]} */
const UNITS = [
  ["year", 31_557_600],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/** @param {number} seconds */
function duration(seconds) {
  const [unit, length] = UNITS.find(([, each]) => seconds >= 2 * each) ?? UNITS[4];
  return `${Number(Math.round(seconds / length).toPrecision(2)).toLocaleString("en")} ${unit}s`;
}

/** Returns a function that puts each forecast of one call into words. A forecast is the least and most
 * seconds left, or null. */
export function timeLeftTeller() {
  let overdueAt = Number.POSITIVE_INFINITY;
  return (/** @type {number[] | null} */ range) => {
    const [now, [least, most]] = [Date.now() / 1000, range ?? [0, 0]];
    if (now > overdueAt) return "longer than was forecast";
    if (most < SHORTEST) return "";
    overdueAt = Math.min(overdueAt, now + 3 * most);
    return most < 1.5 * least
      ? `about ${duration(most)} left`
      : `${duration(Math.max(least, 2))} to ${duration(most)} left`;
  };
}
