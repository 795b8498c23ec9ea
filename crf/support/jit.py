"""How loops are compiled. Numba checks no bounds: validate indices before they reach a kernel."""

import functools
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba.core import event

from hancrf.crf.support.compiler import Dispatcher
from hancrf.crf.support.kernel_cache import KernelCache, source_digests

Function = TypeVar("Function", bound=Callable[..., Any])

_COMMON = {"error_model": "numpy", "no_cfunc_wrapper": True}
_KERNEL = {**_COMMON, "forceinline": False}
_SUBROUTINE = {**_COMMON, "_nrt": False, "forceinline": True, "no_cpython_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and runs without the GIL."""
    return cast(Function, _cached(function, nogil=True, _nrt=True))


def object_kernel(function: Function) -> Function:
    """Compile a kernel that touches Python objects, and so keeps the GIL. It makes no array."""
    return cast(Function, _cached(function, nogil=False, _nrt=False))


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call, and that neither allocates nor returns an array.

    It counts no references to its arguments, which would cost more than most loop bodies.
    """
    return cast(Function, Dispatcher(function, **_SUBROUTINE))


def on_arrays(function: Callable[..., Any]) -> Any:
    """A subroutine that is only arithmetic, for NumPy to run."""
    return cast(Any, function).py_func


def _cached(function: Callable[..., Any], **options: bool) -> Any:
    dispatcher = Dispatcher(function, **options, **_KERNEL)
    # Read the sources now, while they are still the ones that were imported.
    sources = source_digests(function.__module__)
    if sources and not function.__closure__:  # no source tells what a closure holds
        dispatcher._cache = KernelCache(function, sources)
    return dispatcher


@functools.cache
def _announce_compiling() -> None:
    logging.getLogger("hancrf").warning("hancrf: compiling kernels; later runs reuse them")


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if str(started.data["dispatcher"].py_func.__module__).startswith("hancrf."):
            _announce_compiling()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
