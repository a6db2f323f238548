// Sends the page's requests to the local server. A bundle uses hosting/static/service.js instead.
import { Refusal } from "./controller.js";

const NO_ANSWER = "The workbench does not answer; it may have been stopped";

/** @param {string} name @param {object} request @param {AbortSignal} [signal] */
async function post(name, request, signal) {
  const options = { method: "POST", body: JSON.stringify(request), signal };
  const response = await fetch(`api/${name}`, options).catch(() => null);
  if (response?.ok) return response;
  const answer = await response?.json().catch(() => null);
  // 403 means that the server was restarted with a new key. That counts as no answer, so that no action is dropped.
  throw new Refusal(answer?.error ?? NO_ANSWER, !answer || response?.status === 403);
}

/** @type {import("./types.js").Service} */
export const service = {
  async ask(name, request) {
    return (await post(name, request)).json().catch(() => Promise.reject(new Refusal(NO_ANSWER, true)));
  },

  // The answer is a stream of JSON lines: reports of progress, and finally a result or an error.
  async work(name, request, onProgress, signal) {
    const reader = (await post(name, request, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    // Reading fails if the server is stopped during the call, which then counts as unanswered.
    const read = () => reader?.read().catch(() => null);
    for (let piece = await read(); piece && !piece.done; piece = await read()) {
      const lines = (rest + piece.value).split("\n");
      rest = lines.pop() ?? "";
      for (const { error, result, done, total } of lines.map((line) => JSON.parse(line))) {
        if (error) throw new Refusal(error);
        if (result) return result;
        if (total) onProgress(done / total);
      }
    }
    throw new Refusal(NO_ANSWER, true);
  },
};
