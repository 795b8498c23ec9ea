"""The pairs of characters that a model has learnt to join, though their kinds would part them.

They are how a corpus's T恤 and 卡拉OK get past the safeguards, with no list kept anywhere.
"""

from collections.abc import Iterable

import numpy as np

from hancrf.crf.ngrams import Ngrams
from hancrf.crf.support.arrays import Ids, Reals
from hancrf.crf.support.pair_sums import PairSums, sums_by_pair
from hancrf.segmenting import unicode_kinds as kind

# For the templates that read just the two sides of a gap: the labels that cut there, and that join.
_CUTTING_AND_JOINING = {(-1, 0): ("BS", "EM"), (0, 1): ("ES", "BM")}

LEAST_PULL = 0.1
# Letters, digits and signs are few, so a pair of them stands for no word. It counts only with a
# weight beyond those that a corpus gives.
_LEAST_PULL_OF_ANY = 8.0


def pulls_of(parts: Iterable[Ngrams], labels: tuple[str, ...]) -> PairSums:
    """The pairs that are not all Chinese, and by how much their own keys favour joining them."""
    kinds = kind.kinds_of_code_points()
    pairs, pulls = [np.empty((0, 2), np.int32)], [np.empty(0)]
    for part in parts:
        if part.template.rows in _CUTTING_AND_JOINING and not part.template.is_transition:
            mixed = np.flatnonzero(kinds[part.grams[:, 0]] | kinds[part.grams[:, 1]])
            mixed = mixed[(part.grams[mixed] >= 0).all(axis=1)]
            cutting, joining = (
                part.weights[mixed][:, list(map(labels.index, names))].mean(axis=1)
                for names in _CUTTING_AND_JOINING[part.template.rows]
            )
            pairs.append(part.grams[mixed])
            pulls.append(joining - cutting)
    return sums_by_pair(np.concatenate(pairs), np.concatenate(pulls))


def joined_pairs(pairs: Ids, pulls: Reals) -> Ids:
    """Those of `pulls_of` that the model joins."""
    kinds = kind.kinds_of_code_points()[pairs]
    is_of_a_word = (kinds == kind.PLAIN).any(axis=1) & (kinds != kind.DIGIT).all(axis=1)
    return pairs[pulls > np.where(is_of_a_word, LEAST_PULL, _LEAST_PULL_OF_ANY)]
