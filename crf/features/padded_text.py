"""Numbers the n-grams of a text, once for all templates that are shifts of each other."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from hancrf.crf.support.arrays import Flags, Ids, Offsets
from hancrf.crf.support.pair_table import PairNumbering
from hancrf.crf.template import MAX_REACH, Shape

_BLOCK = 1 << 16  # positions at a time, which keeps temporary arrays small


class Numbered(NamedTuple):
    ids: Ids  # of the n-gram that starts at each padded position, from 0
    grams: Ids  # [id, cell]: its symbols


class PaddedText:
    """Symbols with `reach` edge symbols on both sides of each sentence."""

    def __init__(self, symbols: Ids, starts: Offsets, reach: int) -> None:
        self.starts = starts
        padding = reach * (2 * np.arange(len(starts) - 1) + 1)
        size = len(symbols) + 2 * reach * (len(starts) - 1)
        self.is_token: Flags = np.ones(size, np.bool_)
        self.symbols = np.empty((symbols.shape[1], size), np.int32)
        for distance in range(1, reach + 1):
            before, after = starts[:-1] + padding - distance, starts[1:] + padding + distance - 1
            self.symbols[:, before], self.symbols[:, after] = -distance, -MAX_REACH - distance
            self.is_token[before] = self.is_token[after] = False
        for column, padded in enumerate(self.symbols):
            padded[self.is_token] = symbols[:, column]
        empty = Numbered(np.zeros(size, np.int32), np.empty((1, 0), np.int32))
        self._known: dict[Shape, Numbered] = {(): empty}

    @cached_property
    def positions(self) -> Ids:
        """Of the tokens."""
        return np.arange(len(self.is_token), dtype=np.int32)[self.is_token]

    def numbered(self, shape: Shape) -> Numbered:
        """N-grams that span two sentences are numbered too, but no token's template meets them."""
        if shape not in self._known:
            self._known[shape] = self._extended(self.numbered(shape[:-1]), *shape[-1])
        return self._known[shape]

    def _extended(self, prefixes: Numbered, row: int, column: int) -> Numbered:
        """The n-grams that have one more cell."""
        symbols, numbering = self.symbols[column], PairNumbering(len(prefixes.grams))
        ids, seen_at = np.empty_like(prefixes.ids), [np.empty(0, np.int64)]
        for first in range(0, len(ids), _BLOCK):
            block, known = slice(first, min(first + _BLOCK, len(ids))), numbering.count
            last = symbols.take(np.arange(block.start + row, block.stop + row), mode="wrap")
            ids[block] = numbering.number(prefixes.ids[block], last) - 1
            new = first + np.flatnonzero(ids[block] >= known)
            seen_at.append(np.empty(numbering.count - known, np.int64))
            seen_at[-1][ids[new] - known] = new
        places = np.concatenate(seen_at)
        last = symbols.take(places + row, mode="wrap")
        return Numbered(ids, np.column_stack([prefixes.grams[prefixes.ids[places]], last]))
