"""A sentence's loss and its gradient, which every optimiser builds on.

loss = log Z - the target's score, and gradient = the model's expected counts - the target's.
The target's score is the gold path's, the log Z of the allowed paths, or the mean over soft labels.
"""

from typing import NamedTuple

import numpy as np

from hancrf.crf.features.dataset import Dataset, score_buffers
from hancrf.crf.optimisers.targets import GOLD, PARTIAL, Targets
from hancrf.crf.recurrences import forward_backward, path_score, viterbi
from hancrf.crf.support.arrays import Bytes, Ids, Reals
from hancrf.crf.support.jit import subroutine
from hancrf.crf.support.simd import Width, exp, filled, load, one_hot, store, total


class Side(NamedTuple):
    """A lattice, and how often its paths use each score and each edge."""

    scores: Reals
    edges: Reals
    score_counts: Reals
    edge_counts: Reals


class Workspace(NamedTuple):
    """One thread's arrays, with room for the longest sentence."""

    model: Side  # its counts become the gradient
    target: Side
    flipped: Reals


class Search(NamedTuple):
    """Viterbi's arrays."""

    back: Bytes
    path: Bytes


def workspace_for(data: Dataset, dtype: type[np.floating]) -> Workspace:
    model, target = (Side(*score_buffers(data, dtype), *score_buffers(data, dtype)) for _ in "mt")
    return Workspace(model, target, np.empty_like(model.edges))


def search_for(work: Workspace) -> Search:
    shape = work.model.scores.shape
    return Search(np.empty(shape, np.uint8), np.empty(shape[0], np.uint8))


@subroutine
def sentence_loss(
    targets: Targets,
    sentence: int,
    work: Workspace,
    matrices: int,
    margin: float,
    search: Search | None,
    width: Width,
) -> float:
    """The loss under the scores in `work.model`, whose counts it sets to the gradient.

    Wanted labels should win by `margin`. With `search`, the best path stands for all paths.
    """
    choices = targets.choices[targets.starts[sentence] : targets.starts[sentence + 1]]
    model, length, kind = work.model, len(choices), targets.kinds[sentence]
    for t in range(length if margin else 0):
        row = load(model.scores, t, width)
        if kind == GOLD:
            store(model.scores, t, row - one_hot(row, choices[t]) * margin)
        else:
            store(model.scores, t, row - exp(load(targets.log_shares, choices[t], width)) * margin)

    if kind == GOLD:
        target_score = path_score(model.scores[:length], model.edges[:matrices], choices)
    else:
        target_score = _count_target(targets, choices, kind, work, matrices, search, width)
    log_partition = _count(model, work.flipped, length, matrices, search, width)
    if kind == GOLD:
        _add_path(model, choices, matrices, -1.0, width)
    else:
        _subtract(model.score_counts, work.target.score_counts, length, width)
        _subtract(model.edge_counts, work.target.edge_counts, matrices * len(width), width)

    weight = targets.weights[sentence]
    if weight != 1:
        _scale(model.score_counts, weight, length, width)
        _scale(model.edge_counts, weight, matrices * len(width), width)
    return weight * (log_partition - target_score)  # type: ignore[no-any-return]


@subroutine
def _count(
    side: Side, flipped: Reals, length: int, matrices: int, search: Search | None, width: Width
) -> float:
    """Fill in the side's counts, and return its log Z. This uses up its scores and edges."""
    scores, edges, edge_counts = side.scores[:length], side.edges[:matrices], side.edge_counts
    if search is None:
        return forward_backward(
            scores, edges, flipped, side.score_counts, edge_counts[:matrices], width
        )
    path = search.path[:length]
    viterbi(scores, edges, side.score_counts, search.back, path, width)
    for t in range(length):
        store(side.score_counts, t, filled(scores, 0, width))
    for row in range(matrices * len(width)):
        store(edge_counts, row, filled(scores, 0, width))
    _add_path(side, path, matrices, 1.0, width)
    return path_score(scores, edges, path)


@subroutine
def _count_target(
    targets: Targets,
    choices: Ids,
    kind: int,
    work: Workspace,
    matrices: int,
    search: Search | None,
    width: Width,
) -> float:
    """Fill in the counts of a PARTIAL or SOFT target, and return its score."""
    model, target, length, count = work.model, work.target, len(choices), len(width)
    say = 1 if kind == PARTIAL else 0  # the model's, in which of the target's paths count most
    for t in range(length):
        shares = load(targets.log_shares, choices[t], width)
        store(target.scores, t, load(model.scores, t, width) * say + shares)
    for row in range(matrices * count):
        steps = load(targets.log_steps, row % count, width)
        store(target.edges, row, load(model.edges, row, width) * say + steps)
    log_partition = _count(target, work.flipped, length, matrices, search, width)
    if kind == PARTIAL:
        return log_partition
    mean = 0.0
    for t in range(length):
        mean += total(load(model.scores, t, width) * load(target.score_counts, t, width))
    for row in range(matrices * count):
        mean += total(load(model.edges, row, width) * load(target.edge_counts, row, width))
    return mean


@subroutine
def _add_path(side: Side, path: Ids | Bytes, matrices: int, amount: float, width: Width) -> None:
    stride = 1 if matrices > 1 else 0
    for t in range(len(path)):
        row = load(side.score_counts, t, width)
        store(side.score_counts, t, row + one_hot(row, path[t]) * amount)
        if t:
            side.edge_counts[t * stride, path[t - 1], path[t]] += amount


@subroutine
def _subtract(counts: Reals, others: Reals, rows: int, width: Width) -> None:
    for row in range(rows):
        store(counts, row, load(counts, row, width) - load(others, row, width))


@subroutine
def _scale(counts: Reals, factor: float, rows: int, width: Width) -> None:
    for row in range(rows):
        store(counts, row, load(counts, row, width) * factor)
