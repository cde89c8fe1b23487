/** Photographs, and the pictures of tiles. They are too large for local storage, so a box holds only their keys. */
import { render } from "./render.js";

/** Data URLs. An image that is being fetched, or is lost, is "". @type {Map<string, string>} */
const loaded = new Map();
export const images = { areUnstored: false };

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** When the quota is full a request succeeds, and only then does its transaction abort.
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

/** iOS cuts the connection of a tab that has been in the background, so a failure is tried again on a new one.
 * @template T @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest<T>} use */
async function withStore(mode, use) {
  const attempt = async (/** @type {Promise<IDBDatabase>} */ connection) =>
    committed(use((await connection).transaction("images", mode).objectStore("images")));
  return attempt(database ?? connect()).catch(() => attempt(connect()));
}

/** A key begins with its box's, so that they can all go when it does. @param {string} box @param {string} url */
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

/** Anything else that is too large for local storage, and that could be made again. @param {string} key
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

/** For a screen that is being drawn. It is drawn again once the image has come. @param {string} key */
export function imageOf(key) {
  if (!loaded.has(key)) {
    loaded.set(key, "");
    fetchImage(key).then(render);
  }
  return loaded.get(key) ?? "";
}

/** It is refused if the browser cannot read it. @param {string} url */
export async function decoded(url) {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  return image;
}
