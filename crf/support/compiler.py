"""Numba's compiler, without the work that our kernels have no use for.

It leans on Numba's internals, as `machine_code` and `kernel_cache` do. Functions that other
packages compile are not affected.
"""

import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from numba.core import codegen, compiler, types
from numba.core.registry import CPUDispatcher
from numba.core.types.functions import BaseFunction

from hancrf.crf.support.heap import collector_paused


class Dispatcher(CPUDispatcher):  # type: ignore[misc]
    """What `numba.njit` makes of a function, given its options."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        super().__init__(function, {}, {"nopython": True, **options}, _Compiler)

    @property
    def _numba_type_(self) -> Any:
        """What compiled code sees. It has no use for a kernel's own machine code."""
        return types.Dispatcher(self._fragment)

    @cached_property
    def _fragment(self) -> "Dispatcher":
        if self.targetoptions.get("no_cpython_wrapper"):
            return self
        return Dispatcher(self.py_func, **self.targetoptions, no_cpython_wrapper=True)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # Numba would compile a function anew for each constant that is passed to it.
        return super().get_call_template(tuple(map(types.unliteral, arguments)), keywords)


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        needless = ["nopython_rewrites"]  # fuses arithmetic on whole arrays, and ours are loops
        if not any(map(inspect.iscode, self.state.func_id.code.co_consts)):
            needless.append("inline_closure_likes")
        pipeline.passes = [each for each in pipeline.passes if each[0].name() not in needless]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        if self.state.flags.no_cpython_wrapper:
            self.state.library = _Fragment(self.state.targetctx.codegen(), function.__qualname__)
        with _objects_unexamined(), _signatures_remembered():
            return super().compile_extra(function)


class _Fragment(codegen.JITCodeLibrary):  # type: ignore[misc]
    """The LLVM code of what a kernel calls: optimised and assembled only as part of that."""

    # With no machine code, there is no variable to point at the function's Python globals.
    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@contextmanager
def _objects_unexamined() -> Iterator[None]:
    """Compiling makes a million objects, and keeps most of them."""
    with collector_paused() as was_running:
        yield
        if was_running and not gc.get_freeze_count():
            gc.freeze()  # the two together move all to the oldest generation
            gc.unfreeze()


@contextmanager
def _signatures_remembered() -> Iterator[None]:
    """Numba tries dozens of meanings of `+` or `[]`, several times over, for each that it meets.

    Only one thread compiles at a time, so no other sees the replaced method.
    """
    before = types.Function.get_call_type
    types.Function.get_call_type = _remembered_signature
    try:
        yield
    finally:
        types.Function.get_call_type = before


_SIGNATURES: dict[Any, Any] = {}


def _remembered_signature(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    key = (function, *arguments, *keywords.items())
    signature = _SIGNATURES.get(key) or BaseFunction.get_call_type(
        function, context, arguments, keywords
    )
    # Code that returns an array depends on whether its caller counts references.
    if isinstance(signature.return_type, types.Number | types.Boolean | types.NoneType):
        _SIGNATURES[key] = signature
    return signature
