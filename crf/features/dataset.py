"""Sentences as row numbers in one array of weights: all that scoring and training need.

A state feature owns one row of weights, with a column per label. A transition feature owns a row
per previous label, and is numbered by its first. An absent feature is 0, and the first rows of the
weights stay zero.
"""

from typing import NamedTuple

import numpy as np

from hancrf.crf.support.arrays import Bytes, Ids, Offsets, Reals, Weights
from hancrf.crf.support.jit import subroutine
from hancrf.crf.support.simd import Width, filled, load, store, width_of

_ONE = width_of(1)


class Dataset(NamedTuple):
    """Each token has a line. Sentence i is the lines from starts[i] to starts[i + 1] - gap."""

    starts: Offsets
    gap: int
    states: Ids  # [line, column]
    # [template, (place, offset)]: the feature at a place in `states`, counted from the start of
    # the token's line, plus an offset, is a row. So neighbours can share one stored feature.
    reads: Offsets
    transitions: Ids  # [line, template], or one line for all tokens
    labels: Bytes  # [line]: the right ones, or empty where they are not known
    shape: tuple[int, int]  # of the weights
    # Fixed scores that the weights add to, for each line of `states` and of `transitions`, or none.
    prior_scores: Weights = np.empty((0, 0), np.float32)
    prior_edges: Weights = np.empty((0, 0, 0), np.float32)


@subroutine
def state_feature(data: Dataset, line: int, template: int) -> int:
    place = line * data.states.shape[1] + data.reads[template, 0]
    return load(data.states, place, _ONE)[0]  # type: ignore[no-any-return]


@subroutine
def transition_range(data: Dataset, sentence: int) -> tuple[int, int]:
    """The lines of `data.transitions` that a sentence uses."""
    if len(data.transitions) == 1:
        return 0, 1
    return data.starts[sentence], data.starts[sentence + 1] - data.gap


@subroutine
def score_sentence(
    data: Dataset, sentence: int, weights: Reals, scores: Reals, edges: Reals, width: Width
) -> tuple[int, int]:
    """Add up a sentence's weights in `scores` and `edges`, and say how much of each is filled."""
    count, start = len(width), data.starts[sentence]
    length = data.starts[sentence + 1] - data.gap - start
    for t in range(length):
        row = filled(scores, 0, width)
        if len(data.prior_scores):
            row = row + load(data.prior_scores, start + t, width)
        for template in range(len(data.reads)):
            feature = state_feature(data, start + t, template)
            row = row + load(weights, feature + data.reads[template, 1], width)
        store(scores, t, row)
    first, stop = transition_range(data, sentence)
    for line in range(first, stop):
        for i in range(count):
            row = filled(edges, 0, width)
            if len(data.prior_edges):
                row = row + load(data.prior_edges, line * count + i, width)
            for template in range(data.transitions.shape[1]):
                row = row + load(weights, data.transitions[line, template] + i, width)
            store(edges, (line - first) * count + i, row)
    return length, stop - first


def score_buffers(data: Dataset, dtype: type[np.floating]) -> tuple[Reals, Reals]:
    """Room for the scores and edges of the longest sentence."""
    longest, count = int(np.diff(data.starts).max(initial=1)), data.shape[1]
    matrices = min(longest, max(len(data.transitions), 1))
    return np.empty((longest, count), dtype), np.empty((matrices, count, count), dtype)


def feature_counts(data: Dataset) -> Reals:
    """About how many tokens use each row of weights."""
    rows, count = data.shape
    columns = data.states.shape[1]
    uses = np.zeros(rows)
    for place, offset in data.reads.tolist():
        uses[offset:] += np.bincount(data.states[:, place % columns], minlength=rows - offset)
    repeats = len(data.states) / len(data.transitions)
    matrices = np.bincount(data.transitions.ravel(), minlength=rows) * repeats
    for previous in range(count):
        uses[previous:] += matrices[: rows - previous] / count
    return uses
