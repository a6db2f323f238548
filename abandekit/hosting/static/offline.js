// The service worker. It serves the bundle's files from a cache, so that the page works offline. It never touches games.
// bundle.py puts a line in front that defines BUNDLE: the name of the bundle's folder, and each file's digest.
// @ts-nocheck TypeScript cannot use the types of a service worker and those of a page in one project.

const scope = self.registration.scope;
const OURS = `abandekit bundle ${scope} `;

async function install() {
  const index = await fetch("index.html", { cache: "reload" });
  const page = await index.text();
  if (!page.includes(BUNDLE.name) || !page.includes("</html>"))
    throw new Error("the upload of this bundle is not finished");
  const isNew = !(await caches.has(OURS + BUNDLE.name));
  const cache = await caches.open(OURS + BUNDLE.name);
  // A file that the webmaster is still uploading has the wrong digest. The old bundle then stays until a later visit.
  const checked = ([file, integrity]) =>
    new Request(`${BUNDLE.name}/${file}`, { integrity, cache: "no-cache" });
  await cache.addAll(Object.entries(BUNDLE.files).map(checked)).catch(async (error) => {
    if (isNew) await caches.delete(OURS + BUNDLE.name);
    throw error;
  });
  await cache.put(scope, new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  await self.skipWaiting();
}

async function activate() {
  const others = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== OURS + BUNDLE.name);
  // The previous bundle is kept, because a tab that is still open may need more of its files.
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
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
