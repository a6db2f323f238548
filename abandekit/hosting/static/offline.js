// The service worker. It serves the bundle's files from a cache, so that the page works offline. It never touches games.
// bundle.py puts a line in front that defines BUNDLE: the name of the bundle's folder, and each file's digest.
// @ts-nocheck TypeScript cannot use the types of a service worker and those of a page in one project.

const scope = self.registration.scope;
const OURS = `abandekit bundle ${scope} `;

/** Send the open pages this bundle's name, and the name of a file that could not be stored. See updates.js. */
async function report(failedFile) {
  for (const client of await self.clients.matchAll({ includeUncontrolled: true }))
    if (client.url.startsWith(scope)) client.postMessage({ name: BUNDLE.name, failedFile });
}

async function fail(file) {
  await report(file);
  throw new Error(`${file} is missing or changed`);
}

async function install() {
  const page = await fetch("index.html", { cache: "reload" }).then(
    (response) => response.text(),
    () => "",
  );
  if (!page.includes(BUNDLE.name) || !page.includes("</html>")) await fail("index.html");
  const isNew = !(await caches.has(OURS + BUNDLE.name));
  const cache = await caches.open(OURS + BUNDLE.name);
  // A file that the webmaster is still uploading has the wrong digest. The old bundle then stays until a later visit.
  const files = Object.entries(BUNDLE.files);
  const results = await Promise.allSettled(
    files.map(([file, integrity]) =>
      cache.add(new Request(`${BUNDLE.name}/${file}`, { integrity, cache: "no-cache" })),
    ),
  );
  const failed = files.find((_, index) => results[index].status === "rejected");
  if (failed) {
    if (isNew) await caches.delete(OURS + BUNDLE.name);
    await fail(failed[0]);
  }
  await cache.put(scope, new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  await self.skipWaiting();
}

async function activate() {
  const others = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== OURS + BUNDLE.name);
  // The previous bundle is kept, because a tab that is still open may need more of its files.
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  // Earlier releases kept copies of published sites in caches, and nothing else deletes them.
  for (const name of await caches.keys()) if (name.startsWith("abandekit site ")) await caches.delete(name);
  await self.clients.claim();
  await report();
}

async function answer(request) {
  const { origin, pathname } = new URL(request.url);
  const isThePage = [scope, `${scope}index.html`].includes(origin + pathname);
  const kept = isThePage
    ? caches.match(scope, { cacheName: OURS + BUNDLE.name })
    : caches.match(origin + pathname);
  return (await kept) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
