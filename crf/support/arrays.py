"""The array types that cross module boundaries, all C-contiguous, and ways to make them."""

import math
from collections.abc import Collection, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Weights = NDArray[np.float32]
Reals = NDArray[np.floating[Any]]

WEIGHTS_A_CACHE_LINE = 16


def aligned_weights(*shape: int) -> Weights:
    """Zeros that start on a cache line."""
    size = math.prod(shape)
    room = np.zeros(size + WEIGHTS_A_CACHE_LINE, np.float32)
    first = -room.ctypes.data // room.itemsize % WEIGHTS_A_CACHE_LINE
    return room[first : first + size].reshape(shape)


def lengths_of(texts: Collection[Sized]) -> Offsets:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def offsets_of(lengths: NDArray[np.integer[Any]] | list[int]) -> Offsets:
    """Where each of these consecutive runs starts, followed by their total length."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def code_points(text: str) -> Ids:
    return np.frombuffer(bytearray(text, "utf-32-le", "surrogatepass"), np.int32)


def text_of(points: Ids) -> str:
    return str(np.ascontiguousarray(points, np.int32).data, "utf-32-le", "surrogatepass")
