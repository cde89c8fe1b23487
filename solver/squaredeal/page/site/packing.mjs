/**
 * Packs the Python packages in one folder into the site's `python.zip`, as bytecode: node packing.mjs SITE FOLDER.
 * A phone would otherwise compile them on every visit, and only Pyodide itself can make its own bytecode.
 */
import { pathToFileURL } from "node:url";

const [site, packages] = process.argv.slice(2);
const own = (name) => import(pathToFileURL(`${site}/pyodide/${name}`));
const { loadPyodide } = await own("pyodide.js");
const createPyodideModule = (await own("pyodide.asm.js")).default;
const pyodide = await loadPyodide({ indexURL: `${site}/pyodide/`, createPyodideModule });
pyodide.mountNodeFS("/site", site);
pyodide.mountNodeFS("/packages", packages);
pyodide.runPython(`
import importlib.util, marshal, pathlib, zipfile

DEFLATED = zipfile.ZIP_DEFLATED
with zipfile.ZipFile("/site/python.zip", "w") as archive:
    for path in sorted(pathlib.Path("/packages").rglob("*")):
        name = str(path.relative_to("/packages"))
        if path.suffix == ".py":
            code = marshal.dumps(compile(path.read_bytes(), name, "exec"))
            archive.writestr(zipfile.ZipInfo(name + "c"), importlib.util.MAGIC_NUMBER + bytes(12) + code, DEFLATED)
        elif path.is_file():
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), DEFLATED)
`);
