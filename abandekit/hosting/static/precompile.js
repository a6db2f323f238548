// Node.js runs this script while a bundle is made. It starts Pyodide and calls precompile.py.
// @ts-nocheck The types of Node.js are not installed.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { startPython } from "./python.js";

const root = fileURLToPath(new URL("../../", import.meta.url));
try {
  const python = await startPython(root, async (name) => new Uint8Array(await readFile(root + name)));
  python.mountNodeFS("/bundle", root);
  python.pyimport("abandekit.hosting.precompile").precompile("/bundle");
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
