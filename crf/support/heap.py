"""Dealings with the allocator and the garbage collector."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_PAUSES: set[object] = set()  # one for each caller that has turned the collector off


def release_freed_memory() -> None:
    """glibc keeps what arrays under 32 MB have freed, though no larger array can reuse it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))


@contextmanager
def collector_paused() -> Iterator[bool]:
    """For making many objects that are kept, which it would search again and again.

    Says whether it was running.
    """
    if not gc.isenabled():  # leave it be: another thread may be about to turn it back on
        yield False
        return
    _PAUSES.add(pause := object())
    try:
        gc.disable()
        yield True
    finally:
        gc.enable()
        _PAUSES.discard(pause)


def _end_pauses() -> None:
    """The threads that would have ended them do not exist in a forked child."""
    if _PAUSES:
        _PAUSES.clear()
        gc.enable()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_end_pauses)
