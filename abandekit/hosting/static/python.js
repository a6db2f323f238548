// Starts Pyodide and loads abandekit into it, either in a web worker or under Node.js.

/** @param {string} base Where the bundle's files are. @param {(name: string) => Promise<Uint8Array>} read */
export async function startPython(base, read) {
  const zips = Promise.all([read("program.zip"), read("libraries.zip")]);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(`../../${name}`)),
  );
  const [python, [program, libraries]] = await Promise.all([
    loadPyodide({ indexURL: base, createPyodideModule }),
    zips,
  ]);
  // program.zip is unpacked into the home folder, where Python finds its modules and abandekit its cached parsers.
  python.unpackArchive(program, "zip");
  python.FS.writeFile("/libraries.zip", libraries);
  python.runPython("import sys; sys.path.append('/libraries.zip'); sys.dont_write_bytecode = True");
  return python;
}
