"""A number for each pair of symbols, such as what a model's keys say of two neighbours."""

from typing import NamedTuple

import numpy as np

from hancrf.crf.support.arrays import Ids, Offsets, Reals
from hancrf.crf.support.pair_table import number_rows


class PairSums(NamedTuple):
    pairs: Ids  # [pair, 2], distinct
    sums: Reals

    def at(self, wanted: Ids) -> Reals:
        """The sum of each of these pairs, or 0."""
        ids, _ = number_rows(np.concatenate([self.pairs, wanted]))
        return np.pad(self.sums, (0, len(wanted)))[ids[len(self.pairs) :]]


def sums_by_pair(pairs: Ids, values: Reals) -> PairSums:
    distinct, ids = np.unique(packed(pairs), return_inverse=True)
    sums = np.bincount(ids, values).astype(np.float64)
    return PairSums(distinct.view(np.int32).reshape(-1, 2), sums)


def packed(pairs: Ids) -> Offsets:
    """Each pair as one number."""
    return np.ascontiguousarray(pairs).view(np.int64).ravel()
