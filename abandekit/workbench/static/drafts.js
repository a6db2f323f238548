// The draft store. It keeps work that is not saved in a file yet in the browser's localStorage.

/**
 * Return the draft store of one folder. Its keys in localStorage all begin with `prefix`.
 * @param {string} prefix @returns {import("./types.js").DraftStore}
 */
export const openDraftStore = (prefix) => ({
  put(key, value) {
    try {
      if (value) localStorage.setItem(prefix + key, JSON.stringify(value));
      else localStorage.removeItem(prefix + key);
      return true;
    } catch {
      return false;
    }
  },
  all() {
    try {
      const items = Object.entries(localStorage).filter(([key]) => key.startsWith(prefix));
      return Object.fromEntries(items.map(([key, text]) => [key.slice(prefix.length), JSON.parse(text)]));
    } catch {
      return {};
    }
  },
});
