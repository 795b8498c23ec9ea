"""Numbers the n-grams of a text, once for all templates that are shifts of each other."""

from typing import NamedTuple

import numpy as np

from hancrf.crf.support.arrays import Ids, Offsets
from hancrf.crf.support.pair_table import PairNumbering
from hancrf.crf.template import MAX_REACH, Shape


class Numbered(NamedTuple):
    ids: Ids  # of the n-gram that starts at each padded position, from 0
    grams: Ids  # [id, cell]: its symbols


class PaddedText:
    """Symbols with `reach` edge symbols on both sides of each sentence."""

    def __init__(self, symbols: Ids, starts: Offsets, reach: int) -> None:
        self.starts = starts
        padding = reach * (2 * np.arange(len(starts) - 1) + 1)
        self.positions = np.repeat(padding.astype(np.int32), np.diff(starts))
        self.positions += np.arange(len(symbols), dtype=np.int32)
        size = len(symbols) + 2 * reach * (len(starts) - 1)
        self.symbols = np.empty((symbols.shape[1], size), np.int32)
        for column, padded in enumerate(self.symbols):
            padded[self.positions] = symbols[:, column]
            for distance in range(1, reach + 1):
                padded[starts[:-1] + padding - distance] = -distance
                padded[starts[1:] + padding + distance - 1] = -MAX_REACH - distance
        empty = Numbered(np.zeros(size, np.int32), np.empty((1, 0), np.int32))
        self._known: dict[Shape, Numbered] = {(): empty}

    def numbered(self, shape: Shape) -> Numbered:
        """N-grams that span two sentences are numbered too, but no token's template meets them."""
        if shape not in self._known:
            prefixes = self.numbered(shape[:-1])
            row, column = shape[-1]
            last = np.roll(self.symbols[column], -row)
            numbering = PairNumbering(len(prefixes.grams))
            ids = numbering.number(prefixes.ids, last)
            ids -= 1
            seen_at = np.empty(numbering.count, np.int32)
            seen_at[ids] = np.arange(len(ids), dtype=np.int32)
            grams = np.column_stack([prefixes.grams[prefixes.ids[seen_at]], last[seen_at]])
            self._known[shape] = Numbered(ids, grams)
        return self._known[shape]
