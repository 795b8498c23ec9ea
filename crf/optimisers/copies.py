"""Copies of the weights that learn from different sentences at once, and how they merge."""

import numpy as np

from hancrf.crf.support.arrays import WEIGHTS_A_CACHE_LINE, Weights, aligned_weights
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.simd import Width, filled, load, store, width_of
from hancrf.crf.support.threads import map_in_order


class Copies:
    def __init__(self, shape: tuple[int, int], count: int) -> None:
        # Each copy starts a cache line, so that an n-gram's rows do not straddle two.
        rows, labels = shape
        self._all = aligned_weights(count, rows + -rows % WEIGHTS_A_CACHE_LINE, labels)
        self.weights = self._all[:, :rows]  # [copy, row, label]
        self.squares = np.zeros((count, rows), np.float32)  # each row's squared gradients, summed
        self._merged_squares = np.zeros(rows if count > 1 else 0, np.float32)

    def merged(self, threads: int) -> Weights:
        """Make all the copies equal, and return one."""
        count, rows, labels = self.weights.shape

        def merge(share: int) -> None:
            span = rows * share // threads, rows * (share + 1) // threads
            _merge(self._all, self.squares, self._merged_squares, *span, width_of(labels))

        if count > 1:
            list(map_in_order(merge, range(threads), threads))
        return self.weights[0]  # type: ignore[no-any-return]


@kernel
def _merge(
    weights: Weights, squares: Weights, merged: Weights, first: int, stop: int, width: Width
) -> None:
    """A copy's say in a row is how much gradient it met there since the last merge.

    A plain mean would dilute a rare word's weights with the copies that never saw it. The steps
    shrink as they did in the busiest copy, since the merged row has moved no further than that one.
    """
    count, stride = weights.shape[:2]
    for row in range(first, stop):
        summed, says, most = filled(weights, 0, width), np.float32(0), np.float32(0)
        for copy in range(count):
            say = squares[copy, row] - merged[row]
            summed = summed + load(weights, copy * stride + row, width) * say
            says, most = says + say, max(most, say)
        if says > 0:
            merged[row] += most
            for copy in range(count):
                store(weights, copy * stride + row, summed / says)
                squares[copy, row] = merged[row]
