/** Where the tiles come from: an example, blank tiles, or a pasted or dropped file. */
import { Task } from "./api.js";
import { button, card, choice, download, entry, html, redraw, row, stack, text } from "./dom.js";
import { adopt, blankPuzzle, save, work } from "./store.js";

const STARTS = [
  ["", "Choose…"],
  ["5x5", "Square Deal, 5x5"],
  ["4x6", "Square Deal, 4x6"],
  ["macmahon", "MacMahon's squares"],
  ["pictures", "Halves of pictures, 3x3"],
  ["tetravex", "TetraVex, 3x3"],
  ["framed", "A framed 5x5"],
  ["blank", "Blank tiles"],
];
const LARGEST = 2_000_000; // bytes

/** @param {Blob} blob @returns {Promise<string>} */
function inBase64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(blob);
  });
}

/** @param {() => void} onOpen @returns {{panel: HTMLElement, read: (file: Blob) => Promise<void>}} */
export function opening(onOpen) {
  const [task, notices, said] = [new Task("Reading"), stack(), { board: "", match: "", order: "" }];

  /** @param {string} call @param {Record<string, string>} data */
  async function open(call, data) {
    redraw(notices);
    const answer = await task.run(call, data);
    if (!answer) return;
    redraw(notices, ...answer.notices.map((/** @type {string} */ words) => text(words, "soft")));
    adopt(answer.puzzle);
    onOpen();
  }

  /** @param {Blob} file */
  async function read(file) {
    details.open = true;
    await open("read", { content: await inBase64(file.slice(0, LARGEST + 1)), ...said });
  }

  const starts = choice("Start from", "", STARTS, (name) => {
    Object.assign(starts.control ?? {}, { value: "" });
    if (name !== "blank") return open("start", { name });
    adopt(blankPuzzle(3, 3), ["red", "green", "blue", "yellow"]);
    onOpen();
  });
  const pasted = html(
    "textarea",
    { rows: 5, "aria-label": "Tiles as text", placeholder: "red green blue blue\nred red green blue" },
    work.pasted,
  );
  pasted.oninput = () => {
    work.pasted = pasted.value;
    save();
  };
  const picker = html("input", { type: "file", hidden: true });
  picker.onchange = async () => {
    if (picker.files?.length) await read(picker.files[0]);
    picker.value = "";
  };
  const details = html(
    "details",
    {},
    html("summary", {}, "Paste text, or open a file"),
    stack(
      text(
        "One tile on each line, clockwise from the top. You can also drop a file anywhere on this screen.",
        "soft",
      ),
      pasted,
      row(
        entry("Board", "", (board) => Object.assign(said, { board }), { placeholder: "4x6", size: 5 }),
        entry("Edge order", "", (order) => Object.assign(said, { order }), { placeholder: "trbl", size: 5 }),
        choice(
          "Edges meet",
          "",
          [
            ["", "As the file says"],
            ["same", "The same colour"],
            ["halves", "Their other half"],
          ],
          (match) => Object.assign(said, { match }),
        ),
      ),
      row(
        button("Read the text", () => read(new Blob([pasted.value])), { class: "main" }),
        button("Open a file…", () => picker.click()),
        picker,
      ),
    ),
  );
  const keep = button("Save as a file", () => download("puzzle.json", `${JSON.stringify(work.puzzle)}\n`));
  return { panel: card("", row(starts, keep), details, task.status, notices), read };
}
