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

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @param {IDBTransactionMode} mode */
async function shelf(mode) {
  if (!database) {
    const opening = indexedDB.open("squaredeal", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("images");
    database = settled(opening);
  }
  return (await database).transaction("images", mode).objectStore("images");
}

/** A key begins with its box's, so that they can all go when it does. @param {string} box @param {string} url */
export async function keepImage(box, url) {
  const key = `${box} ${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  loaded.set(key, url);
  try {
    await settled((await shelf("readwrite")).put(url, key));
  } catch {
    images.areUnstored = true;
  }
  return key;
}

/** @param {string} box */
export const discardImages = (box) =>
  shelf("readwrite").then(
    (store) => store.delete(IDBKeyRange.bound(`${box} `, `${box}!`)),
    () => {},
  );

/** @param {string} key @returns {Promise<string>} */
export async function fetchImage(key) {
  const url =
    loaded.get(key) ||
    (await shelf("readonly")
      .then((store) => settled(store.get(key)))
      .catch(() => ""));
  loaded.set(key, url ?? "");
  return url ?? "";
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
