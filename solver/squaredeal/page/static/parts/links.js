/** Links that carry a puzzle in their fragment, which no server sees. */
import { request } from "../api.js";
import { h } from "../dom.js";
import { onLeaving } from "../passing.js";
import { render } from "../render.js";
import {
  boxCalled,
  change,
  hasUnstoredWork,
  history as newHistory,
  newId,
  open,
  set,
  setting,
  shelf,
  shelve,
} from "../store.js";
import { abilities } from "../transport.js";
import { announced, button, entry, row, text } from "./controls.js";
import { hasDoubts, solversPuzzle, unpainted } from "./draft.js";
import { canonicalForm, inNeutralOrder } from "./sameness.js";
import { withShots } from "./shots.js";
import { sentence } from "./words.js";

/** @import { Child } from "../dom.js" */
/** @import { Pin, Puzzle, Tiles } from "../types.js" */

const MOST_CHARACTERS = 100_000;
const TOO_LONG = `the limit is ${MOST_CHARACTERS.toLocaleString("en")} characters`;
const SCREENS = { puzzle: "#solve", play: "#solitaire" };
const IS_PRIVATE = !abilities.isPublic;
/** Why the last link could not be opened. */
let fault = "";
/** The puzzle whose link is on show, and whether it was copied. */
let shared = { data: "", note: "" };

/** A link that stays in the address, because its puzzle is not safe on the shelf; and the screen that it shows. */
let kept = { hash: "", screen: "" };

/** Clears the message about a bad link. It also takes the link out of the address, or a reload would
 * complain again. */
function dismiss() {
  if (fault && location.hash === kept.hash) history.replaceState(null, "", `${location.pathname}#puzzles`);
  fault = "";
}
onLeaving("screen", () => location.hash === kept.hash || dismiss());

export const linkNews = () =>
  fault && h("div", { class: "finding refusal" }, text(fault, "bad"), row(button("Dismiss", dismiss)));

/** The address of the screen to draw. */
export const addressOnShow = () => (location.hash === kept.hash && kept.screen) || location.hash;

/** @param {string} hash */
export const isLink = (hash) => /^#(puzzle|play)=/.test(hash);

/** @param {string} data In base64url. A link that ended a sentence may bring its punctuation along. */
function unpacked(data) {
  const bare = decodeURIComponent(data).replace(/[=\s.,;:!?)\]'">]+$/, "");
  const content = bare.replaceAll("-", "+").replaceAll("_", "/");
  const binary = atob(content);
  const puzzle = JSON.parse(new TextDecoder().decode(Uint8Array.from(binary, (each) => each.charCodeAt(0))));
  const name = [puzzle.name, puzzle.title].find((each) => typeof each === "string" && each.trim());
  return { content: btoa(binary), name: name?.trim().slice(0, 60) ?? "A shared puzzle" };
}

/** Starts a shared challenge in a box's solitaire. Undo brings back any game that it replaces.
 * @param {string} id @param {Pin[]} clues */
function beginChallenge(id, clues) {
  const own = boxCalled(id);
  if (!own || JSON.stringify(own.solitaire.now.clues) === JSON.stringify(clues)) return;
  const game = { source: own.tiles.now, level: "shared", clues, laid: [], isShared: true };
  change("solitaire", (now) => Object.assign(now, game), { id });
}

/** Puts the puzzle on the shelf, unless it is there already. A challenge's pins belong to its game, and not to the
 * puzzle, which can then give other challenges. Resolves to a fault, or to "".
 * @param {string} data @param {boolean} isChallenge */
async function receive(data, isChallenge) {
  if (data.length > MOST_CHARACTERS) return `this link is too long: ${TOO_LONG}`;
  const given = await Promise.resolve(data)
    .then(unpacked)
    .catch(() => undefined);
  if (!given) return "this link is damaged. It may have been cut short, so ask for it again";
  const { result, error } = await request("read", { content: given.content });
  if (!result) return `this link's puzzle cannot be opened: ${error}`;
  const { puzzle } = result.draft;
  const clues = isChallenge ? puzzle.place.splice(0) : [];
  if (clues.length && !result.art?.length) puzzle.tiles = inNeutralOrder(puzzle);
  const same = shelf().find(
    (each) => !each.removed && canonicalForm(each.tiles.now.puzzle) === canonicalForm(puzzle),
  );
  const id = same?.id ?? newId();
  if (same) open(id);
  else shelve(given.name, { id, tiles: newHistory(await withShots(id, result)) });
  if (clues.length) beginChallenge(id, clues);
  return "";
}

/** If the address is a link, opens its puzzle. Once that is stored, the address becomes that of the screen, so a
 * reload adds nothing. Until then the link stays, so a reload tries it again. */
export async function followLink() {
  const { hash } = location;
  if (!isLink(hash)) return;
  const refusal = await receive(hash.slice(hash.indexOf("=") + 1), hash.startsWith("#play"));
  fault = refusal && sentence(refusal);
  const screen = fault ? "#puzzles" : hash.startsWith("#play") ? SCREENS.play : SCREENS.puzzle;
  if (fault || hasUnstoredWork()) kept = { hash, screen };
  else if (location.hash === hash) history.replaceState(null, "", location.pathname + screen);
  render();
}

/** @param {object} value */
const packed = (value) =>
  btoa(
    Array.from(new TextEncoder().encode(JSON.stringify(value)), (byte) => String.fromCharCode(byte)).join(""),
  )
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replace(/=+$/, "");

/** A Share button, and then its link. @param {keyof SCREENS} kind @param {string} name @param {Tiles} tiles
 * @param {Partial<Puzzle>} more @returns {Child[]} */
export function sharing(kind, name, tiles, more = {}) {
  const data = packed({
    ...solversPuzzle(tiles),
    ...more,
    ...(kind === "play" && { tiles: inNeutralOrder(tiles.puzzle) }),
    name,
  });
  const address = `${(IS_PRIVATE && setting("site").split("#")[0]) || location.origin + location.pathname}#${kind}=${data}`;
  const obstacle =
    (unpainted(tiles.puzzle) && "Paint every edge first.") ||
    (hasDoubts(tiles) && "Settle the doubts about the photograph first.") ||
    (data.length > MOST_CHARACTERS && `This is too large for a link: ${TOO_LONG}. Save it as a file.`);
  async function share() {
    shared = { data, note: "" };
    if (obstacle) return;
    const sent = navigator.share
      ? navigator.share({ title: name, url: address }).then(() => "")
      : navigator.clipboard?.writeText(address).then(() => "The link is copied.");
    shared.note = (await sent?.catch(() => "")) ?? "";
    render();
  }
  const field = h("input", {
    readonly: true,
    value: address,
    "aria-label": "The link",
    onfocus: (/** @type {any} */ event) => event.target.select(),
  });
  const shown = obstacle
    ? [text(obstacle, "bad")]
    : [
        field,
        text(`${shared.note} It carries the tiles and rules, and no pictures.`, "soft"),
        IS_PRIVATE &&
          !setting("site") &&
          text(
            "It opens only where this computer can be reached. For anyone else, give the address of a squaredeal site.",
            "soft",
          ),
        IS_PRIVATE &&
          entry("The site's address", setting("site"), (typed) => set("site", typed.trim()), { type: "url" }),
      ];
  return [row(button("Share", share)), announced("link", ...(shared.data === data ? shown : []))];
}
