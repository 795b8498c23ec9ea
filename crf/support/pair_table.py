"""An open-addressing table from (id, symbol) pairs to ids. Ids start at 1; 0 means absent.

An n-gram is its first n - 1 symbols' id and its last symbol, so one table is also a trie.
"""

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.support.arrays import Ids
from hancrf.crf.support.jit import kernel, subroutine

Table = NDArray[np.int64]  # [slot, (pair, id)]; a power of two of slots, at most half in use


@subroutine
def _slot(table: Table, pair: int) -> int:
    mask = len(table) - 1
    slot = (pair * 0x2545F4914F6CDD1D >> 32) & mask
    # One test for "found or empty": which of the two it is cannot be predicted.
    while min(np.uint64(table[slot, 0] ^ pair), np.uint64(table[slot, 1])):
        slot = (slot + 1) & mask
    return slot


@subroutine
def _pair(parent: int, symbol: int) -> int:
    return parent << 32 | symbol & 0xFFFFFFFF


@subroutine
def find(table: Table, parent: int, symbol: int) -> int:
    return table[_slot(table, _pair(parent, symbol)), 1]  # type: ignore[no-any-return]


class PairNumbering:
    """Gives each new pair the next id."""

    def __init__(self, expected: int = 1000) -> None:
        self.table: Table = np.zeros((2 << (expected + 1).bit_length(), 2), np.int64)
        self.count = 0

    def number(self, parents: Ids, symbols: Ids) -> Ids:
        ids = np.empty(len(parents), np.int32)
        parents, symbols = np.ascontiguousarray(parents), np.ascontiguousarray(symbols)
        done = 0
        while True:
            done, self.count = _number(self.table, self.count, parents, symbols, done, ids)
            if done == len(ids):
                return ids
            smaller, self.table = self.table, np.zeros((4 * len(self.table), 2), np.int64)
            _move(smaller, self.table)


@kernel
def _number(
    table: Table, count: int, parents: Ids, symbols: Ids, done: int, ids: Ids
) -> tuple[int, int]:
    while done < len(ids) and 2 * count < len(table):
        pair = _pair(parents[done], symbols[done])
        slot = _slot(table, pair)
        if table[slot, 1] == 0:
            count += 1
            table[slot, 0], table[slot, 1] = pair, count
        ids[done] = table[slot, 1]
        done += 1
    return done, count


@kernel
def _move(source: Table, target: Table) -> None:
    for old in range(len(source)):
        if source[old, 1]:
            slot = _slot(target, source[old, 0])
            target[slot, 0], target[slot, 1] = source[old, 0], source[old, 1]


def number_rows(rows: Ids) -> tuple[Ids, Ids]:
    """Each row's index among the distinct rows, and those in the order of their first coming."""
    ids = np.ones(len(rows), np.int32)
    for column in rows.T:
        ids = PairNumbering(len(rows) // 2).number(ids, column)
    ids -= 1
    seen_at = np.empty(ids.max(initial=-1) + 1, np.int32)
    seen_at[ids] = np.arange(len(ids), dtype=np.int32)
    return ids, rows.take(seen_at, axis=0)
