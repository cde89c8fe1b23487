/** Photographs, and the pictures of tiles. They are too large for local storage, so a box holds only their keys. */
import { render } from "./render.js";

/** The data URL of each image, by its key. An image that is being fetched, or is lost, has "".
 * @type {Map<string, string>} */
const loaded = new Map();
export const images = { areUnstored: false };

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Resolves once a request's transaction is complete. When the quota is full the request itself succeeds, and
 * only then does the transaction abort.
 * @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const committed = (request) =>
  new Promise((resolve, reject) => {
    request.transaction?.addEventListener("complete", () => resolve(request.result));
    request.transaction?.addEventListener("abort", () => reject(request.transaction?.error));
  });

/** @type {Promise<IDBDatabase> | undefined} */
let database;

function connect() {
  const opening = indexedDB.open("squaredeal", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("images");
  database = settled(opening);
  return database;
}

/** Runs a request on the store of images. iOS cuts the connection of a tab that has been in the background,
 * so a failure is tried again on a new one.
 * @template T @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest<T>} use */
async function withStore(mode, use) {
  const attempt = async (/** @type {Promise<IDBDatabase>} */ connection) =>
    committed(use((await connection).transaction("images", mode).objectStore("images")));
  return attempt(database ?? connect()).catch(() => attempt(connect()));
}

/** Stores an image, and resolves to its new key. The key begins with the box's id, so that a box's images can
 * be deleted with it.
 * @param {string} box @param {string} url */
export const keepImage = (box, url) =>
  keepImageAs(`${box} ${crypto.getRandomValues(new Uint32Array(2)).join("-")}`, url);

/** @param {string} key @param {string} url */
export async function keepImageAs(key, url) {
  loaded.set(key, url);
  await withStore("readwrite", (store) => store.put(url, key)).catch(() => {
    images.areUnstored = true;
    render();
  });
  return key;
}

/** Stores any other value that is too large for local storage. A failure is ignored, so it must be one that
 * can be made again.
 * @param {string} key
 * @param {unknown} value */
export const keepOther = (key, value) =>
  withStore("readwrite", (store) => store.put(value, key)).catch(() => {});

/** @param {string} key @returns {Promise<any>} */
export const otherKept = (key) => withStore("readonly", (store) => store.get(key)).catch(() => undefined);

/** @param {string} box */
export const discardImages = (box) =>
  withStore("readwrite", (store) => store.delete(IDBKeyRange.bound(`${box} `, `${box}!`))).catch(() => {});

/** @param {string} key @returns {Promise<string>} */
export async function fetchImage(key) {
  const url =
    loaded.get(key) || (await withStore("readonly", (store) => store.get(key)).catch(() => "")) || "";
  loaded.set(key, url);
  return url;
}

/** The data URL of an image, or "" until it has been fetched. The page is then drawn again.
 * @param {string} key */
export function imageOf(key) {
  if (!loaded.has(key)) {
    loaded.set(key, "");
    fetchImage(key).then(render);
  }
  return loaded.get(key) ?? "";
}

/** Decodes an image. The promise is rejected if the browser cannot read it. @param {string} url */
export async function decoded(url) {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  return image;
}
