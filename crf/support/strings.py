"""Many strings in two arrays, so that a million keys need no Python objects."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.support.arrays import Bytes, Ids, Offsets, offsets_of, text_of
from hancrf.crf.support.jit import kernel, subroutine


@dataclass(frozen=True, eq=False)
class Strings:
    """String i is the UTF-8 in data[offsets[i]:offsets[i + 1]]; offsets run from 0 to len(data)."""

    data: Bytes
    offsets: Offsets

    @classmethod
    def of(cls, texts: Iterable[str]) -> Strings:
        encoded = [text.encode() for text in texts]
        data = np.frombuffer(bytearray().join(encoded), np.uint8)
        return cls(data, offsets_of(list(map(len, encoded))))

    @classmethod
    def of_points(cls, points: Ids, bounds: Offsets) -> Strings:
        """String i is points[bounds[i]:bounds[i + 1]]; bounds run from 0 to len(points)."""
        data = np.frombuffer(bytearray(text_of(points), "utf-8", "surrogatepass"), np.uint8)
        leads = np.flatnonzero(np.append(data & 0xC0 != 0x80, True))
        return cls(data, leads.take(bounds))

    @classmethod
    def gather(cls, data: Bytes, starts: Offsets, stops: Offsets) -> Strings:
        """Copy these ranges of a buffer, which must lie within it."""
        offsets = offsets_of(stops - starts)
        gathered = np.empty(offsets[-1], np.uint8)
        _copy_ranges(data, np.ascontiguousarray(starts), offsets, gathered)
        return cls(gathered, offsets)

    @classmethod
    def concatenate(cls, parts: Iterable[Strings]) -> Strings:
        parts = [cls.of([]), *parts]
        lengths = np.concatenate([np.diff(part.offsets) for part in parts])
        return cls(np.concatenate([part.data for part in parts]), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()

    def tolist(self) -> list[str]:
        data = self.data.tobytes()
        return [data[start:stop].decode() for start, stop in pairwise(self.offsets.tolist())]

    def take(self, selection: NDArray[Any] | slice) -> Strings:
        """The strings that an array of indices, a mask or a slice selects."""
        return Strings.gather(self.data, self.offsets[:-1][selection], self.offsets[1:][selection])

    def numbered(self) -> tuple[Ids, Strings]:
        """Each string's index among the distinct ones, and those in the order of their coming."""
        firsts = StringIndex(self).firsts
        is_new = firsts == np.arange(len(firsts))
        return (np.cumsum(is_new, dtype=np.int32) - 1)[firsts], self.take(is_new)


class StringIndex:
    """Finds strings by their text. `firsts[i]` is the first string that equals string i."""

    def __init__(self, strings: Strings) -> None:
        self._strings = strings
        self._slots = np.full(2 << len(strings).bit_length(), -1, np.int32)
        self.firsts = self._search(strings, insert=True)

    def find(self, queries: Strings) -> Ids:
        """The index of each query, or -1."""
        return self._search(queries, insert=False)

    def _search(self, queries: Strings, insert: bool) -> Ids:
        found = np.empty(len(queries), np.int32)
        known = self._strings
        _search(
            self._slots, known.data, known.offsets, queries.data, queries.offsets, insert, found
        )
        return found


@kernel
def _copy_ranges(data: Bytes, starts: Offsets, offsets: Offsets, gathered: Bytes) -> None:
    for index in range(len(starts)):
        shift = starts[index] - offsets[index]
        for at in range(offsets[index], offsets[index + 1]):
            gathered[at] = data[at + shift]


@subroutine
def _same(left: Bytes, right: Bytes) -> bool:
    if len(left) != len(right):
        return False
    at = 0
    while at < len(left) and left[at] == right[at]:
        at += 1
    return at == len(left)


@kernel
def _search(
    slots: Ids,
    data: Bytes,
    offsets: Offsets,
    query_data: Bytes,
    query_offsets: Offsets,
    insert: bool,
    found: Ids,
) -> None:
    mask = len(slots) - 1
    # Hashing first lets the second loop overlap its cache misses.
    for query in range(len(found)):
        mixed = 0
        for at in range(query_offsets[query], query_offsets[query + 1]):
            mixed = (mixed + query_data[at] + 1) * 0x2545F4914F6CDD1D
        found[query] = (mixed >> 32) & mask
    for query in range(len(found)):
        text = query_data[query_offsets[query] : query_offsets[query + 1]]
        slot = np.int64(found[query])
        while slots[slot] >= 0:
            if _same(text, data[offsets[slots[slot]] : offsets[slots[slot] + 1]]):
                break
            slot = (slot + 1) & mask
        if insert and slots[slot] < 0:
            slots[slot] = query
        found[query] = slots[slot]
