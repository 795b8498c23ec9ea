"""Sentences of tokens, each a row of columns, as integer symbols."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from hancrf.crf.ngrams import character_vocabulary
from hancrf.crf.support.arrays import Ids, Offsets, offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings

Token = str | Sequence[str]


@dataclass(frozen=True, eq=False)
class Tokens:
    """Sentence i is symbols[starts[i]:starts[i + 1]], and is not empty."""

    symbols: Ids  # [token, column], indices into the vocabulary
    starts: Offsets
    vocabulary: Strings

    def __post_init__(self) -> None:
        if self.starts[0] or self.starts[-1] != len(self.symbols):
            raise HancrfError("the sentences do not cover the tokens")
        if np.diff(self.starts).min(initial=1) < 1:
            raise HancrfError("a sentence has no tokens")

    @classmethod
    def of(cls, sentences: Iterable[Sequence[Token]]) -> Tokens:
        """A token is a string, or a sequence of strings with one for each column."""
        sentences = list(sentences)
        rows = [(row,) if isinstance(row, str) else row for each in sentences for row in each]
        widths = set(map(len, rows)) or {1}
        if len(widths) > 1 or 0 in widths:
            raise HancrfError(f"tokens must have one number of columns, not {sorted(widths)}")
        cells = Strings.of(cell for row in rows for cell in row)
        return cls.of_cells(cells, widths.pop(), offsets_of(list(map(len, sentences))))

    @classmethod
    def of_cells(cls, cells: Strings, columns: int, starts: Offsets) -> Tokens:
        """From every token's columns in turn."""
        symbols, vocabulary = cells.numbered()
        return cls(symbols.reshape(-1, columns), starts, vocabulary)

    @classmethod
    def of_characters(cls, points: Ids, starts: Offsets) -> Tokens:
        symbols, vocabulary = character_vocabulary(points)
        return cls(symbols.reshape(-1, 1), starts, vocabulary)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def columns(self) -> int:
        return int(self.symbols.shape[1])

    def split_labels(self) -> tuple[Tokens, tuple[str, ...], Ids]:
        """Take the last column as labels: the rest, the sorted names, and each token's label."""
        used = np.flatnonzero(np.bincount(self.symbols[:, -1]))
        names = self.vocabulary.take(used).tolist()
        order = sorted(range(len(names)), key=names.__getitem__)
        label_of = np.zeros(len(self.vocabulary), np.int32)
        label_of[used[order]] = np.arange(len(used))
        rest = Tokens(np.ascontiguousarray(self.symbols[:, :-1]), self.starts, self.vocabulary)
        return rest, tuple(sorted(names)), label_of[self.symbols[:, -1]]
