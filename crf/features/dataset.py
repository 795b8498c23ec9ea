"""Sentences as row numbers in one array of weights: all that scoring needs.

Each token has a line. A state feature owns one row of weights, with a column per label. A
transition feature owns a row per previous label, and is numbered by its first. An absent feature
is 0, and the first rows of the weights stay zero.

State features are listed in tables, and a line only names its entry in each table. So an n-gram's
features are stored once, however often the text has it and however many templates read it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hancrf.crf.support.arrays import Ids, Offsets, Reals, Weights, offsets_of
from hancrf.crf.support.jit import subroutine
from hancrf.crf.support.simd import Width, filled, load, store, width_of

_ONE = width_of(1)


class Read(NamedTuple):
    """Which state features a token takes from one table."""

    table: int
    shift: int  # from the token's line to the line whose entry it reads
    width: int  # how many of that entry's features, from the first
    offset: int  # added to each feature to get a row, so that neighbours can share a feature


class Dataset(NamedTuple):
    """Made by `checked_dataset`. Where an array of lines has only one, it serves every token."""

    starts: Offsets  # each sentence's first line
    stops: Offsets
    entries: Ids  # [table, line]
    states: Ids  # the tables end to end, each of them [entry, column]
    reads: Offsets  # [read, field of _FlatRead]
    transitions: Ids  # [line, template]
    prior_scores: Weights  # [line, label]: fixed scores that the weights add to
    prior_edges: Weights  # [line of `transitions`, previous label, label]
    shape: tuple[int, int]  # of the weights

    @property
    def lines(self) -> int:
        return int(self.entries.shape[1])

    @property
    def features_per_token(self) -> int:
        return int(self.reads[:, _WIDTH].sum())

    def narrowed(self, widths: Sequence[int]) -> Dataset:
        """Each read takes at most this many features."""
        reads = self.reads.copy()
        reads[:, _WIDTH] = np.minimum(reads[:, _WIDTH], widths)
        return self._replace(reads=reads[reads[:, _WIDTH] > 0])

    def with_prior(self, scores: Weights, edges: Weights) -> Dataset:
        """Scores for each token in turn; edges for each token too, or one matrix for all."""
        lines, transitions = token_lines(self), self.transitions
        prior_scores = np.zeros((self.lines, self.shape[1]), np.float32)
        prior_scores[lines] = scores
        if len(edges) == len(transitions) == 1:
            return self._replace(prior_scores=prior_scores, prior_edges=edges.astype(np.float32))
        prior_edges = np.zeros((self.lines, *edges.shape[1:]), np.float32)
        prior_edges[lines] = edges
        return self._replace(
            prior_scores=prior_scores,
            prior_edges=prior_edges,
            transitions=np.repeat(transitions, self.lines // len(transitions), axis=0),
        )


class _FlatRead(NamedTuple):
    """A `Read` as places in the dataset's arrays."""

    place: int  # in `entries`, of what line 0 would read
    first: int  # in `states`, of its table
    columns: int  # of its table
    width: int
    offset: int


_WIDTH = _FlatRead._fields.index("width")


def checked_dataset(
    starts: Offsets,
    stops: Offsets,
    entries: Ids,
    tables: Sequence[Ids],
    reads: Sequence[Read],
    transitions: Ids,
    shape: tuple[int, int],
) -> Dataset:
    """A dataset in which no kernel can read out of bounds."""
    (rows, labels), lines = shape, entries.shape[1]
    shifts = [0, *(read.shift for read in reads)]
    is_outside = (starts + min(shifts) < 0) | (stops + max(shifts) > lines)
    if (starts >= stops).any() or is_outside.any():
        raise ValueError("a sentence is empty, or reads beyond the lines")
    if len(transitions) not in (1, lines):
        raise ValueError("transitions need one line, or one for each token")
    has_entries = (_are_below(own, len(table)) for own, table in zip(entries, tables, strict=True))
    if not all(has_entries) or any(read.width > tables[read.table].shape[1] for read in reads):
        raise ValueError("a line reads beyond its table")
    states = tables[0].ravel() if len(tables) == 1 else np.concatenate(tables, axis=None)
    reach = max((read.offset for read in reads), default=0)
    if not (_are_below(states, rows - reach) and _are_below(transitions, rows - labels + 1)):
        raise ValueError("a feature has no row of weights")

    firsts = offsets_of([table.size for table in tables])
    flat_reads = [
        _FlatRead(table * lines + shift, firsts[table], tables[table].shape[1], width, offset)
        for table, shift, width, offset in reads
    ]
    return Dataset(
        np.array(starts, np.int64),
        np.array(stops, np.int64),
        entries,
        states,
        np.array(flat_reads, np.int64).reshape(-1, len(_FlatRead._fields)),
        transitions,
        prior_scores=np.zeros((1, labels), np.float32),
        prior_edges=np.zeros((1, labels, labels), np.float32),
        shape=shape,
    )


def _are_below(indices: Ids, limit: int) -> bool:
    """A negative index counts as a large one."""
    return not indices.size or bool(indices.view(np.uint32).max() < limit)


def token_lines(data: Dataset) -> Offsets:
    """The line of each token. Lines between sentences have none."""
    lengths = data.stops - data.starts
    return np.arange(lengths.sum()) + np.repeat(data.stops - np.cumsum(lengths), lengths)


@subroutine
def read_at(data: Dataset, index: int) -> _FlatRead:
    fields = data.reads[index]
    return _FlatRead(fields[0], fields[1], fields[2], fields[3], fields[4])


@subroutine
def state_feature(data: Dataset, place: int) -> int:
    return load(data.states, place, _ONE)[0]  # type: ignore[no-any-return]


@subroutine
def state_places(data: Dataset, line: int, read: _FlatRead) -> range:
    """The places of the state features that this read gives the token on this line."""
    first = read.first + read.columns * load(data.entries, line + read.place, _ONE)[0]
    return range(first, first + read.width)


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
        store(scores, t, load(data.prior_scores, (start + t) * stride, width))
    for index in range(len(data.reads)):
        read = read_at(data, index)
        for column in range(read.width):
            # With so little in the inner loop, the cache misses of many tokens overlap.
            for t in range(length):
                feature = state_feature(data, state_places(data, start + t, read).start + column)
                row = load(weights, feature + read.offset, width)
                store(scores, t, load(scores, t, width) + row)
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
    uses, lines = np.zeros(rows), token_lines(data)
    for read in map(_FlatRead._make, data.reads.tolist()):
        entries = data.entries.ravel()[lines + read.place]
        times = np.bincount(entries)
        for column in range(read.width):
            features = data.states[read.first + column :: read.columns][: len(times)]
            uses += np.bincount(features + read.offset, times, rows)
    repeats = data.lines / len(data.transitions)
    matrices = np.bincount(data.transitions.ravel(), minlength=rows) * repeats
    for previous in range(count):
        uses[previous:] += matrices[: rows - previous] / count
    return uses
