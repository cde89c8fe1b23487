/** Calls to the server. Dropping a request stops its work there. */
import { banner, button, html, redraw, text } from "./dom.js";

/** @typedef {Record<string, any>} Data */

const GONE = "squaredeal is not answering. Your work is kept. Start it again with “squaredeal serve”.";
/** @type {Set<Task>} */
const running = new Set();
let isGone = false;

/** Announces "reconnected" on the window once the server is back. */
async function awaitServer() {
  banner(GONE);
  if (isGone) return;
  isGone = true;
  while (!(await fetch("icon.svg", { cache: "no-store" }).catch(() => null))) {
    await new Promise((resolve) => setTimeout(resolve, 1500));
  }
  isGone = false;
  banner("");
  window.dispatchEvent(new Event("reconnected"));
}

/** @param {Response} response @returns {AsyncGenerator<Data>} */
async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
  if (rest) yield JSON.parse(rest);
}

/** One kind of work. A new run stops the one before, whose news is never heard again. */
export class Task {
  /** Shows the progress, with a Stop button, or else the error. */
  status = html("div", { class: "stack", role: "status" });
  error = "";
  /** @type {AbortController | null} */
  #request = null;

  /** @param {string} doing */
  constructor(doing = "Working") {
    this.doing = doing;
  }

  stop() {
    this.#request?.abort();
    this.#request = null;
    running.delete(this);
    this.#show();
  }

  /** @param {Node[]} children */
  #show(...children) {
    redraw(this.status, ...children);
  }

  /** Resolves to null if it fails or is stopped.
   * @param {string} name @param {Data} data @param {(partial: Data) => void} onPartial @returns {Promise<Data | null>} */
  async run(name, data, onPartial = () => {}) {
    this.stop();
    const request = new AbortController();
    const [bar, note] = [html("progress"), text(`${this.doing}…`, "soft")];
    const halt = button("Stop", () => {
      this.stop();
      this.#show(text("Stopped.", "soft"));
    });
    const delay = setTimeout(
      () => request.signal.aborted || this.#show(bar, html("div", { class: "row" }, halt, note)),
      350,
    );
    this.#request = request;
    this.error = "";
    running.add(this);
    try {
      const response = await fetch(`api/${name}`, {
        method: "POST",
        body: JSON.stringify(data),
        signal: request.signal,
      });
      for await (const news of linesOf(response)) {
        if (request.signal.aborted) return null;
        if (news.progress) bar.value = news.progress;
        if ("note" in news) note.textContent = `${this.doing}… ${news.note}`;
        if (news.partial) onPartial(news.partial);
        if (news.result || news.error) {
          this.stop();
          this.error = news.error ?? "";
          if (news.error) this.#show(text(news.error, "bad"));
          return news.result ?? null;
        }
      }
    } catch (error) {
      if (!(error instanceof TypeError || error instanceof DOMException)) throw error;
    } finally {
      clearTimeout(delay);
    }
    if (!request.signal.aborted) {
      this.stop();
      awaitServer();
    }
    return null;
  }
}

export function stopAll() {
  for (const task of running) task.stop();
}

/** A count, which is too large for a Number. @param {string} digits */
export const grouped = (digits) => BigInt(digits).toLocaleString("en");

/** An estimate in words, such as "14 quintillion". @param {string} scientific such as "1.4e+19" */
export function inWords(scientific) {
  const names = ["million", "billion", "trillion", "quadrillion", "quintillion", "sextillion"];
  const [mantissa, exponent] = scientific.split("e").map(Number);
  if (exponent < 6) return Math.max(1, Math.round(Number(scientific))).toLocaleString("en");
  const name = names[Math.floor(exponent / 3) - 2];
  return name
    ? `${Number((mantissa * 10 ** (exponent % 3)).toPrecision(2))} ${name}`
    : `${mantissa} × 10^${exponent}`;
}
