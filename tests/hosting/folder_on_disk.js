// Stands in for the browser's file system, so that a test can read and write the event as a folder on disk.
const directory = (path) => ({
  kind: "directory",
  async *entries() {
    for (const [name, file] of await onDisk("list", path))
      yield [name, file ? fileAt(`${path}/${name}`, file) : directory(`${path}/${name}`)];
  },
  getDirectoryHandle: async (name) => directory(`${path}/${name}`),
  getFileHandle: async (name) => fileAt(`${path}/${name}`),
  removeEntry: (name) => onDisk("remove", `${path}/${name}`),
});
const fileAt = (path, listed) => ({
  kind: "file",
  async getFile() {
    const [content, lastModified] = listed ?? (await onDisk("read", path));
    return new File([Uint8Array.fromBase64(content)], "", { lastModified });
  },
  createWritable: async () => {
    const pieces = [];
    const close = async () => onDisk("write", path, (await new Blob(pieces).bytes()).toBase64());
    return new WritableStream({ write: (piece) => pieces.push(piece), close });
  },
});
if (navigator.storage) navigator.storage.getDirectory = async () => ({ getDirectoryHandle: async () => directory(".") });
