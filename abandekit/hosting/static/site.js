// Showing the published site. The service worker answers for its pages from a cache, which is filled here.
import { place } from "./places.js";

/** @type {Record<string, string>} */
const MEDIA_TYPES = { html: "text/html", csv: "text/csv" };
const CACHE = `abandekit site ${place.address}`;
const BASE = `only-in-this-browser/${encodeURIComponent(place.address)}/`;

export const forgetSite = () => caches.delete(CACHE);

/** @param {import("./store.js").Files} files */
export async function openSite(files) {
  await forgetSite();
  const cache = await caches.open(CACHE);
  for (const [path, content] of files) {
    const headers = {
      "Content-Type": `${MEDIA_TYPES[path.split(".").pop() ?? ""] ?? "text/plain"}; charset=utf-8`,
      // The site's pages get an origin of their own, from which they cannot reach the games.
      "Content-Security-Policy": "sandbox allow-scripts allow-downloads",
    };
    if (path.startsWith("site/")) await cache.put(BASE + path, new Response(content, { headers }));
  }
  open(`${BASE}site/index.html`, "_blank", "noopener");
}
