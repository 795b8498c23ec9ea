"""Numbers a set of (id, symbol) pairs that never changes. Ids start at 1; 0 means absent.

A pair falls into a small bucket, and each bucket has a pilot: a number chosen to send its pairs
to slots of their own. So a look-up has no loop and no branch, and the table is a fifth the size
of a `pair_table`. Both matter, since the decoder mostly waits for memory.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.support.arrays import Ids, Offsets, Weights, offsets_of
from hancrf.crf.support.jit import kernel, on_arrays, subroutine
from hancrf.crf.support.simd import prefetch

Pilots = NDArray[np.uint16]
Hashes = NDArray[np.uint64]

_SLOTS_A_BUCKET = 4
_PAIRS_A_BUCKET = 3.2
_PILOTS = 1 << 16
_MIXER, _SPREADER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0x2545F4914F6CDD1D)
_HALF, _TOP_BIT = np.uint64(32), np.uint64(1 << 63)


class PerfectHash(NamedTuple):
    pilots: Pilots
    hashes: Hashes  # of the pair whose id is the slot plus 1; 0 in an empty slot


class Stack(NamedTuple):
    """Several tables, end to end."""

    pilots: Pilots
    hashes: Hashes
    bounds: Offsets  # of each one's buckets


def stack_of(tables: Sequence[PerfectHash]) -> Stack:
    pilots, hashes = zip(*tables, strict=True)
    return Stack(np.concatenate(pilots), np.concatenate(hashes), offsets_of([*map(len, pilots)]))


@subroutine
def table_in(stack: Stack, index: int) -> PerfectHash:
    low, high = stack.bounds[index], stack.bounds[index + 1]
    hashes = stack.hashes[_SLOTS_A_BUCKET * low : _SLOTS_A_BUCKET * high]
    return PerfectHash(stack.pilots[low:high], hashes)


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
def _slot_of(table: PerfectHash, hashed: Any) -> Any:
    return _slot(hashed, table.pilots[_bucket(hashed, len(table.pilots))], len(table.hashes))


@subroutine
def find(table: PerfectHash, parent: int, symbol: int) -> int:
    hashed = _hash(parent, symbol)
    slot = _slot_of(table, hashed)
    return (np.int64(slot) + 1) * (table.hashes[slot] == hashed)  # type: ignore[no-any-return]


@subroutine
def find_all(
    table: PerfectHash, parents: Ids, symbols: Ids, ids: Ids, values: Weights, stride: int
) -> None:
    """Like `find` for each, with their waits for memory overlapping.

    It also starts to fetch values[stride * id], which the caller will want next.
    """
    for at in range(len(ids)):
        slot = np.int64(_slot_of(table, _hash(parents[at], symbols[at] * (parents[at] > 0))))
        ids[at] = slot
        prefetch(table.hashes, slot)
        prefetch(values, stride * (slot + 1))
    for at in range(len(ids)):
        is_there = table.hashes[np.uint32(ids[at])] == _hash(parents[at], symbols[at])
        ids[at] = (ids[at] + 1) * is_there


def number_pairs(parents: Ids, symbols: Ids) -> tuple[PerfectHash, Ids]:
    """A table of these pairs, which may repeat but are all above 0, and the id of each."""
    hashes = _distinct_hashes(parents, symbols)
    count, ids = int(len(hashes) / _PAIRS_A_BUCKET) + 1, np.empty(len(parents), np.int32)
    while True:
        sizes = np.bincount(on_arrays(_bucket)(hashes, count).view(np.int64), minlength=count)
        largest_first = np.argsort(-sizes.astype(np.int16), kind="stable")
        table = PerfectHash(
            np.zeros(count, np.uint16), np.zeros(count * _SLOTS_A_BUCKET, np.uint64)
        )
        if _fill(table, hashes, offsets_of(sizes), largest_first, parents, symbols, ids):
            return table, ids
        count += count // 8 + 1


def _distinct_hashes(parents: Ids, symbols: Ids) -> Hashes:
    """In order, and so bucket by bucket."""
    hashes: Hashes = on_arrays(_hash)(parents, symbols)
    hashes.sort()
    return hashes[np.append(hashes[:1] > 0, hashes[1:] != hashes[:-1])]


@kernel
def _fill(
    table: PerfectHash,
    distinct: Hashes,
    bounds: Offsets,
    order: Offsets,
    parents: Ids,
    symbols: Ids,
    ids: Ids,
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
    for at in range(len(ids)):
        ids[at] = _slot_of(table, _hash(parents[at], symbols[at])) + 1
    return True
