"""Sorting, joining and splitting keys in bulk."""

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.support.arrays import Bytes, Offsets
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.strings import StringIndex, Strings


def sort_order(keys: Strings) -> Offsets:
    """The indices that sort keys, which hold no NUL, by their bytes."""
    order = np.arange(len(keys))
    # Each round sorts the runs that are still tied, by as many more bytes as fit in an integer.
    tied, ranks, depth = order.copy(), np.zeros(len(keys), np.int64), 0
    while len(tied):
        members, step = order[tied], (63 - int(ranks[-1]).bit_length()) // 8
        _append_bytes(keys.data, keys.offsets, members, depth, step, ranks)
        by_rank = np.argsort(ranks)
        order[tied], ranks = members[by_rank], ranks[by_rank]
        changes = np.concatenate([[True], ranks[1:] != ranks[:-1], [True]])
        still_tied = np.flatnonzero(~(changes[:-1] & changes[1:]) & (ranks & 0xFF != 0))
        tied, ranks, depth = tied[still_tied], np.cumsum(changes[still_tied]), depth + step
    return order


def has_repeats(keys: Strings) -> bool:
    """Every model is checked as it loads, and most are cleared here without a kernel."""
    prints = _fingerprints(keys)
    prints.sort()
    if (prints[1:] != prints[:-1]).all():
        return False
    return bool((StringIndex(keys).firsts != np.arange(len(keys))).any())


def _fingerprints(keys: Strings) -> NDArray[np.uint64]:
    """A hash of each key's first and last eight bytes."""
    padded = np.append(keys.data, np.zeros(8, np.uint8))
    eight_from = np.ndarray(len(keys.data) + 1, "<u8", padded, strides=(1,))
    starts, stops = keys.offsets[:-1], keys.offsets[1:]
    bits_beyond = 8 * (8 - np.minimum(stops - starts, 8).astype(np.uint8))
    prints: NDArray[np.uint64] = eight_from[starts] << bits_beyond
    prints ^= prints >> 29
    prints *= 0x2545F4914F6CDD1D
    prints += eight_from[np.maximum(stops - 8, starts)] << bits_beyond
    return prints


def join_rows(*columns: Strings | str) -> Strings:
    """String i of each column, end to end. A `str` stands in every row."""
    count = next(len(column) for column in columns if isinstance(column, Strings))
    pieces = [Strings.of([column]) if isinstance(column, str) else column for column in columns]
    starts = np.empty((count, len(pieces)), np.int64)
    stops = np.empty_like(starts)
    shift = 0
    for place, piece in enumerate(pieces):
        starts[:, place], stops[:, place] = piece.offsets[:-1] + shift, piece.offsets[1:] + shift
        shift += len(piece.data)
    data = np.concatenate([piece.data for piece in pieces])
    joined = Strings.gather(data, starts.ravel(), stops.ravel())
    return Strings(joined.data, joined.offsets[:: len(pieces)].copy())


def split_after(text: Bytes, end: str) -> Strings:
    """The strings that each `end` closes, without it."""
    is_end = text == ord(end)
    stops = np.flatnonzero(is_end)
    return Strings(text[~is_end], np.append(0, stops - np.arange(len(stops))))


@kernel
def _append_bytes(
    data: Bytes, offsets: Offsets, keys: Offsets, depth: int, step: int, ranks: Offsets
) -> None:
    for index in range(len(keys)):
        start, stop = offsets[keys[index]] + depth, offsets[keys[index] + 1]
        for at in range(start, start + step):
            ranks[index] = ranks[index] << 8 | (data[at] if at < stop else 0)
