"""The text that training sees, and how much is known of each of its gaps."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.optimisers.targets import PARTIAL, SOFT, Targets
from hancrf.crf.support.arrays import Bytes, Flags, Reals, Weights
from hancrf.interop.bmes import BEGINS_WORD, ENDS_WORD, LABELS, labels_of

FOLDS = 10
UNKNOWN = np.nan


@dataclass(frozen=True, eq=False)
class Lesson:
    """A sentence with no weight is only counted; one that is not counted is only trained on."""

    text: Corpus  # its words are the best guess, and what lexicon statistics count
    given_chances: Weights | None  # `cut_chances`, unless those are just the text's words
    weights: Weights  # of each sentence
    is_counted: Flags  # for each sentence
    folds: Bytes  # of each sentence; while it is learnt, the other folds' statistics describe it

    @classmethod
    def of(
        cls,
        text: Corpus,
        cut_chances: Reals | None = None,
        weight: float = 1.0,
        is_counted: bool = True,
    ) -> Lesson:
        """With no `cut_chances`, the text's own words are right."""
        chances = None
        if cut_chances is not None:
            chances = cut_chances.astype(np.float32)
            chances[text.starts[:-1]] = 1
        # A fold is a block of neighbours, since the sentences of an article share rare words.
        firsts = np.searchsorted(text.starts, np.linspace(0, text.starts[-1], FOLDS + 1))
        folds = np.repeat(np.arange(FOLDS, dtype=np.uint8), np.diff(firsts))
        weights = np.full(len(text), weight, np.float32)
        return cls(text, chances, weights, np.full(len(text), is_counted), folds)

    @property
    def cut_chances(self) -> Weights:
        """Of the gap before each character: 0, 1, a probability or UNKNOWN."""
        given = self.given_chances
        return self.text.begins_word.astype(np.float32) if given is None else given

    def __add__(self, other: Lesson) -> Lesson:
        are_words_right = self.given_chances is None and other.given_chances is None
        return Lesson(
            Corpus.concatenate([self.text, other.text]),
            None if are_words_right else np.append(self.cut_chances, other.cut_chances),
            np.append(self.weights, other.weights),
            np.append(self.is_counted, other.is_counted),
            np.append(self.folds, other.folds),
        )

    def targets(self) -> Targets:
        chances = self.given_chances
        is_cut = self.text.begins_word if chances is None else chances == 1
        gold = Targets.gold(labels_of(is_cut), len(LABELS), self.text.starts)
        targets = gold.allowing(ENDS_WORD[:, np.newaxis] == BEGINS_WORD).weighted(self.weights)
        if chances is None:
            return targets
        # A sentence with both kinds of gap ends up PARTIAL: its probabilities are then evidence.
        for kind, is_such in ((SOFT, (chances > 0) & (chances < 1)), (PARTIAL, np.isnan(chances))):
            if is_such.any():
                tokens = np.flatnonzero(is_such | np.roll(is_such, -1))
                before, after = chances[tokens], chances.take(tokens + 1, mode="wrap")
                shares = _shares(before, BEGINS_WORD) * _shares(after, ENDS_WORD)
                targets = targets.loosened(tokens, shares, kind)
        return targets


def _shares(chances: Weights, means_cut: Flags) -> Reals:
    """[gap, label]: how well each label agrees with the gap.

    A gap speaks to the tokens on both its sides, so a path meets its probability squared. That
    suits the presets, which train at about twice the scale of log-probabilities.
    """
    column = chances[:, np.newaxis]
    return np.nan_to_num(np.where(means_cut, column, 1 - column), nan=1)
