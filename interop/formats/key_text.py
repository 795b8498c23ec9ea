"""Sorting, joining and splitting keys in bulk."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hancrf.crf.arrays import Bytes, Offsets
from hancrf.crf.strings import Strings

_STEP = 4
_LEADING_BYTES = np.array([0, 0xFF000000, 0xFFFF0000, 0xFFFFFF00, 0xFFFFFFFF], np.int64)


def sort_order(keys: Strings) -> Offsets:
    """The indices that sort keys, which hold no NUL, by their bytes."""
    padded = np.append(keys.data, np.zeros(_STEP, np.uint8))
    words = sliding_window_view(padded, _STEP).view(">u4")[:, 0]
    order = np.arange(len(keys))
    # Each round sorts the runs that are still tied by their next four bytes.
    tied, runs, depth = order.copy(), np.zeros(len(keys), np.int64), 0
    while len(tied):
        members = order[tied]
        starts = keys.offsets[members] + depth
        left = keys.offsets[members + 1] - starts
        ranks = runs << 32 | words[starts] & _LEADING_BYTES[np.minimum(left, _STEP)]
        by_rank = np.argsort(ranks)
        order[tied], ranks = members[by_rank], ranks[by_rank]
        changes = np.concatenate([[True], ranks[1:] != ranks[:-1], [True]])
        still_tied = ~(changes[:-1] & changes[1:]) & (ranks & 0xFF != 0)
        tied, runs, depth = tied[still_tied], np.cumsum(changes[:-1])[still_tied], depth + _STEP
    return order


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
