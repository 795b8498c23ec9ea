"""What the online optimisers share: shuffled passes, averaged weights and the update itself."""

from collections.abc import Callable, Iterator

import numpy as np

from hancrf.crf.arrays import Ids, Offsets, Reals
from hancrf.crf.dataset import Dataset, transition_range
from hancrf.crf.errors import HancrfError
from hancrf.crf.jit import subroutine
from hancrf.crf.lanes import Row, Width, load, store, total
from hancrf.crf.optimisers.gradient import Workspace, workspace_for
from hancrf.crf.optimisers.step import Step
from hancrf.crf.threads import map_in_order

_SNAPSHOTS_PER_PASS = 4
_TOKENS_PER_SNAPSHOT = 1_000_000  # bounds the wait after Ctrl-C
_NEGLIGIBLE_SQUARE = 1e-4


class Learner:
    """One run's state. Runs differ only in their random order."""

    def __init__(self, data: Dataset, seed: tuple[int, int]) -> None:
        self.random = np.random.default_rng(seed)
        self.weights = np.zeros(data.shape, np.float32)
        self.squares = np.zeros(data.shape[0], np.float32)  # of each row's gradients so far
        self.work = workspace_for(data, np.float32)
        self.snapshot_sum = np.zeros(data.shape, np.float32)
        self.snapshots = 0


def averaged_passes(
    data: Dataset,
    learn: Callable[[Learner, Offsets], float],
    passes: int,
    runs: int,
    seed: int,
    threads: int,
) -> Iterator[Step]:
    """Call learn(learner, sentences), and average the weights over time and over the runs."""
    if passes < 1 or runs < 1 or seed < 0:
        raise HancrfError("passes and runs must be at least 1, and the seed at least 0")
    learners = [Learner(data, (seed, run)) for run in range(runs)]
    parts = max(_SNAPSHOTS_PER_PASS, len(data.states) // _TOKENS_PER_SNAPSHOT)

    def learn_part(task: tuple[Learner, Offsets]) -> float:
        learner, sentences = task
        loss = learn(learner, sentences)
        learner.snapshot_sum += learner.weights
        learner.snapshots += 1
        return loss

    def average() -> Reals:
        summed = sum(learner.snapshot_sum for learner in learners)
        return np.asarray(summed / sum(learner.snapshots for learner in learners))

    for done in range(passes):
        shuffled = (learner.random.permutation(len(data.starts) - 1) for learner in learners)
        orders = [np.array_split(order, parts) for order in shuffled]
        loss = 0.0
        for part in range(parts):
            tasks = [
                (learner, order[part]) for learner, order in zip(learners, orders, strict=True)
            ]
            loss += sum(map_in_order(learn_part, tasks, min(threads, runs))) / runs
            progress = done + (part + 1) / parts
            reason = f"all {passes} passes are done" if progress == passes else None
            yield Step(progress, passes, loss, average, stop_reason=reason)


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
    if len(squares):
        squares[row] += square
        rate = rate / np.sqrt(squares[row] + np.float32(0.1))
    store(weights, row, load(weights, row, width) - gradient * rate)


@subroutine
def descend(
    data: Dataset,
    sentence: int,
    states: Ids,
    work: Workspace,
    weights: Reals,
    squares: Reals,
    rate: float,
    width: Width,
) -> None:
    """Move against the workspace's gradient: by AdaGrad's rule, or plainly if `squares` is empty."""
    count = len(width)
    for t in range(len(states)):
        gradient = load(work.score_gradient, t, width)
        square = total(gradient * gradient)
        if square > _NEGLIGIBLE_SQUARE:
            for template in range(states.shape[1]):
                if states[t, template]:
                    _step(weights, squares, states[t, template], gradient, square, rate, width)
    first, stop = transition_range(data, sentence)
    for t in range(stop - first):
        for i in range(count):
            gradient = load(work.edge_gradient, t * count + i, width)
            square = total(gradient * gradient)
            for template in range(data.transitions.shape[1]):
                row = data.transitions[first + t, template]
                if row:
                    _step(weights, squares, row + i, gradient, square, rate, width)
