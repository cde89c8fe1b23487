/** Numbers and findings, in an owner's words. */
import { h } from "../dom.js";
import { button, progress, row, text } from "./controls.js";

/** @import { Call } from "../api.js" */
/** @import { Child } from "../dom.js" */
/** @import { Finding, Remedy } from "../types.js" */

const SIDES = { t: "top", r: "right", b: "bottom", l: "left" };

/** @param {number | bigint} number @param {string} noun */
export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${Number(number) === 1 ? "" : "s"}`;

/** Puts an estimate into words, such as "14 quintillion".
 * @param {string} scientific such as "1.4e+19", which may be past the range of a number */
export function roughly(scientific, divisor = 1) {
  const names = ["million", "billion", "trillion", "quadrillion", "quintillion", "sextillion"];
  const [whole, power] = scientific.split("e").map(Number);
  const [mantissa, shift] = (whole / divisor).toExponential(1).split("e").map(Number);
  const exponent = power + shift;
  if (exponent < 6) return Math.max(1, Math.round(mantissa * 10 ** exponent)).toLocaleString("en");
  const name = names[Math.floor(exponent / 3) - 2];
  return name
    ? `${Number((mantissa * 10 ** (exponent % 3)).toPrecision(2))} ${name}`
    : `${mantissa} × 10^${exponent}`;
}

/** @param {string} clause */
export const sentence = (clause) =>
  clause[0].toUpperCase() + clause.slice(1) + (/[.?!]$/.test(clause) ? "" : ".");

/** Puts a finding into words. A line's number is given only if the owner can see the text.
 * @param {Finding} finding @param {boolean} isOfText */
function said({ kind, fact, line, joiner, tiles, level }, isOfText) {
  if (kind === "proof") return `The reason: ${fact}`;
  if (kind === "repair") return `Probably a slip. ${fact}`;
  if (kind === "order")
    return "a guess: there would be a tiling if the file lists edges in one of these orders. Hold a tile against the box to tell";
  const place =
    isOfText && line ? `line ${line}` : level === "refusal" && tiles.length === 1 && `tile ${tiles[0]}`;
  return place ? place + (joiner || ": ") + fact : joiner === " " ? `the file ${fact}` : fact;
}

/** @param {Remedy} remedy */
function labelOf({ rule, value, label }) {
  return rule === "order" && /^[trbl]{4}$/.test(String(value))
    ? sentence([...String(value)].map((side) => Object(SIDES)[side]).join(", "))
    : label;
}

/** @param {Finding} finding @param {((remedy: Remedy) => void) | null} apply @param {Child[]} more */
export function findingView(finding, apply, isOfText = false, ...more) {
  const remedies = apply ? finding.remedies.filter(({ label }) => label) : [];
  return h(
    "div",
    { class: `finding ${finding.level}`, key: finding.kind },
    text(sentence(said(finding, isOfText))),
    row(...remedies.map((remedy) => button(labelOf(remedy), () => apply?.(remedy))), ...more),
  );
}

/** How a call is going, or why it failed. @param {Call<unknown> | undefined} call @param {string} activity */
export function status(call, activity) {
  if (call?.finding) return findingView(call.finding, null);
  return call?.error ? text(sentence(call.error), "bad") : progress(call, activity);
}
