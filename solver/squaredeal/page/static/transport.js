/** Carries calls to the server. The static site has a file of this name that runs them in the browser instead. */
import { render } from "./render.js";

const GONE = "squaredeal is not answering. Your work is kept. Start it again on your computer.";
const NEW_CODE = "squaredeal has been started again on your computer. Scan its new code. Your work is kept.";
export const abilities = { pdf: true, isPublic: false };
let trouble = "";
let onBack = () => {};

/** What the owner should know about the solver just now. @returns {{words: string, progress?: number} | undefined} */
export const condition = () => (trouble ? { words: trouble } : undefined);

/** @param {() => void} then It is called each time that a server which was gone answers again. */
export function whenBack(then) {
  onBack = then;
}

async function awaitServer() {
  if (trouble) return;
  trouble = GONE;
  while (trouble) {
    const reply = await fetch("icon.svg", { cache: "no-store" }).catch(() => null);
    trouble = reply?.ok ? "" : reply?.status === 403 ? NEW_CODE : GONE;
    render();
    if (trouble) await new Promise((resolve) => setTimeout(resolve, 1500));
  }
  onBack();
}

/** @param {Response} response */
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

/** Runs a call, and tells each piece of its news. Dropping the request stops its work on the server.
 * @param {string} name @param {string} body @param {AbortSignal} signal @param {(news: any) => void} tell */
export async function send(name, body, signal, tell) {
  try {
    for await (const news of linesOf(await fetch(`api/${name}`, { method: "POST", body, signal }))) {
      tell(news);
      if (news.result || news.error) return;
    }
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof DOMException || error instanceof SyntaxError))
      throw error;
  }
  if (!signal.aborted) awaitServer();
}
