"""Sentences as row numbers in one array of weights: all that scoring and training need.

A state feature owns one row of weights, with a column per label. A transition feature owns a row
per previous label, and is numbered by its first. The first rows, one per label, are always zero:
0 is the number of a feature that is absent.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hancrf.crf.arrays import Bytes, Ids, Offsets, Reals
from hancrf.crf.jit import kernel, subroutine
from hancrf.crf.lanes import Width, filled, load, store


class Dataset(NamedTuple):
    starts: Offsets
    states: Ids  # [token, template]
    transitions: Ids  # [token, template], or one line for all tokens
    labels: Bytes  # the right ones, or empty where they are not known
    shape: tuple[int, int]  # of the weights


class Column(NamedTuple):
    """The feature of the token at padded position p is rows[codes[p + shift]]."""

    codes: Ids
    shift: int
    rows: Ids


def feature_matrix(columns: Sequence[Column], positions: Ids) -> Ids:
    matrix = np.empty((len(positions), len(columns)), np.int32)
    block = 1 << 14  # tokens whose lines stay in the cache while each column is filled
    for first in range(0, len(positions), block):
        span = slice(first, first + block)
        for index, column in enumerate(columns):
            _fill_column(*column, positions[span], matrix[span], index)
    return matrix


@kernel
def _fill_column(
    codes: Ids, shift: int, rows: Ids, positions: Ids, matrix: Ids, index: int
) -> None:
    for token in range(len(positions)):
        matrix[token, index] = rows[codes[positions[token] + shift]]


@subroutine
def transition_range(data: Dataset, sentence: int) -> tuple[int, int]:
    """The lines of `data.transitions` that a sentence uses."""
    if len(data.transitions) == 1:
        return 0, 1
    return data.starts[sentence], data.starts[sentence + 1]


@subroutine
def score_sentence(
    data: Dataset, sentence: int, weights: Reals, scores: Reals, edges: Reals, width: Width
) -> tuple[int, int]:
    """Add up a sentence's weights in `scores` and `edges`, and say how much of each is filled."""
    count = len(width)
    states = data.states[data.starts[sentence] : data.starts[sentence + 1]]
    for t in range(len(states)):
        row = filled(scores, 0, width)
        for template in range(states.shape[1]):
            row = row + load(weights, states[t, template], width)
        store(scores, t, row)
    first, stop = transition_range(data, sentence)
    transitions = data.transitions[first:stop]
    for t in range(len(transitions)):
        for i in range(count):
            row = filled(edges, 0, width)
            for template in range(transitions.shape[1]):
                row = row + load(weights, transitions[t, template] + i, width)
            store(edges, t * count + i, row)
    return len(states), len(transitions)


def score_buffers(data: Dataset, dtype: type[np.floating]) -> tuple[Reals, Reals]:
    """Room for the scores and edges of the longest sentence."""
    longest, count = int(np.diff(data.starts).max(initial=1)), data.shape[1]
    matrices = min(longest, max(len(data.transitions), 1))
    return np.empty((longest, count), dtype), np.empty((matrices, count, count), dtype)
