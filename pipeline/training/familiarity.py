"""Which strings a model has met often. How it cuts those is its standard, and no mistake."""

import numpy as np

from hancrf.corpora.raw_text import is_han
from hancrf.crf.model import Model
from hancrf.crf.ngrams import ngrams_of
from hancrf.crf.support.arrays import Flags, Ids, Offsets, Reals
from hancrf.crf.support.pair_sums import PairSums, packed, sums_by_pair
from hancrf.interop.hanlp.char_table import normalise

_MOST_PAIRS, _MOST_SHARE = 15_000, 0.15  # of the model's pairs: those with the widest weights
_PAIR = ((0, 0), (1, 0))


def are_familiar(model: Model, characters: Ids, places: Ids, lengths: Ids) -> Flags:
    """For strings of a text: whether the model knows every pair of neighbours in each well."""
    known, familiar = _well_known_pairs(model), np.ones(len(places), np.bool_)
    for gap in range(1, lengths.max(initial=0)):
        such = np.flatnonzero(lengths > gap)
        pairs = characters[places[such, np.newaxis] + np.array([gap - 1, gap])]
        familiar[such] &= np.isin(packed(normalise(pairs, model.char_table)), known)
    return familiar


def spreads_of(model: Model, pairs: Ids) -> Reals:
    """How much the model has learnt about each of these normalised pairs; 0 if it has no key."""
    return _pair_spreads(model).at(pairs)


def _well_known_pairs(model: Model) -> Offsets:
    pairs, spreads = _pair_spreads(model)
    is_han_pair = is_han(pairs).all(axis=1)
    count = min(_MOST_PAIRS, int(_MOST_SHARE * np.count_nonzero(is_han_pair)))
    return packed(pairs[is_han_pair])[np.argsort(-spreads[is_han_pair])[:count]]


def _pair_spreads(model: Model) -> PairSums:
    """The pairs that have keys, and the spreads of those keys' weights, summed."""
    parts = [ngrams_of(model, each) for each in model.state_templates if each.shape == _PAIR]
    grams = np.concatenate([np.empty((0, 2), np.int32), *(part.grams for part in parts)])
    spreads = np.concatenate([np.empty(0), *(np.ptp(part.weights, axis=1) for part in parts)])
    return sums_by_pair(grams, spreads)
