// The service, reached in workers: one for what must be quick, and one that is started for long work.
import { Refusal } from "../../workbench/static/controller.js";
import { place } from "./places.js";
import { apply, differences, Store } from "./store.js";

/** @typedef {import("./store.js").Files} Files */

// Python cannot be interrupted, and starting it again takes longer than most work has left.
const MILLISECONDS_BEFORE_KILLING = 4000;
// A game that is being saved has its draft.
const SAFE_TO_LEAVE = ["look", "watch", "save", "example"];

class Python {
  /** The files that it has. @type {Files} */
  #files = new Map();
  /** It answers in the order of the calls. @type {{resolve: Function, reject: Function, onProgress?: Function}[]} */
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

  /** The answer, and what it has changed of the files. @param {string} name @param {object} message @param {Files} [files] @param {Function} [onProgress] */
  async call(name, message, files, onProgress) {
    await this.ready;
    const theirs = files && differences(this.#files, files);
    apply(this.#files, theirs ?? []);
    this.#worker.postMessage({ name, message: JSON.stringify(message), changes: theirs });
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

/** The calls under way that leaving the page could lose. @type {Set<unknown>} */
export const changing = new Set();
export const store = new Store(place);
export const quick = new Python();
/** @type {Python | undefined} */
let slow;
/** One long work at a time. @type {Promise<unknown>} */
let working = Promise.resolve();

/** @type {import("../../workbench/static/types.js").Service["work"]} */
async function longWork(name, message, onProgress, signal) {
  signal.throwIfAborted();
  slow ??= new Python();
  const python = slow;
  const giveUp = () => {
    python.kill();
    slow = undefined;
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
  const { answer, changes } = await python.call(name, message, store.files, onProgress).finally(() => {
    signal.onabort = null;
    clearTimeout(timer);
  });
  signal.throwIfAborted();
  // Only publishing changes files, and only those of the site, where the later one may win.
  await store.inTurn(async () => apply(store.files, changes));
  return answer;
}

/** @type {import("../../workbench/static/types.js").Service} */
export const service = {
  async ask(name, message) {
    // A move needs no file, and waits for none.
    if (name === "act") return (await quick.call(name, message)).answer;
    const turn = quick.ready.then(() =>
      store.inTurn(async () => {
        const { answer, changes } = await quick.call(name, message, store.files);
        apply(store.files, changes);
        return answer;
      }),
    );
    if (!SAFE_TO_LEAVE.includes(name)) changing.add(turn);
    const answer = await turn.finally(() => changing.delete(turn));
    // As if no answer had come, the game is then kept as a draft, and saving is tried again.
    if (name === "save" && store.trouble) throw new Refusal("It cannot be stored", true);
    return answer;
  },

  work(name, message, onProgress, signal) {
    const work = working.then(() => longWork(name, message, onProgress, signal));
    working = work.catch(() => {});
    return Promise.race([work, new Promise((_, reject) => signal.addEventListener("abort", reject))]);
  },
};
