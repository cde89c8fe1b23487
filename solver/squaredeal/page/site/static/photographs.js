/** What a worker needs to read photographs: OpenCV.js, and the browser's own decoding and encoding of pictures. */

const OPENCV = ["opencv-4.12.0.js", "opencv-4.12.0.wasm"];
export const PHOTO_CALLS = ["outline", "scan"];
/** @type {any} */
let cv;
/** The pictures of the call in hand, by their base 64. @type {Map<string, ImageData | undefined>} */
let pictures = new Map();

/** Fetches a file of OpenCV. That is large, so it is fetched only for a first photograph, and is then cached
 * across builds.
 * @param {string} address @param {(note: string) => void} tell */
async function cachedFile(address, tell) {
  const cache = await self.caches?.open("squaredeal OpenCV").catch(() => undefined);
  const kept = await cache?.match(address);
  if (kept) return kept.blob();
  tell("Fetching the reader of photographs, the first time only.");
  const file = await (await fetch(address)).blob();
  await cache?.put(address, new Response(file)).catch(() => {});
  return file;
}

/** @param {Blob} script @param {Blob} wasm */
async function startOpenCV(script, wasm) {
  const module = { exports: /** @type {any} */ ({}) };
  // The script fetches only its WebAssembly, which is already here.
  const fetchWasm = async () => new Response(wasm, { headers: { "Content-Type": "application/wasm" } });
  new Function("module", "fetch", await script.text())(module, fetchWasm);
  await new Promise((ready, fail) =>
    Object.assign(module.exports, { onRuntimeInitialized: () => ready(0), onAbort: fail }),
  );
  Reflect.deleteProperty(module.exports, "then"); // or whatever awaited it would wait for ever
  return module.exports;
}

/** Makes the module through which Python calls OpenCV and gets the pixels of a picture.
 * @param {() => Uint8Array} heap Python's memory, which may move. */
function forPython(heap) {
  /** @type {any[]} */
  let matrices = [];
  /** @type {any} */
  let result;
  const owned = (/** @type {any} */ matrix) => matrices[matrices.push(matrix) - 1];

  /** @param {any} value */
  function argument(value) {
    if (!value.matrix && !value.result) return value;
    const matrix = owned(new cv.Mat(...(value.matrix ?? [])));
    if (value.address) matrix.data.set(heap().subarray(value.address, value.address + matrix.data.length));
    if (value.result || !result) result = matrix;
    return matrix;
  }

  function release() {
    for (const matrix of matrices) matrix.delete();
    [matrices, result] = [[], undefined];
  }

  return {
    pixelsOf: (/** @type {string} */ text) => pictures.get(text),
    callOpenCV(/** @type {string} */ name, /** @type {string} */ given) {
      release();
      const returned = cv[name](...JSON.parse(given).map(argument));
      if (returned instanceof cv.Mat) result = owned(returned);
      return JSON.stringify(
        typeof returned === "number"
          ? returned
          : [result.rows, result.cols, result.channels(), result.depth()],
      );
    },
    copyResultTo(/** @type {number} */ address) {
      heap().set(result.data, address);
      release();
    },
  };
}

/** Decodes a picture onto a canvas, and returns the canvas's context.
 * @param {string} text A picture in base 64. */
async function drawn(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length).map((_, n) => binary.charCodeAt(n));
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  Object.assign(pen, { fillStyle: "grey" }).fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(bitmap, 0, 0);
  bitmap.close();
  return pen;
}

/** @param {string} url @returns {Promise<string>} */
async function asJpeg(url) {
  const blob = await (await drawn(url.split(",")[1])).canvas.convertToBlob({
    type: "image/jpeg",
    quality: 0.88,
  });
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return `data:image/jpeg;base64,${btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))}`;
}

/** Runs a call that has photographs in it, and resolves to its last news.
 * @param {any} pyodide @param {string} folder @param {string} body @param {(note: string) => void} tell
 * @param {() => string} answer */
export async function withPhotographs(pyodide, folder, body, tell, answer) {
  if (!cv) {
    const files = await Promise.all(OPENCV.map((name) => cachedFile(folder + name, tell))).catch(() => {});
    if (!files)
      return JSON.stringify({
        error: "The reader of photographs could not be fetched. Check the connection.",
      });
    tell(" ");
    cv = await startOpenCV(files[0], files[1]);
    pyodide.registerJsModule(
      "browser_photographs",
      forPython(() => pyodide._module.HEAPU8),
    );
  }
  const { image, images = [image] } = JSON.parse(body);
  for (const text of images) {
    const pen = await drawn(text).catch(() => undefined);
    pictures.set(text, pen?.getImageData(0, 0, pen.canvas.width, pen.canvas.height));
    if (pen) pen.canvas.width = 0; // This frees its pixels now, and not at some later collection.
  }
  const news = JSON.parse(answer());
  pictures = new Map();
  if (news.result?.art) news.result.art = await Promise.all(news.result.art.map(asJpeg));
  return JSON.stringify(news);
}
