"""A compiled kernel as bytes, and back.

Numba's own way back first imports and starts its whole compiler. Machine code needs none of that.
"""

import functools
import pickle
from typing import Any

from llvmlite import binding as llvm
from numba.core import compiler, serialize
from numba.core.runtime import _nrt_python


def bytes_of(compiled: Any) -> bytes:
    code = compiled.library._get_compiled_object()
    description = compiled.fndesc
    description.typemap = description.calltypes = None  # large, and of no more use
    return bytes(serialize.dumps((code, description, compiled.environment, compiled.signature)))


def kernel_from(content: bytes, context: Any) -> Any:
    code, description, environment, signature = pickle.loads(content)
    _export_runtime()
    library = _LoadedLibrary(context.codegen(), code)
    return compiler.compile_result(
        entry_point=context.get_executable(library, description, environment),
        environment=environment,
        fndesc=description,
        library=library,
        lifted=(),
        objectmode=False,
        signature=signature,
        target_context=context,
        typing_context=context.typing_context,
    )


@functools.cache
def _export_runtime() -> None:
    """Let machine code find the C functions that manage arrays, by the names Numba gives them."""
    for name, address in _nrt_python.c_helpers.items():
        llvm.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


class _LoadedLibrary:
    """The part of Numba's CodeLibrary that runs a kernel."""

    def __init__(self, codegen: Any, machine_code: bytes) -> None:
        self.codegen = codegen
        codegen._engine._ee.add_object_file(llvm.ObjectFileRef.from_data(machine_code))

    def get_pointer_to_function(self, name: str) -> Any:
        return self.codegen._engine.get_function_address(name)
