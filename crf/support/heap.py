"""Gives freed memory back to the system."""

import ctypes
import sys


def release_freed_memory() -> None:
    """glibc keeps what arrays under 32 MB have freed, though no larger array can reuse it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))
