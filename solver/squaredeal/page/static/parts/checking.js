/** Whether the tiles have a tiling and, if not, what is known of why. A guess is never offered as a mend. */
import { act, ask, doing } from "../api.js";
import { h } from "../dom.js";
import { box, boxCalled, change } from "../store.js";
import { button, link, row, text } from "./controls.js";
import { readingNews } from "./doubts.js";
import { doubtedEdges, edit, hasDoubts, solversPuzzle, unpainted, widerDoubts } from "./draft.js";
import { counted, findingView, sentence, status } from "./words.js";

/** @import { Call } from "../api.js" */
/** @import { Child } from "../dom.js" */
/** @import { Finding, Remedy, Replies, Tiles } from "../types.js" */

const DROPPABLE = ["border", "wrap", "side", "hole", "place", "rim"];

/** @param {Remedy} remedy */
function applyRemedy(remedy) {
  const { rule, value } = remedy;
  const {
    id,
    tiles: { now },
  } = box();
  const { puzzle, colours } = now;
  const settled = {
    ...(["match", "pair", "as_written"].includes(rule) && { vouched: true }),
    ...(rule === "border" && { asksBorder: false }),
  };
  // On the page every name is taken as it is written, so that remedy changes no rule.
  if (rule === "as_written") return edit((tiles) => Object.assign(tiles, settled));
  act("amend", "amend", { puzzle, colours, rule, value }, (draft) => {
    // If the tiles were changed while this was being answered, it is asked again, so that the change is kept.
    if (JSON.stringify(boxCalled(id)?.tiles.now) === JSON.stringify(now))
      change("tiles", (tiles) => Object.assign(tiles, draft, settled), { id });
    else if (box().id === id) applyRemedy(remedy);
  });
}

/** @param {Finding} finding */
function withRemedies(finding) {
  const { kind, rule, level, remedies, tiles, mend } = finding;
  const canDrop = level === "refusal" && DROPPABLE.includes(rule);
  const repair = () => edit(({ puzzle }) => puzzle.tiles.splice(tiles[0] - 1, 1, mend));
  return findingView(
    { ...finding, remedies: canDrop ? [{ rule, value: null, label: "Drop that rule" }] : remedies },
    applyRemedy,
    false,
    mend.length > 0 && button(`Mend tile ${tiles[0]}`, repair),
    kind === "candidates" && link("Check against the box", "#edges", ""),
  );
}

export class Check {
  /** @param {Tiles} tiles */
  constructor(tiles) {
    this.tiles = tiles;
    this.unpainted = unpainted(tiles.puzzle);
    this.doubtedEdges = doubtedEdges(tiles);
    this.hasPhotoDoubts = hasDoubts(tiles);
    /** @type {Call<Replies["check"]> | undefined} */
    this.call = this.unpainted || tiles.isUnread ? undefined : ask("check", { puzzle: solversPuzzle(tiles) });
    this.known = this.call?.known ?? {};
    // An open doubt is a likelier cause than any that the solver can guess at.
    const causes = this.hasPhotoDoubts ? [] : (this.known.causes ?? []);
    const orders = causes.filter(({ kind }) => kind === "order" && tiles.typed);
    // Some other order often works by chance, so the orders come last, and as one guess.
    this.causes = [
      ...causes.filter(({ kind }) => kind !== "order"),
      ...orders.slice(0, 1).map((first) => ({ ...first, remedies: orders.flatMap((each) => each.remedies) })),
    ];
  }

  /** Whether the tiles may not be the ones in the box, or may not match as the owner means them to. */
  get isInDoubt() {
    return this.hasPhotoDoubts || !!this.known.objections?.length;
  }

  /** Whether direct evidence points at this tile. @param {number} tile */
  suspects(tile) {
    const { objections = [], warnings = [] } = this.known;
    const findings = [...objections, ...warnings, ...this.causes.filter(({ kind }) => kind === "repair")];
    if (this.doubtedEdges.some((doubt) => doubt.tile + 1 === tile)) return true;
    return [...findings, this.call?.finding].some((each) => each?.tiles.includes(tile));
  }

  /** The result of the check in one line, for the bar that stays in view. */
  verdict() {
    if (this.tiles.isUnread) return text("Reading the photograph…", "soft");
    if (this.unpainted) return text(`${counted(this.unpainted, "edge")} still to paint.`);
    if (this.call?.finding) return text(sentence(this.call.finding.fact), "bad");
    if (this.known.objections?.length) return text("There is a question to settle, under Check.", "bad");
    if (this.known.solvable === undefined) return text("Checking…", "soft");
    if (this.isInDoubt)
      return text(`As read so far, there is ${this.known.solvable ? "a" : "no"} tiling.`, "soft");
    return this.known.solvable
      ? text("These tiles have a tiling.", "good")
      : text("✕ These tiles have no tiling.", "bad");
  }

  /** Lists the photograph's doubts, with a link to the screen that settles them. @returns {Child} */
  #pointerToDoubts() {
    const hasOtherPairing = this.known.solvable === false && this.tiles.pairings?.length;
    if (this.tiles.isUnread) return readingNews(this.tiles) || text("Reading the photograph…", "soft");
    if (!this.hasPhotoDoubts && !hasOtherPairing) return false;
    const hasJoins = this.hasPhotoDoubts && this.tiles.shots?.some((shot) => shot?.picture);
    const doubts = [
      ...widerDoubts(this.tiles).map((doubt) => doubt.text),
      this.doubtedEdges.length && `${counted(this.doubtedEdges.length, "edge")} could not be read for sure`,
      hasOtherPairing && "another pairing of the halves looks about as good, and has a tiling",
    ];
    const lines = doubts.map((words) => words && text(sentence(words)));
    return h(
      "div",
      { class: "finding warning", key: "doubts" },
      ...lines,
      row(hasJoins ? link("Check the joins", "#joins") : link("Settle it by sight", "#edges")),
    );
  }

  /** @returns {Child[]} */
  details(pointsToDoubts = true) {
    const { rules, spares, objections = [], warnings = [], solvable } = this.known;
    const tiles = counted(this.tiles.puzzle.tiles.length, "tile");
    return [
      pointsToDoubts && this.#pointerToDoubts(),
      ...[...objections, ...warnings, ...this.causes].map(withRemedies),
      this.call?.finding
        ? withRemedies(this.call.finding)
        : status(this.call, solvable === false ? "Looking for the cause" : "Looking for a tiling"),
      status(doing("amend"), "Changing it"),
      rules &&
        text(`${tiles}${this.tiles.puzzle.repeat ? "" : `, ${spares || "none"} spare`}; ${rules}.`, "soft"),
    ];
  }
}
