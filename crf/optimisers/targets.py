"""What training should make of each sentence: one path, any of several, or soft labels."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from hancrf.crf.features.dataset import Dataset
from hancrf.crf.support.arrays import Bytes, Flags, Ids, Offsets, Reals, Weights
from hancrf.crf.support.errors import HancrfError

# GOLD has one label for each token. PARTIAL allows several, and the model shares them out.
# SOFT gives each label a probability, which the model is to match.
GOLD, PARTIAL, SOFT = range(3)


class Targets(NamedTuple):
    """Sentence i has the tokens from starts[i] to starts[i + 1]."""

    starts: Offsets
    choices: Ids  # each token's row of `log_shares`; the first rows are the labels themselves
    log_shares: Weights  # [row, label]: 0 or -inf for a label that is allowed or not, or a log p
    log_steps: Weights  # [previous label, label]: 0 or -inf, for sentences that are not GOLD
    kinds: Bytes  # of each sentence
    weights: Weights  # of each sentence

    @classmethod
    def gold(cls, labels: Ids, label_count: int, starts: Offsets) -> Targets:
        if len(labels) != starts[-1] or labels.view(np.uint32).max(initial=0) >= label_count:
            raise HancrfError("each token needs the number of one of the labels")
        return cls(
            starts,
            labels,
            _log(np.eye(label_count)),
            np.zeros((label_count, label_count), np.float32),
            np.full(len(starts) - 1, GOLD, np.uint8),
            np.ones(len(starts) - 1, np.float32),
        )

    def loosened(self, tokens: Offsets, shares: Reals, kind: int) -> Targets:
        """These tokens get a row of `shares` each, and their sentences become PARTIAL or SOFT."""
        choices, kinds = self.choices.copy(), self.kinds.copy()
        choices[tokens] = len(self.log_shares) + np.arange(len(shares))
        kinds[np.searchsorted(self.starts, tokens, "right") - 1] = kind
        log_shares = np.concatenate([self.log_shares, _log(shares)])
        return self._replace(choices=choices, log_shares=log_shares, kinds=kinds)

    def allowing(self, steps: Flags) -> Targets:
        """Only these pairs of labels may follow each other where there is a choice."""
        return self._replace(log_steps=_log(steps.astype(np.float32)))

    def weighted(self, weights: Reals) -> Targets:
        return self._replace(weights=np.broadcast_to(weights, len(self.kinds)).astype(np.float32))

    def check_against(self, data: Dataset) -> None:
        is_as_long = np.array_equal(np.diff(self.starts), data.stops - data.starts)
        if not is_as_long or self.log_shares.shape[1] != data.shape[1]:
            raise ValueError("the targets are for other sentences or labels than the dataset")


def _log(shares: Reals) -> Weights:
    with np.errstate(divide="ignore"):
        return np.log(shares).astype(np.float32, order="C")
