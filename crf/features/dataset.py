"""Sentences as row numbers in one array of weights: all that scoring needs.

Each token has a line. A state feature owns one row of weights, with a column per label. A
transition feature owns a row per previous label, and is numbered by its first. An absent feature
is 0, and the first rows of the weights stay zero.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from hancrf.crf.support.arrays import Flags, Ids, Offsets, Reals, Weights
from hancrf.crf.support.jit import subroutine
from hancrf.crf.support.simd import Width, filled, load, store, width_of

_ONE = width_of(1)


class Dataset(NamedTuple):
    """Made by `checked_dataset`. Where an array of lines has only one, it serves every token."""

    starts: Offsets  # each sentence's first line
    stops: Offsets
    states: Ids  # [line, column]
    # A read takes the feature at its place in `states`, counted from the start of the token's
    # line, and adds its offset to get a row. So neighbours can share one stored feature.
    read_places: Offsets
    read_offsets: Offsets
    transitions: Ids  # [line, template]
    prior_scores: Weights  # [line, label]: fixed scores that the weights add to
    prior_edges: Weights  # [line of `transitions`, previous label, label]
    shape: tuple[int, int]  # of the weights

    def with_reads(self, wanted: Flags) -> Dataset:
        return self._replace(
            read_places=self.read_places[wanted], read_offsets=self.read_offsets[wanted]
        )

    def with_prior(self, scores: Weights, edges: Weights) -> Dataset:
        """Scores for each token in turn; edges for each token too, or one matrix for all."""
        lines, transitions = token_lines(self), self.transitions
        prior_scores = np.zeros((len(self.states), self.shape[1]), np.float32)
        prior_scores[lines] = scores
        if len(edges) == len(transitions) == 1:
            return self._replace(prior_scores=prior_scores, prior_edges=edges.astype(np.float32))
        prior_edges = np.zeros((len(self.states), *edges.shape[1:]), np.float32)
        prior_edges[lines] = edges
        return self._replace(
            prior_scores=prior_scores,
            prior_edges=prior_edges,
            transitions=np.repeat(transitions, len(self.states) // len(transitions), axis=0),
        )


def checked_dataset(
    starts: Offsets,
    stops: Offsets,
    states: Ids,
    read_places: Offsets,
    read_offsets: Offsets,
    transitions: Ids,
    shape: tuple[int, int],
) -> Dataset:
    """A dataset in which no kernel can read out of bounds."""
    (rows, labels), (lines, columns) = shape, states.shape
    first_place = starts.min(initial=lines) * columns + read_places.min(initial=0)
    last_place = (stops.max(initial=0) - 1) * columns + read_places.max(initial=0)
    if (starts >= stops).any() or first_place < 0 or last_place >= max(states.size, 1):
        raise ValueError("a sentence is empty, or reads beyond the lines")
    if len(transitions) not in (1, lines):
        raise ValueError("transitions need one line, or one for each token")
    for features, reach in ((states, read_offsets.max(initial=0)), (transitions, labels - 1)):
        if features.view(np.uint32).max(initial=0) + reach >= rows:
            raise ValueError("a feature has no row of weights")
    no_scores = np.zeros((1, labels), np.float32)
    no_edges = np.zeros((1, labels, labels), np.float32)
    indices = (np.array(each, np.int64) for each in (starts, stops, read_places, read_offsets))
    starts, stops, places, offsets = indices
    return Dataset(starts, stops, states, places, offsets, transitions, no_scores, no_edges, shape)


def token_lines(data: Dataset) -> Offsets:
    """The line of each token. Lines between sentences have none."""
    lengths = data.stops - data.starts
    return np.arange(lengths.sum()) + np.repeat(data.stops - np.cumsum(lengths), lengths)


@subroutine
def state_feature(data: Dataset, line: int, read: int) -> int:
    place = line * data.states.shape[1] + data.read_places[read]
    return load(data.states, place, _ONE)[0]  # type: ignore[no-any-return]


@subroutine
def transition_range(data: Dataset, sentence: int) -> tuple[int, int]:
    """The lines of `data.transitions` that a sentence uses."""
    if len(data.transitions) == 1:
        return 0, 1
    return data.starts[sentence], data.stops[sentence]


@subroutine
def score_sentence(
    data: Dataset, sentence: int, weights: Reals, scores: Reals, edges: Reals, width: Width
) -> tuple[int, int]:
    """Add up a sentence's weights in `scores` and `edges`, and say how much of each is filled."""
    count, start = len(width), data.starts[sentence]
    length = data.stops[sentence] - start
    stride = 1 if len(data.prior_scores) > 1 else 0
    for t in range(length):
        row = filled(scores, 0, width) + load(data.prior_scores, (start + t) * stride, width)
        for read in range(len(data.read_places)):
            feature = state_feature(data, start + t, read)
            row = row + load(weights, feature + data.read_offsets[read], width)
        store(scores, t, row)
    first, stop = transition_range(data, sentence)
    stride = count if len(data.prior_edges) > 1 else 0
    for line in range(first, stop):
        for i in range(count):
            row = filled(edges, 0, width) + load(data.prior_edges, line * stride + i, width)
            for template in range(data.transitions.shape[1]):
                row = row + load(weights, data.transitions[line, template] + i, width)
            store(edges, (line - first) * count + i, row)
    return length, stop - first


def score_buffers(data: Dataset, dtype: type[np.floating]) -> tuple[Reals, Reals]:
    """Room for the scores and edges of the longest sentence."""
    longest, count = int((data.stops - data.starts).max(initial=1)), data.shape[1]
    matrices = min(longest, max(len(data.transitions), 1))
    return np.empty((longest, count), dtype), np.empty((matrices, count, count), dtype)


def feature_counts(data: Dataset) -> Reals:
    """About how many tokens use each row of weights."""
    rows, count = data.shape
    columns = data.states.shape[1]
    uses = np.zeros(rows)
    for place, offset in zip(data.read_places.tolist(), data.read_offsets.tolist(), strict=True):
        uses[offset:] += np.bincount(data.states[:, place % columns], minlength=rows - offset)
    repeats = len(data.states) / len(data.transitions)
    matrices = np.bincount(data.transitions.ravel(), minlength=rows) * repeats
    for previous in range(count):
        uses[previous:] += matrices[: rows - previous] / count
    return uses
