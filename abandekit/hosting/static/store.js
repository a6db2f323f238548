// The event's files in memory, kept in step with their place. Tabs take turns: each reads what the others have
// stored, does its work, and stores that. What cannot be stored stays in memory, and is tried again with each turn.

/** A content is never changed, only replaced, so that comparing is by identity. @typedef {Map<string, Uint8Array<ArrayBuffer>>} Files */
/** @typedef {[path: string, content: Uint8Array<ArrayBuffer> | undefined][]} Changes */
/** @typedef {AsyncIterable<[string, FileSystemFileHandle | FileSystemDirectoryHandle]>} Entries */

/** @type {Record<string, string>} */
const REASONS = {
  QuotaExceededError: "the storage is full",
  SecurityError: "this browser allows the page no storage, as in a private window",
  NotAllowedError: "the browser needs your permission to use the folder",
  NotFoundError: "the folder is no longer there",
  TypeError: "this browser is too old to store files",
};
const MOST_FILES = 5000;
const MOST_BYTES = 256 * 2 ** 20;

/** What turns the first into the second. Removals come last, after their backups. @param {Files} from @param {Files} to @returns {Changes} */
export function differences(from, to) {
  const paths = new Set([...to.keys(), ...from.keys()]);
  return [...paths].filter((path) => from.get(path) !== to.get(path)).map((path) => [path, to.get(path)]);
}

/** @param {Files} files @param {Changes} changes */
export function apply(files, changes) {
  for (const [path, content] of changes) {
    if (content) files.set(path, content);
    else files.delete(path);
  }
}

/** @param {FileSystemDirectoryHandle} directory @returns {AsyncGenerator<[string, File]>} */
async function* filesIn(directory, prefix = "") {
  for await (const [name, handle] of /** @type {Entries} */ (directory.entries())) {
    if (handle.kind === "directory" && !name.startsWith(".")) yield* filesIn(handle, `${prefix}${name}/`);
    // Chromium writes to a .crswap file first.
    if (handle.kind === "file" && !name.endsWith(".crswap")) yield [prefix + name, await handle.getFile()];
  }
}

const stampOf = (/** @type {File} */ file) => `${file.lastModified} ${file.size}`;

export class Store {
  /** @type {Files} */
  files = new Map();
  /** Why the place could not be read or written at the last turn. @type {Error | undefined} */
  trouble;
  /** The backups made of what was not stored yet when another changed the same file. @type {string[]} */
  setAside = [];
  onTurn = () => {};
  /** @type {Files} */
  #stored = new Map();
  /** @type {Map<string, string>} */
  #stamps = new Map();
  /** @type {Promise<unknown>} */
  #turns = Promise.resolve();

  /** @param {import("./places.js").Place} place */
  constructor(place) {
    this.place = place;
  }

  /** The trouble in words. */
  get reason() {
    return this.trouble ? (REASONS[this.trouble.name] ?? this.trouble.message) : "";
  }

  /** Take over what others have stored. */
  refresh = () => this.inTurn(async () => {});

  get isStored() {
    return !differences(this.#stored, this.files).length;
  }

  /** @template T @param {() => Promise<T>} work @returns {Promise<T>} */
  inTurn(work) {
    const turn = this.#turns.then(async () => {
      const directory = await this.place.directory().catch((error) => this.#note(error));
      // Where storage is forbidden, so are locks.
      if (!directory) return work();
      return navigator.locks.request(`abandekit ${this.place.address}`, async () => {
        this.trouble = undefined;
        await this.#read(directory).catch((error) => this.#note(error));
        try {
          return await work();
        } finally {
          // What has not been read must not be overwritten.
          if (!this.trouble) await this.#write(directory).catch((error) => this.#note(error));
        }
      });
    });
    this.#turns = turn.catch(() => {}).then(() => this.onTurn());
    return turn;
  }

  /** @param {Error} error */
  #note(error) {
    this.trouble = error;
  }

  /** @param {FileSystemDirectoryHandle} directory */
  async #read(directory) {
    /** @type {Map<string, File>} */ const found = new Map();
    let bytes = 0;
    for await (const [path, file] of filesIn(directory)) {
      bytes += file.size;
      if (found.set(path, file).size > MOST_FILES || bytes > MOST_BYTES)
        throw new Error("it has more than 5,000 files or 256 MiB; an event needs a folder of its own");
    }
    for (const path of new Set([...found.keys(), ...this.#stored.keys()])) {
      const file = found.get(path);
      if (file && stampOf(file) === this.#stamps.get(path)) continue;
      const [theirs, ours] = [file && new Uint8Array(await file.arrayBuffer()), this.files.get(path)];
      if (ours && ours !== this.#stored.get(path)) {
        const backup = `${path}.${Date.now()}.bak`;
        this.files.set(backup, ours);
        this.setAside.push(backup);
      }
      apply(this.files, [[path, theirs]]);
      this.#noteStored(path, theirs, file);
    }
  }

  /** @param {FileSystemDirectoryHandle} top */
  async #write(top) {
    for (const [path, content] of differences(this.#stored, this.files)) {
      const folders = path.split("/");
      const name = folders.pop() ?? "";
      let directory = top;
      for (const folder of folders) directory = await directory.getDirectoryHandle(folder, { create: true });
      if (!content) {
        await directory.removeEntry(name);
        this.#noteStored(path);
        continue;
      }
      const handle = await directory.getFileHandle(name, { create: true });
      try {
        // The file keeps its old content until the stream is closed. A pipe that fails also lets go of the file.
        await new Blob([content]).stream().pipeTo(await handle.createWritable());
      } catch (error) {
        if (!this.#stored.has(path)) await directory.removeEntry(name);
        throw error;
      }
      this.#noteStored(path, content, await handle.getFile());
    }
  }

  /** @param {string} path @param {Uint8Array<ArrayBuffer>} [content] @param {File} [file] */
  #noteStored(path, content, file) {
    apply(this.#stored, [[path, content]]);
    this.#stamps.set(path, file ? stampOf(file) : "");
  }
}
