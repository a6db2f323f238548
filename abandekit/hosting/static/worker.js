// The web worker that runs the service (see in_browser.py). The worker's name is the name of the event.
import { startPython } from "./python.js";

const base = new URL("../../", import.meta.url).href;
const plainFetch = fetch;

/** @type {Promise<Record<string, number>>} */
const sizes = plainFetch(`${base}sizes.json`).then((response) => response.json());

/**
 * Report the progress of a download to the page. Throw an error if the file does not have the expected size.
 * @param {Response} response
 */
async function follow(response) {
  const name = response.url.split("/").pop() ?? "";
  let size = 0;
  const write = (/** @type {Uint8Array} */ piece) => {
    size += piece.length;
    postMessage({ loaded: piece.length });
  };
  await response.body?.pipeTo(new WritableStream({ write }));
  if (size !== (await sizes)[name]) throw new Error(`${name} is missing or incomplete`);
}

// Pyodide downloads its files without reporting progress or a truncated file, so we wrap `fetch` to watch it.
globalThis.fetch = async (/** @type {RequestInfo | URL} */ address, options = {}) => {
  const response = await plainFetch(address, options);
  follow(response.clone()).catch(({ message }) => postMessage({ failure: message }));
  const type = response.url.endsWith(".wasm") && "application/wasm";
  // Browsers insist on that media type for WebAssembly, but not every web server sends it.
  if (!type || response.headers.get("Content-Type") === type) return response;
  return new Response(response.body, { headers: { "Content-Type": type } });
};

const starting = startPython(
  base,
  async (name) => new Uint8Array(await (await fetch(base + name)).arrayBuffer()),
).then((python) => {
  const progress = (/** @type {number} */ done, /** @type {number} */ total) =>
    postMessage({ share: done / total });
  return { python, service: python.pyimport("abandekit.hosting.in_browser").start(self.name, progress) };
});
starting.then(
  () => postMessage({ isReady: true }),
  (error) => postMessage({ failure: lastLine(error) }),
);

/** @param {unknown} error */
const lastLine = (error) => String(error).trim().split("\n").pop();

self.onmessage = async ({ data: { name, request, changes } }) => {
  const { python, service } = await starting;
  try {
    for (const [path, content, time] of changes ?? []) service.put(path, python.toPy(content), time);
    const reply = service.reply(name, request);
    postMessage({ reply, changes: changes ? service.changes().toJs() : [] });
  } catch (error) {
    console.error(error);
    postMessage({
      reply: JSON.stringify({ error: `An unexpected error occurred in abandekit: ${lastLine(error)}` }),
      changes: [],
    });
  }
};
