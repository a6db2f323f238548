// The service, reached over HTTP.
import { Refusal } from "./controller.js";

const SILENCE = "The workbench does not answer; it may have been stopped";

/** @param {string} name @param {object} message @param {AbortSignal} [signal] */
async function post(name, message, signal) {
  const options = { method: "POST", body: JSON.stringify(message), signal };
  const response = await fetch(`api/${name}`, options).catch(() => null);
  if (response?.ok) return response;
  const answer = await response?.json().catch(() => null);
  // 403 comes from a server that was started again, and has another address.
  throw new Refusal(answer?.error ?? SILENCE, !answer || response?.status === 403);
}

/** @type {import("./types.js").Service} */
export const service = {
  async ask(name, message) {
    return (await post(name, message)).json().catch(() => Promise.reject(new Refusal(SILENCE, true)));
  },

  // Each line of the answer is JSON.
  async work(name, message, onProgress, signal) {
    const reader = (await post(name, message, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
      const lines = (rest + piece.value).split("\n");
      rest = lines.pop() ?? "";
      for (const { error, result, done, total } of lines.map((line) => JSON.parse(line))) {
        if (error) throw new Refusal(error);
        if (result) return result;
        if (total) onProgress(done / total);
      }
    }
    throw new Refusal(SILENCE, true);
  },
};
