// A place is where an event is stored: a directory in the browser's private file system, or a real folder on the
// device. The page's address names the place, as `?event=NAME` or `?folder=NAME&id=ID`.

/** @typedef {{name: string, address: string, isFolder: boolean, directory: () => Promise<FileSystemDirectoryHandle>}} Place */

export const EXAMPLE = "Example";
const DEFAULT_NAME = "My games";
const PREFIX = "abandekit event ";

/** @param {string} name @returns {Place} */
const inBrowser = (name) => ({
  name,
  address: `?${new URLSearchParams({ event: name })}`,
  isFolder: false,
  directory: async () =>
    (await navigator.storage.getDirectory()).getDirectoryHandle(PREFIX + encodeURIComponent(name), {
      create: true,
    }),
});

/** @param {string} name @param {string} id @returns {Place} */
const inFolder = (name, id) => ({
  name,
  address: `?${new URLSearchParams({ folder: name, id })}`,
  isFolder: true,
  async directory() {
    const known = await folders((all) => all.get(id));
    if (!known) throw new Error("this browser no longer knows the folder");
    return known.handle;
  },
});

const query = new URLSearchParams(location.search);
const folderId = query.get("id");
export const place = folderId
  ? inFolder(query.get("folder") || DEFAULT_NAME, folderId)
  : inBrowser(query.get("event")?.trim() || DEFAULT_NAME);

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
  if (folderId) return folders((all) => all.delete(folderId));
  const root = await navigator.storage.getDirectory();
  await root.removeEntry((await place.directory()).name, { recursive: true });
}
