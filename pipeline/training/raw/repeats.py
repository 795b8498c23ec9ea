"""The strings that a text repeats, shortest first, each with the places where it stands."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hancrf.crf.support.arrays import Flags, Ids, Offsets
from hancrf.crf.support.pair_table import PairNumbering

_LEAST_COUNT = 2


@dataclass(frozen=True, eq=False)
class Repeats:
    """The repeated strings of one length. String 0 stands for all that occur once."""

    length: int
    strings: Ids  # the one that starts at each position of the text, and one past its end
    counts: Ids  # of each string

    def count_at(self, positions: Ids) -> Ids:
        return self.counts.take(self.strings.take(positions))


def repeats_of(points: Ids, starts: Offsets, is_usable: Flags) -> Iterator[Repeats]:
    """For lengths from 1 on. No string crosses a sentence's end or holds an unusable character."""
    strings = np.append(points * is_usable, np.int32(0))
    counts = np.bincount(strings).astype(np.int32)
    counts[0] = 1
    shorter = Repeats(1, strings, counts)
    begins_sentence = np.zeros(len(strings), np.bool_)
    begins_sentence[starts] = True
    positions = np.flatnonzero(strings).astype(np.int32)
    while True:
        yield shorter
        # A string repeats only if it does so without its first character, and without its last.
        goes_on = (shorter.strings[1:].take(positions) > 0) & ~begins_sentence[1:].take(positions)
        positions = positions[goes_on]
        lasts = points.take(positions + shorter.length)
        found = PairNumbering(len(positions) // 16).number(shorter.strings.take(positions), lasts)
        counts = np.bincount(found, minlength=1).astype(np.int32)
        is_repeated = counts >= _LEAST_COUNT
        strings = np.zeros_like(strings)
        strings[positions] = (np.cumsum(is_repeated, dtype=np.int32) * is_repeated).take(found)
        positions = positions[is_repeated.take(found)]
        shorter = Repeats(shorter.length + 1, strings, np.append(np.int32(1), counts[is_repeated]))
