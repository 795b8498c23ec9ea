"""Numbers a set of (id, symbol) pairs that never changes. Ids start at 1; 0 means absent.

A pair falls into a small bucket, and each bucket has a pilot: a number chosen to send its pairs
to slots of their own. So a look-up has no loop and no branch, and the table is a fifth the size
of a `pair_table`. Both matter, since the decoder mostly waits for memory.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.support.arrays import Ids, Offsets, offsets_of
from hancrf.crf.support.jit import kernel, on_arrays, subroutine

Pilots = NDArray[np.uint16]
Hashes = NDArray[np.uint64]

SLOTS_A_BUCKET = 4
_PAIRS_A_BUCKET = 3.2
_PILOTS = 1 << 16
_MIXER, _SPREADER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0x2545F4914F6CDD1D)
_HALF, _TOP_BIT = np.uint64(32), np.uint64(1 << 63)


class PerfectHash(NamedTuple):
    pilots: Pilots
    hashes: Hashes  # of the pair whose id is the slot plus 1; 0 in an empty slot


@subroutine
def _hash(parent: Any, symbol: Any) -> Any:
    """No two pairs share one, and none is 0."""
    return (np.uint64(parent) << _HALF | np.uint64(symbol) | _TOP_BIT) * _MIXER


@subroutine
def _bucket(hashed: Any, count: int) -> Any:
    return (hashed >> _HALF) * np.uint64(count) >> _HALF


@subroutine
def _slot(hashed: Any, pilot: Any, count: int) -> Any:
    return _bucket(hashed * (_SPREADER + np.uint64(pilot)), count)


@subroutine
def look_up(table: PerfectHash, parent: int, symbol: int) -> tuple[int, int]:
    """The pair's id; and what that must be if it is not 0, which is known much sooner."""
    hashed = _hash(parent, symbol)
    slot = _slot(hashed, table.pilots[_bucket(hashed, len(table.pilots))], len(table.hashes))
    expected = np.int64(slot) + 1
    return expected * (table.hashes[slot] == hashed), expected  # type: ignore[return-value]


def number_pairs(parents: Ids, symbols: Ids) -> tuple[PerfectHash, Ids]:
    """A table of these pairs, which may repeat but are not negative, and the id of each."""
    hashes = on_arrays(_hash)(parents, symbols)
    distinct = np.sort(hashes)  # and so bucket by bucket
    distinct = distinct[distinct != np.append(np.uint64(0), distinct[:-1])]
    count = int(len(distinct) / _PAIRS_A_BUCKET) + 1
    while True:
        table = PerfectHash(np.zeros(count, np.uint16), np.zeros(count * SLOTS_A_BUCKET, np.uint64))
        sizes = np.bincount(on_arrays(_bucket)(distinct, count).view(np.int64), minlength=count)
        largest_first = np.argsort(-sizes.astype(np.int16), kind="stable")
        ids = np.empty(len(hashes), np.int32)
        if _fill(table, distinct, offsets_of(sizes), largest_first, hashes, ids):
            return table, ids
        count += count // 8 + 1


@kernel
def _fill(
    table: PerfectHash, distinct: Hashes, bounds: Offsets, order: Offsets, asked: Hashes, ids: Ids
) -> bool:
    """False in the rare case that some bucket has no pilot."""
    pilots, hashes = table
    for index in range(len(order)):
        bucket = order[index]
        at, pilot = bounds[bucket], 0
        while at < bounds[bucket + 1]:
            slot = _slot(distinct[at], pilot, len(hashes))
            if not hashes[slot]:
                hashes[slot] = distinct[at]
                at += 1
                continue
            while at > bounds[bucket]:
                at -= 1
                hashes[_slot(distinct[at], pilot, len(hashes))] = 0
            pilot += 1
            if pilot == _PILOTS:
                return False
        pilots[bucket] = pilot
    for at in range(len(asked)):
        ids[at] = _slot(asked[at], pilots[_bucket(asked[at], len(pilots))], len(hashes)) + 1
    return True
