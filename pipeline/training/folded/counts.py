"""How each n-gram is cut in the corpus: the lexicon that training draws on.

A model that saw statistics of its own sentences would learn to trust them blindly. So while it
learns, each tenth of the corpus is described by the other nine; the finished model gets them all.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.features.padded_text import PaddedText
from hancrf.crf.model import CharTable
from hancrf.crf.support.arrays import Bytes, Flags, Ids, Offsets
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.pair_table import number_rows
from hancrf.crf.template import Shape
from hancrf.interop.hanlp.char_table import normalise
from hancrf.training.folded.alphabet import Alphabet
from hancrf.training.lesson import FOLDS, Lesson

# An occurrence's pattern is the sum of those that hold.
ENDS_WORD, BEGINS_WORD, IS_CUT = 1, 2, 4
WORD = BEGINS_WORD + ENDS_WORD
PATTERNS = 8

_NOT_COUNTED = PATTERNS  # in place of a pattern
_SIGHTINGS_PER_ENTRY = 3  # what an entry of the user's lexicon is worth


@dataclass(frozen=True, eq=False)
class Evidence:
    """What is known about some n-grams of one shape. One n-gram may be there several times."""

    alphabet: Alphabet
    grams: Ids  # [cell, n-gram]
    counts: Ids  # [pattern, n-gram]
    listed: Bytes  # a bit for each pattern that it has inside the user's entries

    def __len__(self) -> int:
        return len(self.listed)

    def part(self, span: slice) -> "Evidence":
        return Evidence(self.alphabet, self.grams[:, span], self.counts[:, span], self.listed[span])

    @cached_property
    def classes(self) -> Ids:
        return self.alphabet.class_of(self.grams)

    @cached_property
    def joined(self) -> Ids:
        return self.counts[:IS_CUT].sum(axis=0, dtype=np.int32)  # type: ignore[no-any-return]

    @cached_property
    def seen(self) -> Ids:
        return self.counts.sum(axis=0, dtype=np.int32)  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Statistics:
    """A sighting is an n-gram in one fold. Sighting 0 stands for n-grams that get no key."""

    gram_of: Ids  # each sighting's index in `final`
    held_out: Evidence  # for each sighting
    final: Evidence  # for each key of the model; those of the corpus come first


class _Sighted(NamedTuple):
    """The n-grams of one shape, before they are counted."""

    sightings: Ids  # for each line of the text
    gram_of: Ids
    grams: Ids  # [n-gram, cell]
    listed: Bytes


class TrainingText:
    """A lesson followed by the user's entries, normalised and padded. Each symbol has a line."""

    def __init__(
        self,
        lesson: Lesson,
        entries: Corpus,
        table: CharTable | None,
        reach: int,
        only_in_words: Mapping[Shape, bool],
    ) -> None:
        """`only_in_words` says, for each shape, whether to keep just what some word holds whole."""
        corpus = lesson.text
        both = Corpus.concatenate([corpus, entries]) if len(entries) else corpus
        # It is several times the size of the text, so all shapes are done with it here.
        padded = PaddedText(normalise(both.characters, table)[:, np.newaxis], both.starts, reach)
        # A sentence's block is its lines together with its padding.
        self._blocks = corpus.starts + 2 * reach * np.arange(len(corpus) + 1)
        self.starts, self.stops = self._blocks[:-1] + reach, self._blocks[1:] - reach
        self._lines = int(self._blocks[-1])
        self.alphabet = Alphabet(padded.numbered(((0, 0),)).grams[:, 0], table)
        self._begins_word: Flags = ~padded.is_token
        self._begins_word[padded.is_token] = both.begins_word
        self._lesson = lesson
        self.sightings = np.empty((len(only_in_words), self._lines), np.int32)  # [shape, line]
        self._sighted = {
            shape: self._sight(padded, shape, only_in_words[shape], sightings)
            for shape, sightings in zip(only_in_words, self.sightings, strict=True)
        }

    def statistics(self, shape: Shape) -> Statistics:
        sightings, gram_of, grams, listed = self._sighted[shape]
        own = np.zeros((PATTERNS, max(len(gram_of), 1)), np.int32)
        totals = np.zeros((PATTERNS, len(grams)), np.int32)
        _count(sightings, self._patterns(shape), gram_of, own, totals)

        others = own[:, : len(gram_of)]
        is_joined_here = others[:IS_CUT].any(axis=0)
        for row, total in zip(others, totals, strict=True):
            np.subtract(total.take(gram_of), row, out=row)
        # A list made from this corpus would give away every rare word, so half of those are hidden.
        is_hidden = (gram_of % 2 == 1) & ~others[:IS_CUT].any(axis=0) & is_joined_here
        held_listed = listed.take(gram_of) * ~is_hidden
        return Statistics(
            gram_of,
            self._evidence(grams.take(gram_of, axis=0), others, held_listed),
            self._evidence(grams, totals, listed),
        )

    def _sight(
        self, padded: PaddedText, shape: Shape, only_in_words: bool, sightings: Ids
    ) -> _Sighted:
        """Fills in `sightings`."""
        ids, grams = padded.numbered(shape)
        is_in_word = (patterns := self._patterns(shape)) < IS_CUT
        if only_in_words:
            is_kept = np.zeros(len(grams), np.bool_)
            is_kept[ids[is_in_word]] = True
            ids = np.where(is_kept, np.cumsum(is_kept, dtype=np.int32) - 1, -1)[ids]
            grams = grams[is_kept]
        else:
            grams = self._with_likely(grams, shape)

        gram_of = np.zeros(min(self._lines, FOLDS * len(grams)) + 1, np.int32)
        latest = np.zeros(len(grams), np.int32)
        found = _sight(ids, self._blocks, self._lesson.folds, latest, sightings, gram_of)
        listed = np.zeros(len(grams), np.uint8)
        if len(shape) > 1:
            in_entry = self._lines + np.flatnonzero(is_in_word[self._lines :])
            np.bitwise_or.at(listed, ids[in_entry], 1 << patterns[in_entry])
        return _Sighted(sightings, gram_of[: found * bool(len(grams))].copy(), grams, listed)

    def _patterns(self, shape: Shape) -> Bytes:
        rows = [row for row, _ in shape]
        begins = self._begins_word.view(np.uint8)
        patterns = BEGINS_WORD * np.roll(begins, -min(rows))
        patterns |= ENDS_WORD * np.roll(begins, -max(rows) - 1)
        for row in range(min(rows) + 1, max(rows) + 1):
            patterns |= IS_CUT * np.roll(begins, -row)
        is_uncounted = np.repeat(~self._lesson.is_counted, np.diff(self._blocks))
        np.putmask(patterns[: self._lines], is_uncounted, _NOT_COUNTED)
        return patterns

    def _with_likely(self, grams: Ids, shape: Shape) -> Ids:
        if shape[-1][0] != len(shape) - 1:
            return grams
        both = np.concatenate([grams, self.alphabet.likely_grams(grams)])
        return number_rows(both)[1]

    def _evidence(self, grams: Ids, counts: Ids, listed: Bytes) -> Evidence:
        if listed.any():
            for pattern in range(IS_CUT):
                counts[pattern] += _SIGHTINGS_PER_ENTRY * (listed >> pattern & 1)
        return Evidence(self.alphabet, np.ascontiguousarray(grams.T), counts, listed)


@kernel
def _sight(
    ids: Ids, blocks: Offsets, folds: Bytes, latest: Ids, sightings: Ids, gram_of: Ids
) -> int:
    count = 1
    for fold in range(FOLDS):
        first = count
        for sentence in range(len(folds)):
            if folds[sentence] != fold:
                continue
            for line in range(blocks[sentence], blocks[sentence + 1]):
                gram = ids[line]
                if gram >= 0 and latest[gram] < first:
                    latest[gram], gram_of[count] = count, gram
                    count += 1
                sightings[line] = latest[gram] if gram >= 0 else 0
    return count


@kernel
def _count(sightings: Ids, patterns: Bytes, gram_of: Ids, own: Ids, totals: Ids) -> None:
    for line in range(len(sightings)):
        if patterns[line] != _NOT_COUNTED:
            own[patterns[line], sightings[line]] += 1
    for pattern in range(len(own)):
        for sighting in range(1, len(gram_of)):
            totals[pattern, gram_of[sighting]] += own[pattern, sighting]
