// A place is where an event is stored: a directory in the browser's private file system, or a real folder on the
// device. A place's key is `?event=NAME` or `?folder=NAME&id=ID`.
//
// The host sees the page's address, so the address must not contain the name. The address is `?n=3` instead, where 3
// is the key's position in a list in localStorage. An address that is a key opens its place too, and is replaced.

/** @typedef {{name: string, key: string, isFolder: boolean, directory: () => Promise<FileSystemDirectoryHandle>}} Place */

import { openDraftStore } from "../../workbench/static/drafts.js";

export const EXAMPLE = "Example";
const DEFAULT_NAME = "My games";
const PREFIX = "abandekit event ";

/** @param {string} name @returns {Place} */
export const inBrowser = (name) => ({
  name,
  key: `?${new URLSearchParams({ event: name })}`,
  isFolder: false,
  async directory() {
    if (!globalThis.FileSystemFileHandle?.prototype.createWritable)
      throw new Error("this browser is too old to store files (Safari needs version 26 or later)");
    const root = await navigator.storage.getDirectory();
    return root.getDirectoryHandle(PREFIX + encodeURIComponent(name), { create: true });
  },
});

/** @param {string} name @param {string} id @returns {Place} */
const inFolder = (name, id) => ({
  name,
  key: `?${new URLSearchParams({ folder: name, id })}`,
  isFolder: true,
  async directory() {
    const known = await folders((all) => all.get(id));
    if (!known) throw new Error("this browser no longer knows the folder");
    return known.handle;
  },
});

// This has the items `keys`, the list of keys, and `last`, the key of the place that was used last.
const memory = /** @type {{put: Function, all: () => any}} */ (openDraftStore("abandekit places "));
const knownKeys = () => /** @type {string[]} */ (memory.all().keys ?? []);

/** Return a place's address, or "" if the browser does not let the page store the list. @param {Place} place */
export function addressOf({ key }) {
  if (!knownKeys().includes(key)) memory.put("keys", [...knownKeys(), key]);
  const number = knownKeys().indexOf(key) + 1;
  return number ? `?n=${number}` : "";
}

/** Return the key that the page's address names, or else the key of the place that was used last. */
function keyInAddress() {
  const names = new URLSearchParams(location.search);
  if (names.has("event") || names.has("id")) return location.search;
  // A link to a game that names no place, such as `#file=a.agn&game=1`, is a link into "My games".
  if (!names.has("n") && location.hash.includes("=")) return "";
  return knownKeys()[Number(names.get("n")) - 1] || memory.all().last;
}

const query = new URLSearchParams(keyInAddress());
const folderId = query.get("id");
export const place = folderId
  ? inFolder(query.get("folder") || DEFAULT_NAME, folderId)
  : inBrowser(query.get("event")?.trim() || DEFAULT_NAME);

export const rememberAsLast = () => memory.put("last", place.key);

/** @param {IDBRequest} request @returns {Promise<any>} */
const resultOf = (request) =>
  new Promise((resolve, reject) =>
    Object.assign(request, {
      onsuccess: () => resolve(request.result),
      onerror: () => reject(request.error),
    }),
  );

/**
 * Run a request on the list of real folders. The list is in IndexedDB, because nothing else can store folder
 * handles.
 * @param {(all: IDBObjectStore) => IDBRequest} use
 */
async function folders(use) {
  const opening = indexedDB.open("abandekit");
  opening.onupgradeneeded = () => opening.result.createObjectStore("folders", { keyPath: "id" });
  const database = await resultOf(opening);
  const transaction = database.transaction("folders", "readwrite");
  const request = use(transaction.objectStore("folders"));
  // The caller may leave the page at once, so we wait until the transaction is complete.
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  database.close();
  return request.result;
}

export async function allPlaces() {
  const places = [];
  for await (const name of (await navigator.storage.getDirectory()).keys())
    if (name.startsWith(PREFIX)) places.push(inBrowser(decodeURIComponent(name.slice(PREFIX.length))));
  for (const { id, handle } of await folders((all) => all.getAll())) places.push(inFolder(handle.name, id));
  return places.sort((one, other) => one.name.localeCompare(other.name));
}

/**
 * Return the place for a folder that the user has picked, and add the folder to the list if it is new.
 * @param {FileSystemDirectoryHandle} handle
 */
export async function placeOf(handle) {
  for (const known of await folders((all) => all.getAll()))
    if (await known.handle.isSameEntry(handle)) return inFolder(handle.name, known.id);
  const id = crypto.randomUUID();
  await folders((all) => all.put({ id, handle }));
  return inFolder(handle.name, id);
}

/** Delete the present event from the browser. A real folder is only taken off the list, and keeps its files. */
export async function forgetPlace() {
  if (folderId) await folders((all) => all.delete(folderId));
  else {
    const root = await navigator.storage.getDirectory();
    await root.removeEntry((await place.directory()).name, { recursive: true });
  }
  // The other keys keep their positions, because addresses refer to them.
  const keys = knownKeys().map((key) => (key === place.key ? "" : key));
  memory.put("keys", keys);
  memory.put("last", null);
}
