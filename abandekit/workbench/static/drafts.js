// What is not saved yet is kept in the browser, so that neither a closed tab nor a stopped server loses it.
import { find } from "./dom.js";

/** @typedef {import("./types.js").Draft} Draft */

const PREFIX = `abandekit ${find('meta[name="abandekit-folder"]').getAttribute("content")} `;

/** False if the browser has no room, or keeps nothing. @param {Draft} draft */
export function keepDraft(draft) {
  try {
    localStorage.setItem(PREFIX + draft.id, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} id */
export function dropDraft(id) {
  if (drafts().some((draft) => draft.id === id)) localStorage.removeItem(PREFIX + id);
}

/** @returns {Draft[]} */
export function drafts() {
  try {
    return Object.entries(localStorage)
      .filter(([key]) => key.startsWith(PREFIX))
      .map(([, text]) => JSON.parse(text));
  } catch {
    return [];
  }
}
