"""What is known of each word: functions of the word alone, which so fold into its keys.

In training a word is known only from the corpus's other blocks. Its own label would be a perfect
clue, and no word would ever be new.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.support.arrays import Flags, Ids
from hancrf.crf.support.pair_table import number_rows

Indices = NDArray[np.intp]

_BLOCKS = 10
_FREQUENCY_STEPS = (2, 4, 10, 50)
_SHARE_STEPS = (0.02, 0.1, 0.3, 0.6, 0.9, 0.999)
_USUAL_SHARE = 0.05
_RANKS = 3


class Profiles(NamedTuple):
    """A row for each word."""

    frequency: Ids  # in steps
    labels: Ids  # [word, rank]: its commonest labels, or -1
    shares: Ids  # [word, rank]: of those, in steps
    usual_labels: Ids  # the same labels, but not the rare ones
    last_character: Ids


class Trait(NamedTuple):
    describe: Callable[[Profiles], Sequence[Ids]]  # words that agree in all these share weights
    rows: tuple[int, ...] = (0,)  # at which templates read it


def ranked_label(rank: int) -> Callable[[Profiles], Sequence[Ids]]:
    return lambda words: (words.labels[:, rank], words.shares[:, rank], words.frequency)


def usual_labels(words: Profiles) -> Sequence[Ids]:
    return (words.usual_labels,)


def last_character(words: Profiles) -> Sequence[Ids]:
    return (words.last_character,)


class TraitValues(NamedTuple):
    of_tokens: Ids  # [token, trait], as seen from the other blocks
    of_words: Ids  # [word, trait], as seen from the whole corpus
    is_new: Flags  # tokens whose word no other block has; their values mean nothing


def trait_values(
    traits: Sequence[Trait], words: Indices, labels: Ids, last_characters: Ids
) -> TraitValues:
    """`words` numbers each token's word from 0, and `last_characters` has each word's."""
    word_count, label_count = len(last_characters), int(labels.max()) + 1

    def counted(numbers: Indices, own_labels: Ids, size: int) -> Indices:
        cells = numbers * label_count + own_labels
        return np.bincount(cells, minlength=size * label_count).reshape(size, -1)

    counts = counted(words, labels, word_count)
    profiles, rows = [_profiles(counts, last_characters)], word_count
    row_of_token = np.empty(len(words), np.int32)
    bounds = np.unique(np.linspace(0, len(words), _BLOCKS + 1).astype(int))
    for start, stop in pairwise(bounds.tolist()):
        present, numbers = np.unique(words[start:stop], return_inverse=True)
        elsewhere = np.subtract(counts[present], counted(numbers, labels[start:stop], len(present)))
        profiles.append(_profiles(elsewhere, last_characters[present]))
        row_of_token[start:stop], rows = rows + numbers, rows + len(present)
    joined = Profiles(*map(np.concatenate, zip(*profiles, strict=True)))
    values = np.empty((rows, len(traits)), np.int32)
    for column, trait in enumerate(traits):
        values[:, column] = number_rows(np.column_stack(trait.describe(joined)))[0]
    is_new = joined.labels[:, 0] < 0
    return TraitValues(values[row_of_token], values[:word_count], is_new[row_of_token])


def _profiles(counts: Indices, last_characters: Ids) -> Profiles:
    counts = np.pad(counts, ((0, 0), (0, _RANKS)))
    order = np.argsort(-counts, axis=1, kind="stable")[:, :_RANKS].astype(np.int32)
    totals = counts.sum(axis=1)
    shares = np.take_along_axis(counts, order, axis=1) / np.maximum(totals, 1)[:, np.newaxis]
    return Profiles(
        np.digitize(totals, _FREQUENCY_STEPS).astype(np.int32),
        np.where(shares > 0, order, -1),
        np.digitize(shares, _SHARE_STEPS).astype(np.int32),
        np.where(shares > _USUAL_SHARE, order, -1),
        last_characters,
    )
