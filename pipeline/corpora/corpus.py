"""Segmented text as arrays, so that millions of words need no Python objects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.arrays import Flags, Ids, Offsets, code_points, offsets_of, text_of
from hancrf.crf.errors import HancrfError

_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(point).isspace() for point in range(_LAST_SPACE + 2)])


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentence i is characters[starts[i]:starts[i + 1]]. None is empty or holds whitespace."""

    characters: Ids  # code points, as written
    begins_word: Flags  # one for each character
    starts: Offsets

    @classmethod
    def of_spaced_text(cls, text: str) -> Corpus:
        """A sentence a line, with whitespace between words. Blank lines are skipped."""
        points = code_points(text)
        is_text = ~_IS_SPACE.take(points, mode="clip")
        follows_space = np.concatenate([[True], ~is_text])[:-1]
        line_starts = np.concatenate([[0], np.flatnonzero(points[:-1] == ord("\n")) + 1])
        lengths = np.add.reduceat(np.append(is_text, False), line_starts, dtype=np.int64)
        return cls(points[is_text], follows_space[is_text], offsets_of(lengths[lengths > 0]))

    @classmethod
    def of_sentences(cls, sentences: Iterable[Iterable[str]]) -> Corpus:
        lines = []
        for words in sentences:
            if isinstance(words, str):
                raise HancrfError(f"a sentence must be a list of words, not {words[:20]!r}")
            lines.append(" ".join(words).replace("\n", " "))
        return cls.of_spaced_text("\n".join(lines))

    @classmethod
    def concatenate(cls, parts: Iterable[Corpus]) -> Corpus:
        parts = list(parts)
        return cls(
            np.concatenate([part.characters for part in parts]),
            np.concatenate([part.begins_word for part in parts]),
            offsets_of(np.concatenate([np.diff(part.starts) for part in parts])),
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[list[str]]:
        text, bounds = text_of(self.characters), self.word_bounds()
        words = [text[start:stop] for start, stop in pairwise(bounds.tolist())]
        for first, stop in pairwise(np.searchsorted(bounds, self.starts).tolist()):
            yield words[first:stop]

    def word_bounds(self) -> Offsets:
        """Where each word starts, followed by the number of characters."""
        return np.flatnonzero(np.append(self.begins_word, True))

    def texts(self) -> list[str]:
        """Each sentence with nothing between its words."""
        text = text_of(self.characters)
        return [text[start:stop] for start, stop in pairwise(self.starts.tolist())]

    def take(self, selection: NDArray[Any] | slice) -> Corpus:
        """The sentences that an array of indices, a mask or a slice selects."""
        lengths = np.diff(self.starts)[selection]
        starts = offsets_of(lengths)
        shifts = np.repeat(self.starts[:-1][selection] - starts[:-1], lengths)
        positions = np.arange(starts[-1]) + shifts
        return Corpus(self.characters[positions], self.begins_word[positions], starts)
