"""Probabilities and decoding for one sequence, given plain arrays of scores."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from hancrf.crf.model import check_label_count
from hancrf.crf.recurrences import best_paths, forward_backward, path_score, viterbi
from hancrf.crf.support.arrays import Bytes, Ids, Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.simd import Width, width_of

MAX_NBEST = 100_000
MAX_NBEST_CELLS = 1 << 29  # paths x positions x labels, at four bytes each


class Lattice:
    """`scores[t, j]` for label j at position t; `transitions[i, j]` for label i followed by j.

    `transitions[t, i, j]` gives each step its own matrix. -inf forbids a label or a transition.
    """

    def __init__(self, scores: ArrayLike, transitions: ArrayLike) -> None:
        self.scores = np.array(scores, np.float64, order="C")
        self.transitions = np.array(transitions, np.float64, order="C")
        if self.scores.ndim != 2 or not len(self.scores):
            raise HancrfError("scores must be a [position, label] array with at least one position")
        length, count = self.scores.shape
        check_label_count(count)
        if self.transitions.shape == (count, count):
            self._edges = self.transitions[np.newaxis]
        elif self.transitions.shape == (length - 1, count, count):
            self._edges = np.concatenate([np.zeros((1, count, count)), self.transitions])
        else:
            raise HancrfError(
                f"transitions must have shape {(count, count)} or {(length - 1, count, count)}, "
                f"not {self.transitions.shape}"
            )
        if not (self.scores.max() < np.inf and self._edges.max() < np.inf):
            raise HancrfError("scores must be finite or -inf")
        if length == 1:  # no step is taken, so it does not matter if all are forbidden
            self._edges = np.zeros_like(self._edges)
        self._width = width_of(count)

    @property
    def log_partition(self) -> float:
        """The log of the sum of exp(score) over all paths."""
        return self._summed[0]

    @property
    def marginals(self) -> Reals:
        """[t, j]: the probability of label j at position t."""
        return self._summed[1]

    @cached_property
    def pair_marginals(self) -> Reals:
        """[t, i, j]: the probability of label i at position t and j at t + 1."""
        return self._sum_paths(len(self.scores))[2][1:]

    def score(self, path: ArrayLike) -> float:
        labels = np.asarray(path)
        length, count = self.scores.shape
        is_path = labels.shape == (length,) and labels.dtype.kind in "iu"
        if not is_path or labels.min() < 0 or labels.max() >= count:
            raise HancrfError(f"a path is {length} label numbers from 0 to {count - 1}")
        return _path_score(self.scores, self._edges, labels.astype(np.uint8))

    def probability(self, path: ArrayLike) -> float:
        return self.probability_of_score(self.score(path))

    def probability_of_score(self, score: float) -> float:
        return math.exp(min(score - self.log_partition, 0.0))

    def viterbi(self) -> tuple[Ids, float]:
        """The best path and its score."""
        best, back = np.empty_like(self.scores), np.empty(self.scores.shape, np.uint8)
        path = np.empty(len(best), np.uint8)
        _viterbi(self.scores, self._edges, best, back, path, self._width)
        if best[-1, path[-1]] == -np.inf:
            raise HancrfError("every path is forbidden")
        return path.astype(np.int32), float(best[-1, path[-1]])

    def nbest(self, n: int) -> list[tuple[Ids, float]]:
        """The n best paths with their scores, best first; fewer if there are no more."""
        length, count = self.scores.shape
        wanted = paths_to_find(n, length, count)
        sources = np.empty((length, count, wanted), np.int32)
        paths, totals = np.empty((wanted, length), np.uint8), np.empty(wanted)
        best_paths(self.scores, self._edges, sources, paths, totals)
        ranked = zip(paths.astype(np.int32), totals.tolist(), strict=True)
        return [(path, score) for path, score in ranked if score > -math.inf]

    @cached_property
    def _summed(self) -> tuple[float, Reals, Reals]:
        return self._sum_paths(1)

    def _sum_paths(self, pair_count: int) -> tuple[float, Reals, Reals]:
        marginals = np.empty_like(self.scores)
        pairs = np.empty((pair_count, *self._edges.shape[1:]))
        scores, edges, flipped = self.scores.copy(), self._edges.copy(), self._edges.copy()
        log_partition = _forward_backward(scores, edges, flipped, marginals, pairs, self._width)
        if not math.isfinite(log_partition + marginals.sum()):
            raise HancrfError("every path is forbidden, or scores differ by more than about 700")
        return log_partition, marginals, pairs


def paths_to_find(n: int, length: int, label_count: int) -> int:
    """How many of the n best paths there can be. It refuses more than memory allows."""
    wanted: int = min(n, label_count ** min(length, 32))
    most = min(MAX_NBEST, MAX_NBEST_CELLS // (length * label_count))
    if not 1 <= wanted <= most:
        raise HancrfError(f"ask for 1 to {most:,} best paths of {length:,} tokens, not {n:,}")
    return wanted


@kernel
def _path_score(scores: Reals, edges: Reals, path: Bytes) -> float:
    return path_score(scores, edges, path)


@kernel
def _viterbi(
    scores: Reals, edges: Reals, best: Reals, back: Bytes, path: Bytes, width: Width
) -> None:
    viterbi(scores, edges, best, back, path, width)


@kernel
def _forward_backward(
    scores: Reals, edges: Reals, flipped: Reals, marginals: Reals, pairs: Reals, width: Width
) -> float:
    return forward_backward(scores, edges, flipped, marginals, pairs, width)
