"""Turns the LLVM code that numba makes of a kernel into a WebAssembly module, for `wasm_calling` to call.

That works because a kernel allocates nothing, and so needs nothing of numba's or Python's at run time.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from llvmlite import binding
from numba import types
from numba.np.numpy_support import as_dtype

from squaredeal.engines.jit import compiler
from squaredeal.engines.jit.kernels import Kernel

_FEATURES = "+simd128,+bulk-memory,+mutable-globals,+sign-ext,+nontrapping-fptoint"
_POINTER_IN_MEMORY = re.compile(r"^.*\b(?:load|store) (?:ptr|<\d+ x ptr>).*$", re.MULTILINE)
_UNREAD = re.compile(r"store ptr (null, ptr %argument0|@.const.picklebuf)")


def _described(kind: Any) -> list[Any]:
    if isinstance(kind, types.Array):
        return ["array", [as_dtype(kind.dtype).str, kind.ndim, kind.layout]]
    if isinstance(kind, types.BaseTuple):
        return ["tuple", list(map(_described, kind))]
    return ["scalar", str(kind)]


def _entry(name: str, parameters: list[str]) -> str:
    """LLVM code that calls a function with arguments from an array of words, since a kernel has hundreds."""
    lines = []
    for n, kind in enumerate(parameters):
        lines.append(f"%at{n} = getelementptr i64, ptr %words, i32 {n}")
        lines.append(f"%word{n} = load i64, ptr %at{n}")
        cast = {"ptr": "inttoptr", "double": "bitcast", "i64": "bitcast"}.get(kind, "trunc")
        lines.append(f"%argument{n} = {cast} i64 %word{n} to {kind}")
    arguments = ", ".join(f"{kind} %argument{n}" for n, kind in enumerate(parameters))
    lines += [f'%code = call i32 @"{name}"({arguments})', "ret i32 %code"]
    return "\n".join(["define i32 @entry(ptr %words) {", *lines, "}"])


def _object_code(text: str, name: str) -> bytes:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    target = binding.Target.from_triple("wasm32-unknown-emscripten")
    machine = target.create_target_machine(features=_FEATURES, reloc="pic", opt=3)
    text = re.sub(r"target (datalayout|triple) = .*", "", text)
    parameters = [str(each.type) for each in binding.parse_assembly(text).get_function(name).arguments]
    module = binding.parse_assembly(text + _entry(name, parameters))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for value in [*module.functions, *module.global_variables]:
        if not value.is_declaration and value.name != "entry":
            value.linkage = "internal"  # so that the wrapper for Python is dropped
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    # The code was first optimised for pointers of 64 bits. That is sound only while none is kept in memory.
    # A result of None and an error's description are, but nothing reads them.
    if kept := [line for line in _POINTER_IN_MEMORY.findall(str(module)) if not _UNREAD.search(line)]:
        raise RuntimeError(f"{name} keeps a pointer in memory: {kept[0]}")
    return machine.emit_object(module)


def write_module(kernel: Kernel[..., Any], folder: Path) -> None:
    """Write a kernel as a WebAssembly module.

    The kernel must have been compiled in this process, and not loaded from the cache.
    """
    dispatcher = compiler.dispatchers[kernel.function]
    ((signature, compiled),) = dispatcher.overloads.items()
    code = folder / f"{kernel.name}.o"
    code.write_bytes(_object_code(dispatcher.inspect_llvm(signature), compiled.fndesc.mangled_name))
    linker = [sys.executable, "-m", "ziglang", "wasm-ld", "-shared", "--experimental-pic", "--export=entry"]
    subprocess.run([*linker, code, "-o", code.with_suffix(".so")], check=True)
    code.unlink()
    takes, gives = _described(types.Tuple(signature)), _described(compiled.signature.return_type)
    code.with_suffix(".json").write_text(json.dumps([takes, gives]))
