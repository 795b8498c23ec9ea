"""Segmented text as arrays, so that millions of words need no Python objects."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.support.arrays import Flags, Ids, Offsets, code_points, offsets_of, text_of
from hancrf.crf.support.errors import HancrfError

_BLOCK = 1 << 15
_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(point).isspace() for point in range(_LAST_SPACE + 2)])


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentence i is characters[starts[i]:starts[i + 1]]. None is empty or holds whitespace."""

    characters: Ids  # code points, as written
    begins_word: Flags  # one for each character
    starts: Offsets
    line_numbers: Offsets | None = None  # where each sentence starts in its file, if that is known

    @classmethod
    def of_spaced_text(cls, text: str) -> Corpus:
        """A sentence a line, with whitespace between words. Blank lines are skipped."""
        characters, begins_word = np.empty(len(text), np.int32), np.empty(len(text), np.bool_)
        line_ends, count, after_space = [], 0, True
        # Blocks keep the temporary arrays small, and in the processor's cache.
        for first in range(0, len(text) + 1, _BLOCK):
            points = code_points(text[first : first + _BLOCK])
            is_space = _IS_SPACE.take(points, mode="clip")
            kept = np.flatnonzero(~is_space)
            follows_space = np.concatenate([[after_space], is_space])
            characters[count : count + len(kept)] = points.take(kept)
            begins_word[count : count + len(kept)] = follows_space.take(kept)
            line_ends.append(count + np.searchsorted(kept, np.flatnonzero(points == ord("\n"))))
            count, after_space = count + len(kept), follows_space[-1]
        bounds = np.concatenate([[0], *line_ends, [count]])
        lines = np.flatnonzero(np.diff(bounds))
        starts = np.append(bounds[lines], count)
        for array in (characters, begins_word):
            array.resize(count, refcheck=False)  # in place, where a slice would keep all the room
        return cls(characters, begins_word, starts, lines + 1)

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
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.concatenate([part.characters for part in parts]),
            np.concatenate([part.begins_word for part in parts]),
            offsets_of(np.concatenate([np.diff(part.starts) for part in parts])),
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[list[str]]:
        words = self.words()
        for first, stop in pairwise(self.first_words().tolist()):
            yield words[first:stop]

    def word_bounds(self) -> Offsets:
        """Where each word starts, followed by the number of characters."""
        return np.flatnonzero(np.append(self.begins_word, True))

    def first_words(self) -> Offsets:
        """The index of each sentence's first word, followed by the number of words."""
        begins_sentence = np.zeros(len(self.characters) + 1, np.bool_)
        begins_sentence[self.starts] = True
        return np.flatnonzero(begins_sentence.take(self.word_bounds()))

    def words(self) -> list[str]:
        """Every word, in order."""
        return self.spaced_text().split()

    def spaced_text(self) -> str:
        """A sentence a line, with one space between words."""
        stops = self.word_bounds()[1:]
        separators = stops + np.arange(len(stops))
        points = np.full(len(self.characters) + len(stops), ord(" "), np.int32)
        is_text = np.ones(len(points), np.bool_)
        is_text[separators] = False
        points[np.flatnonzero(is_text)] = self.characters
        points[separators[self.first_words()[1:] - 1]] = ord("\n")
        return text_of(points)

    def checksum(self) -> str:
        """Equal for the same words in the same sentences, whatever their file looked like."""
        digest = hashlib.sha256(self.characters.astype("<i4", copy=False).data)
        digest.update(np.packbits(self.begins_word).data)
        digest.update(self.starts.astype("<i8", copy=False).data)
        return digest.hexdigest()[:12]

    def place(self, sentence: int) -> str:
        """How a message names this sentence."""
        if self.line_numbers is None:
            return f"sentence {sentence + 1}"
        return f"line {self.line_numbers[sentence]}"

    def texts(self) -> list[str]:
        """Each sentence with nothing between its words."""
        text = text_of(self.characters)
        return [text[start:stop] for start, stop in pairwise(self.starts.tolist())]

    def take(self, selection: NDArray[Any] | slice) -> Corpus:
        """The sentences that an array of indices, a mask or a slice selects."""
        lengths = np.diff(self.starts)[selection]
        positions = positions_in(self.starts[:-1][selection], lengths)
        return Corpus(self.characters[positions], self.begins_word[positions], offsets_of(lengths))

    def keep(self, wanted: Flags) -> Corpus:
        """Only the characters that a mask selects. Words and sentences with none left go."""
        kept = np.flatnonzero(wanted)
        word_of_kept = np.cumsum(self.begins_word, dtype=np.int32).take(kept)
        bounds = np.searchsorted(kept, self.starts)
        sentences = np.flatnonzero(np.diff(bounds))
        return Corpus(
            self.characters.take(kept),
            np.diff(word_of_kept, prepend=np.int32(0)) != 0,
            np.append(bounds[sentences], len(kept)),
            None if self.line_numbers is None else self.line_numbers[sentences],
        )


def positions_in(starts: Offsets, lengths: Offsets) -> Offsets:
    """Every position in each of these ranges, one range after another."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def vocabulary_checksum(words: Iterable[str]) -> str:
    """Equal for the same words, in any order."""
    return Corpus.of_sentences([sorted(set(words))]).checksum()
