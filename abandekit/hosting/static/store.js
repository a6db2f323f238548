// The store keeps the event's files in memory, and synchronises them with the event's place (see places.js).
//
// Tabs take turns by means of a lock. In its turn, a tab reads what other tabs have stored, does its work, and stores
// the result. A file that cannot be stored stays in memory, and the store tries again in each later turn.

/**
 * Files' contents by their paths. A content is replaced but never modified, so `===` can compare two contents.
 * @typedef {Map<string, Uint8Array<ArrayBuffer>>} Files
 */
/** @typedef {[path: string, content: Uint8Array<ArrayBuffer> | undefined][]} Changes */
/** @typedef {AsyncIterable<[string, FileSystemFileHandle | FileSystemDirectoryHandle]>} Entries */

/** @type {Record<string, string>} */
const REASONS = {
  QuotaExceededError: "the storage is full",
  SecurityError: "this browser allows the page no storage, perhaps because this is a private window",
  NotAllowedError: "the browser needs your permission to use the folder",
  NotFoundError: "the folder is no longer there",
  UnknownError: "this browser refuses to store files, perhaps because this is a private window",
};
const MOST_FILES = 5000;
const MOST_BYTES = 256 * 2 ** 20;

/**
 * Return the changes that turn `from` into `to`. Deletions come last, so that a file's backup is written first.
 * @param {Files} from @param {Files} to @returns {Changes}
 */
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

/** The time at which each content was stored, in milliseconds. @type {WeakMap<object, number>} */
export const storedAt = new WeakMap();

const stampOf = (/** @type {File} */ file) => `${file.lastModified} ${file.size}`;

export class Store {
  /** @type {Files} */
  files = new Map();
  /** Why the place could not be read or written in the last turn. @type {Error | undefined} */
  error;
  /**
   * The paths of new backups. A backup is made if another tab changes a file that this tab has not yet stored.
   * @type {string[]}
   */
  newBackups = [];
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

  /** A description of `error` for the user, or "" if there is no error. */
  get reason() {
    return this.error ? (REASONS[this.error.name] ?? this.error.message) : "";
  }

  /** Read what other tabs and programs have stored. */
  refresh = () => this.inTurn(async () => {});

  get isStored() {
    return !differences(this.#stored, this.files).length;
  }

  /**
   * Wait for this tab's turn, read the place, run `work`, and store the changes.
   * @template T @param {() => Promise<T>} work @returns {Promise<T>}
   */
  inTurn(work) {
    const turn = this.#turns.then(async () => {
      const directory = await this.place.directory().catch((error) => this.#fail(error));
      // A browser that forbids storage also forbids locks.
      if (!directory) return work();
      return navigator.locks.request(`abandekit ${this.place.key}`, async () => {
        this.error = undefined;
        await this.#read(directory).catch((error) => this.#fail(error));
        try {
          return await work();
        } finally {
          // If reading failed, writing could overwrite changes that this tab has not seen.
          if (!this.error) await this.#write(directory).catch((error) => this.#fail(error));
        }
      });
    });
    this.#turns = turn.catch(() => {}).then(() => this.onTurn());
    return turn;
  }

  /** @param {Error} error */
  #fail(error) {
    this.error = error;
  }

  /** @param {FileSystemDirectoryHandle} directory */
  async #read(directory) {
    /** @type {Map<string, File>} */ const found = new Map();
    let bytes = 0;
    for await (const [path, file] of filesIn(directory)) {
      bytes += file.size;
      if (found.set(path, file).size > MOST_FILES || bytes > MOST_BYTES)
        throw new Error(
          "the folder has more than 5,000 files or 256 MiB; choose a folder that contains only the event",
        );
    }
    for (const path of new Set([...found.keys(), ...this.#stored.keys()])) {
      const file = found.get(path);
      if (file && stampOf(file) === this.#stamps.get(path)) continue;
      const [theirs, ours] = [file && new Uint8Array(await file.arrayBuffer()), this.files.get(path)];
      if (ours && ours !== this.#stored.get(path)) {
        const backup = `${path}.${Date.now()}.bak`;
        this.files.set(backup, ours);
        this.newBackups.push(backup);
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
        // The file keeps its old content until the stream is closed. If writing fails, pipeTo releases the file.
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
    if (content && file) storedAt.set(content, file.lastModified);
    this.#stamps.set(path, file ? stampOf(file) : "");
  }
}
