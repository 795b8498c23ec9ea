"""What the online optimisers share: shuffled passes, averaged weights and the update itself."""

from collections.abc import Callable, Iterator

import numpy as np

from hancrf.crf.features.dataset import Dataset, state_feature, transition_range
from hancrf.crf.optimisers.gradient import Workspace
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.arrays import Offsets, Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import subroutine
from hancrf.crf.support.simd import Row, Width, load, store, total

_SNAPSHOTS_PER_PASS = 3
_TOKENS_PER_SNAPSHOT = 1_000_000  # bounds the wait after Ctrl-C
_NEGLIGIBLE_SQUARE = 1e-4
_FIRST_SQUARE = np.float32(0.1)


def averaged_passes(
    data: Dataset, learn: Callable[[Offsets, Reals], float], passes: int, seed: int
) -> Iterator[Step]:
    """Call learn(sentences, weights) on shuffled parts, and average the weights after each.

    The first pass, when the weights are still far off, drops out of the average.
    """
    if passes < 1 or seed < 0:
        raise HancrfError("there must be at least one pass, and the seed must not be negative")
    random = np.random.default_rng(seed)
    weights = np.zeros(data.shape, np.float32)
    parts = max(_SNAPSHOTS_PER_PASS, len(data.states) // _TOKENS_PER_SNAPSHOT)
    summed, snapshots = np.zeros_like(weights), 0

    def average() -> Reals:
        return summed / np.float32(snapshots)

    def steps() -> Iterator[Step]:
        nonlocal summed, snapshots
        for done in range(passes):
            loss = 0.0
            order = random.permutation(len(data.starts) - 1)
            for part, sentences in enumerate(np.array_split(order, parts), 1):
                loss += learn(sentences, weights)
                if (done, part) == (1, 1):
                    summed[:], snapshots = weights, 1
                else:
                    summed, snapshots = np.add(summed, weights, out=summed), snapshots + 1
                progress = done + part / parts
                reason = f"all {passes} passes are done" if progress == passes else None
                yield Step(progress, passes, loss, average, stop_reason=reason)

    # The arrays are made here and now, where the caller's freed memory can serve them.
    return steps()


@subroutine
def _step(
    weights: Reals,
    squares: Reals,
    row: int,
    gradient: Row,
    square: float,
    rate: float,
    width: Width,
) -> None:
    size = np.float32(rate)
    if len(squares):
        squares[row] += square
        size /= np.sqrt(squares[row] + _FIRST_SQUARE)
    store(weights, row, load(weights, row, width) - gradient * size)


@subroutine
def descend(
    data: Dataset,
    sentence: int,
    work: Workspace,
    weights: Reals,
    squares: Reals,
    rate: float,
    width: Width,
) -> None:
    """Move against the workspace's gradient: by AdaGrad's rule, or plainly with no `squares`."""
    count, start = len(width), data.starts[sentence]
    for line in range(start, data.starts[sentence + 1] - data.gap):
        gradient = load(work.score_gradient, line - start, width)
        square = total(gradient * gradient)
        if square > _NEGLIGIBLE_SQUARE:
            for template in range(len(data.reads)):
                feature = state_feature(data, line, template)
                if feature:
                    row = feature + data.reads[template, 1]
                    _step(weights, squares, row, gradient, square, rate, width)
    first, stop = transition_range(data, sentence)
    for line in range(first, stop):
        for i in range(count):
            gradient = load(work.edge_gradient, (line - first) * count + i, width)
            square = total(gradient * gradient)
            for template in range(data.transitions.shape[1]):
                feature = data.transitions[line, template]
                if feature:
                    _step(weights, squares, feature + i, gradient, square, rate, width)
