"""Which strings a model has met often. How it cuts those is its standard, and no mistake."""

import numpy as np

from hancrf.corpora.raw_text import is_han
from hancrf.crf.model import Model
from hancrf.crf.ngrams import ngrams_of
from hancrf.crf.support.arrays import Flags, Ids, Offsets
from hancrf.interop.hanlp.char_table import normalise

_MOST_PAIRS, _MOST_SHARE = 15_000, 0.15  # of the model's pairs: those with the widest weights
_PAIR = ((0, 0), (1, 0))


def are_familiar(model: Model, characters: Ids, places: Ids, lengths: Ids) -> Flags:
    """For strings of a text: whether the model knows every pair of neighbours in each well."""
    known, familiar = _well_known_pairs(model), np.ones(len(places), np.bool_)
    for gap in range(1, lengths.max(initial=0)):
        such = np.flatnonzero(lengths > gap)
        pairs = characters[places[such, np.newaxis] + np.array([gap - 1, gap])]
        familiar[such] &= np.isin(_packed(normalise(pairs, model.char_table)), known)
    return familiar


def _well_known_pairs(model: Model) -> Offsets:
    parts = [ngrams_of(model, each) for each in model.state_templates if each.shape == _PAIR]
    if not parts:
        return np.empty(0, np.int64)
    grams = np.concatenate([part.grams for part in parts])
    spreads = np.concatenate([np.ptp(part.weights, axis=1) for part in parts])
    is_han_pair = is_han(grams).all(axis=1)
    pairs, indices = np.unique(_packed(grams[is_han_pair]), return_inverse=True)
    count = min(_MOST_PAIRS, int(_MOST_SHARE * len(pairs)))
    return pairs[np.argsort(-np.bincount(indices, spreads[is_han_pair]))[:count]]


def _packed(pairs: Ids) -> Offsets:
    return np.ascontiguousarray(pairs).view(np.int64).ravel()
