"""Dealings with the allocator and the garbage collector."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def release_freed_memory() -> None:
    """glibc keeps what arrays under 32 MB have freed, though no larger array can reuse it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))


@contextmanager
def collector_paused() -> Iterator[bool]:
    """For making many objects that are kept, which it would search again and again.

    Says whether it was running.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield was_enabled
    finally:
        if was_enabled:
            gc.enable()
