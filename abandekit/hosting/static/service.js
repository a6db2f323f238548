// Sends the page's requests to Python in web workers. This replaces workbench/static/api.js in a bundle.
// The main worker answers the quick calls. A second worker is started when the first long call needs it.
import { Refusal } from "../../workbench/static/controller.js";
import { place } from "./places.js";
import { apply, differences, Store, storedAt } from "./store.js";

/** @typedef {import("./store.js").Files} Files */

// Python cannot be interrupted, and restarting it is slow. So a cancelled call gets this long to end by itself.
const MILLISECONDS_BEFORE_KILLING = 4000;
// Closing the page during these calls loses nothing. A game that is being saved still has its draft.
const SAFE_TO_LEAVE = ["look", "watch", "save", "example"];

/** A web worker that runs the service. */
class Python {
  /** The files as the worker has them. @type {Files} */
  #files = new Map();
  /**
   * The calls that await an answer. The worker answers them in order.
   * @type {{resolve: Function, reject: Function, onProgress?: Function}[]}
   */
  #waiting = [];
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: place.name });
  /** @type {(bytes: number) => void} */
  onLoading = () => {};

  ready = new Promise((resolve, reject) => {
    const fail = (/** @type {string} */ why) =>
      reject(new Refusal(`The program could not be started: ${why}`));
    this.#worker.onerror = (event) => fail(event.message ?? "a script is missing, or the browser is too old");
    this.#worker.onmessage = ({ data }) => {
      if (data.failure) fail(data.failure);
      else if (data.isReady) resolve(null);
      else if (data.loaded) this.onLoading(data.loaded);
      else if (data.reply) this.#waiting.shift()?.resolve(data);
      else this.#waiting[0]?.onProgress?.(data.share);
    };
  });

  /**
   * Send `files` to the worker and run a call. Return the answer, and the changes that the call made to the files.
   * @param {string} name @param {object} request @param {Files} [files] @param {Function} [onProgress]
   */
  async call(name, request, files, onProgress) {
    await this.ready;
    const toSend = files && differences(this.#files, files);
    apply(this.#files, toSend ?? []);
    const dated = toSend?.map(([path, content]) => [path, content, (content && storedAt.get(content)) ?? 0]);
    this.#worker.postMessage({ name, request: JSON.stringify(request), changes: dated });
    const { reply, changes } = await new Promise((resolve, reject) =>
      this.#waiting.push({ resolve, reject, onProgress }),
    );
    apply(this.#files, changes);
    const { answer, error } = JSON.parse(reply);
    if (error) throw new Refusal(error);
    return { answer, changes };
  }

  kill() {
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(new Refusal("Cancelled"));
  }
}

/** The running calls whose changes would be lost if the page were closed now. @type {Set<unknown>} */
export const pendingChanges = new Set();
export const store = new Store(place);
export const mainWorker = new Python();
/** @type {Python | undefined} */
let secondWorker;
/** Makes the long calls run one after another. @type {Promise<unknown>} */
let working = Promise.resolve();

/** @type {import("../../workbench/static/types.js").Service["work"]} */
async function longWork(name, request, onProgress, signal) {
  signal.throwIfAborted();
  secondWorker ??= new Python();
  const python = secondWorker;
  const giveUp = () => {
    python.kill();
    secondWorker = undefined;
  };
  await python.ready.catch((error) => {
    giveUp();
    throw error;
  });
  await store.refresh();
  signal.throwIfAborted();
  let timer = 0;
  signal.onabort = () => {
    timer = setTimeout(giveUp, MILLISECONDS_BEFORE_KILLING);
  };
  const { answer, changes } = await python.call(name, request, store.files, onProgress).finally(() => {
    signal.onabort = null;
    clearTimeout(timer);
  });
  signal.throwIfAborted();
  // Publishing is the only long call that writes. It writes only the site, so it can safely overwrite newer files.
  await store.inTurn(async () => apply(store.files, changes));
  return answer;
}

/** @type {import("../../workbench/static/types.js").Service} */
export const service = {
  async ask(name, request) {
    // An action on the open game uses no files, so it does not wait for the storage.
    if (name === "act") return (await mainWorker.call(name, request)).answer;
    const turn = mainWorker.ready.then(() =>
      store.inTurn(async () => {
        const { answer, changes } = await mainWorker.call(name, request, store.files);
        apply(store.files, changes);
        return answer;
      }),
    );
    if (!SAFE_TO_LEAVE.includes(name)) pendingChanges.add(turn);
    const answer = await turn.finally(() => pendingChanges.delete(turn));
    // A failure to store counts as no answer. The controller then keeps the draft, and tries to save again later.
    if (name === "save" && store.error) throw new Refusal("The browser cannot store the game", true);
    return answer;
  },

  work(name, request, onProgress, signal) {
    const work = working.then(() => longWork(name, request, onProgress, signal));
    working = work.catch(() => {});
    return Promise.race([work, new Promise((_, reject) => signal.addEventListener("abort", reject))]);
  },
};
