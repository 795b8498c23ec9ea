"""A sentence's loss and its gradient, which every optimiser builds on."""

from typing import NamedTuple

import numpy as np

from hancrf.crf.features.dataset import Dataset, score_buffers
from hancrf.crf.recurrences import forward_backward, path_score
from hancrf.crf.support.arrays import Bytes, Reals
from hancrf.crf.support.jit import subroutine
from hancrf.crf.support.simd import Width, load, one_hot, store


class Workspace(NamedTuple):
    """One thread's arrays, with room for the longest sentence."""

    scores: Reals
    edges: Reals
    flipped: Reals
    score_gradient: Reals
    edge_gradient: Reals
    back: Bytes
    path: Bytes


def workspace_for(data: Dataset, dtype: type[np.floating]) -> Workspace:
    scores, edges = score_buffers(data, dtype)
    back, path = np.empty(scores.shape, np.uint8), np.empty(len(scores), np.uint8)
    return Workspace(scores, edges, edges.copy(), scores.copy(), edges.copy(), back, path)


@subroutine
def add_path(work: Workspace, path: Bytes, matrices: int, amount: float, width: Width) -> None:
    """Add to the gradient of each score that this path passes through."""
    stride = 1 if matrices > 1 else 0
    for t in range(len(path)):
        row = load(work.score_gradient, t, width)
        store(work.score_gradient, t, row + one_hot(row, path[t]) * amount)
        if t:
            work.edge_gradient[t * stride, path[t - 1], path[t]] += amount


@subroutine
def likelihood_gradient(work: Workspace, gold: Bytes, matrices: int, width: Width) -> float:
    """-log p(gold) under the workspace's scores, whose gradient is expected - observed counts."""
    scores, edges = work.scores[: len(gold)], work.edges[:matrices]
    gold_score = path_score(scores, edges, gold)
    log_partition = forward_backward(
        scores, edges, work.flipped, work.score_gradient, work.edge_gradient[:matrices], width
    )
    add_path(work, gold, matrices, -1.0, width)
    return log_partition - gold_score
