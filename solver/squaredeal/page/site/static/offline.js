/** A service worker that keeps one build's files, so that the site works offline. It never touches the shelf. */

/** @type {any} */
const worker = self;
const PREFIX = `squaredeal ${worker.registration.scope} `; // one host may have several sites
const CACHE = `${PREFIX}{digest}`;

async function keepThisBuild() {
  const fresh = (/** @type {string} */ name) => new Request(name, { cache: "no-cache" });
  const names = Object.keys(await (await fetch(fresh("files.json"))).json());
  // Some hosts redirect index.html to its folder, and a browser shows no page from a redirect that was kept.
  // OpenCV is kept apart, once a photograph has called for it.
  const wanted = ["./", "files.json", ...names.filter((name) => !/^(index\.html|opencv-.*)$/.test(name))];
  await (await caches.open(CACHE)).addAll(wanted.map(fresh));
  await worker.skipWaiting();
}

async function dropOtherBuilds() {
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const address = request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  return (
    (await caches.match(address, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true })) ??
    fetch(request)
  );
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(keepThisBuild());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(dropOtherBuilds());
worker.onfetch = (/** @type {any} */ event) =>
  event.request.url.startsWith(worker.registration.scope) && event.respondWith(answer(event.request));
