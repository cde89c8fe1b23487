/** Starts Python, with numpy and squaredeal in it. */

/** @param {string} folder The site's address, ending in a slash.
 * @param {Promise<ArrayBuffer>} packages The bytes of `python.zip`. */
export async function startPython(folder, packages) {
  const [{ loadPyodide }, emscripten] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(`${folder}pyodide/${name}`)),
  );
  const pyodide = await loadPyodide({
    indexURL: `${folder}pyodide/`,
    createPyodideModule: emscripten.default,
  });
  pyodide.unpackArchive(await packages, "zip", { extractDir: "/packages" });
  pyodide.runPython(`
import os, sys
sys.path.insert(0, "/packages")
from squaredeal.engines.jit.wasm_calling import ENVIRONMENT
os.environ.update(ENVIRONMENT)
`);
  return pyodide;
}
