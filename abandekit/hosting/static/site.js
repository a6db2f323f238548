// Shows the published site without a web server. Its files are put into a cache, from which offline.js serves them.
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
      // The sandbox gives the site a separate origin, so that its scripts cannot reach the stored games.
      "Content-Security-Policy": "sandbox allow-scripts allow-downloads",
    };
    if (path.startsWith("site/")) await cache.put(BASE + path, new Response(content, { headers }));
  }
  open(`${BASE}site/index.html`, "_blank", "noopener");
}
