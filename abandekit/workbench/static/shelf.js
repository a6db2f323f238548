// The shelf, on which the browser keeps what is in no file yet.

/** @param {string} prefix Keeps the folders apart. @returns {import("./types.js").Shelf} */
export const shelfOf = (prefix) => ({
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
      const own = Object.entries(localStorage).filter(([key]) => key.startsWith(prefix));
      return Object.fromEntries(own.map(([key, text]) => [key.slice(prefix.length), JSON.parse(text)]));
    } catch {
      return {};
    }
  },
});
