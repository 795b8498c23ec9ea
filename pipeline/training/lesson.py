"""The text that training sees, and how much is known of each of its gaps."""

from __future__ import annotations

from dataclasses import dataclass, replace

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
    cut_chances: Weights  # of the gap before each character: 0, 1, a probability or UNKNOWN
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
        chances = (text.begins_word if cut_chances is None else cut_chances).astype(np.float32)
        chances[text.starts[:-1]] = 1
        # A fold is a block of neighbours, since the sentences of an article share rare words.
        firsts = np.searchsorted(text.starts, np.linspace(0, text.starts[-1], FOLDS + 1))
        folds = np.repeat(np.arange(FOLDS, dtype=np.uint8), np.diff(firsts))
        weights = np.full(len(text), weight, np.float32)
        return cls(text, chances, weights, np.full(len(text), is_counted), folds)

    def __add__(self, other: Lesson) -> Lesson:
        arrays = ("cut_chances", "weights", "is_counted", "folds")
        joined = {name: np.append(getattr(self, name), getattr(other, name)) for name in arrays}
        return replace(self, text=Corpus.concatenate([self.text, other.text]), **joined)

    def targets(self) -> Targets:
        chances = self.cut_chances
        targets = Targets.gold(labels_of(chances == 1), len(LABELS), self.text.starts)
        # A sentence with both kinds of gap ends up PARTIAL: its probabilities are then evidence.
        for kind, is_such in ((SOFT, (chances > 0) & (chances < 1)), (PARTIAL, np.isnan(chances))):
            if is_such.any():
                tokens = np.flatnonzero(is_such | np.roll(is_such, -1))
                before, after = chances[tokens], chances.take(tokens + 1, mode="wrap")
                shares = _shares(before, BEGINS_WORD) * _shares(after, ENDS_WORD)
                targets = targets.loosened(tokens, shares, kind)
        return targets.allowing(ENDS_WORD[:, np.newaxis] == BEGINS_WORD).weighted(self.weights)


def _shares(chances: Weights, means_cut: Flags) -> Reals:
    """[gap, label]: how well each label agrees with the gap.

    A gap speaks to the tokens on both its sides, so a path meets its probability squared. That
    suits the presets, which train at about twice the scale of log-probabilities.
    """
    column = chances[:, np.newaxis]
    return np.nan_to_num(np.where(means_cut, column, 1 - column), nan=1)
