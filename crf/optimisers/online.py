"""What the online optimisers share: shuffled passes, averaged weights and the update itself."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hancrf.crf.features.dataset import (
    Dataset,
    read_at,
    score_sentence,
    state_feature,
    state_places,
    transition_range,
)
from hancrf.crf.optimisers.copies import Copies
from hancrf.crf.optimisers.loss import (
    Search,
    Side,
    Workspace,
    search_for,
    sentence_loss,
    workspace_for,
)
from hancrf.crf.optimisers.step import Step
from hancrf.crf.optimisers.targets import Targets
from hancrf.crf.support.arrays import Offsets, Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.simd import Row, Width, load, store, total, width_of
from hancrf.crf.support.threads import map_in_order

_SNAPSHOTS_PER_PASS = 3
_TOKENS_PER_SNAPSHOT = 1_000_000  # bounds the wait after Ctrl-C
_NEGLIGIBLE_SQUARE = 1e-4
_FIRST_SQUARE = np.float32(0.1)


class Rule(NamedTuple):
    """How one sentence moves the weights."""

    rate: float
    margin: float
    is_adaptive: bool  # as in AdaGrad, a row's steps shrink as its gradients add up
    is_greedy: bool  # as in the perceptron, the best path stands for all paths


def averaged_passes(
    data: Dataset,
    targets: Targets,
    rule: Rule,
    passes: int,
    seed: int,
    shards: int = 1,
    threads: int = 1,
) -> Iterator[Step]:
    """Learn from shuffled parts of the sentences, and average the weights after each.

    The first pass, when the weights are still far off, drops out of the average. Each part is
    split among `shards` copies of the weights, which then merge; that needs an adaptive rule.
    """
    if passes < 1 or shards < 1 or seed < 0:
        raise HancrfError("there must be at least one pass and one shard, and no negative seed")
    random = np.random.default_rng(seed)
    copies = Copies(data.shape, shards)
    works = [workspace_for(data, np.float32) for _ in range(shards)]
    settings = float(rule.rate), float(rule.margin), width_of(data.shape[1])
    parts = max(_SNAPSHOTS_PER_PASS, data.lines // (shards * _TOKENS_PER_SNAPSHOT))
    summed, snapshots = np.zeros(data.shape, np.float32), 0
    threads = min(threads, shards)

    def learn(shard: int, sentences: Offsets) -> tuple[float, int]:
        weights, work = copies.weights[shard], works[shard]
        squares = copies.squares[shard] if rule.is_adaptive else None
        search = search_for(work) if rule.is_greedy else None
        return _learn(data, targets, sentences, weights, squares, work, search, *settings)

    def average() -> Reals:
        return summed / np.float32(snapshots)

    def steps() -> Iterator[Step]:
        nonlocal summed, snapshots
        for done in range(passes):
            loss, skipped = 0.0, 0
            order = random.permutation(np.flatnonzero(targets.weights))
            for part, sentences in enumerate(np.array_split(order, parts), 1):
                jobs = enumerate(np.array_split(sentences, shards))
                for more_loss, more_skipped in map_in_order(lambda job: learn(*job), jobs, threads):
                    loss, skipped = loss + more_loss, skipped + more_skipped
                weights = copies.merged(threads)
                if (done, part) == (1, 1):
                    summed[:], snapshots = weights, 1
                else:
                    summed, snapshots = np.add(summed, weights, out=summed), snapshots + 1
                progress = done + part / parts
                reason = f"all {passes} passes are done" if progress == passes else None
                yield Step(progress, passes, loss, average, stop_reason=reason, skipped=skipped)

    # Bad settings are refused, and the arrays made, here and now, on the caller's thread.
    return steps()


@kernel
def _learn(
    data: Dataset,
    targets: Targets,
    sentences: Offsets,
    weights: Reals,
    squares: Reals | None,
    work: Workspace,
    search: Search | None,
    rate: float,
    margin: float,
    width: Width,
) -> tuple[float, int]:
    """The summed loss, and how many sentences had none that is finite."""
    model, loss, skipped = work.model, 0.0, 0
    for sentence in sentences:
        _, matrices = score_sentence(data, sentence, weights, model.scores, model.edges, width)
        own_loss = sentence_loss(targets, sentence, work, matrices, margin, search, width)
        if np.isfinite(own_loss) and np.isfinite(total(load(model.score_counts, 0, width))):
            loss += own_loss
            _descend(data, sentence, model, weights, squares, rate, width)
        else:
            skipped += 1
    return loss, skipped


@subroutine
def _descend(
    data: Dataset,
    sentence: int,
    gradients: Side,
    weights: Reals,
    squares: Reals | None,
    rate: float,
    width: Width,
) -> None:
    count, start = len(width), data.starts[sentence]
    for line in range(start, data.stops[sentence]):
        gradient = load(gradients.score_counts, line - start, width)
        square = total(gradient * gradient)
        if square > _NEGLIGIBLE_SQUARE:
            for index in range(len(data.reads)):
                read = read_at(data, index)
                for place in state_places(data, line, read):
                    feature = state_feature(data, place)
                    if feature:
                        row = feature + read.offset
                        _step(weights, squares, row, gradient, square, rate, width)
    first, stop = transition_range(data, sentence)
    for line in range(first, stop):
        for i in range(count):
            gradient = load(gradients.edge_counts, (line - first) * count + i, width)
            square = total(gradient * gradient)
            for template in range(data.transitions.shape[1]):
                feature = data.transitions[line, template]
                if feature:
                    _step(weights, squares, feature + i, gradient, square, rate, width)


@subroutine
def _step(
    weights: Reals,
    squares: Reals | None,
    row: int,
    gradient: Row,
    square: float,
    rate: float,
    width: Width,
) -> None:
    size = np.float32(rate)
    if squares is not None:
        squares[row] += square
        size /= np.sqrt(squares[row] + _FIRST_SQUARE)
    store(weights, row, load(weights, row, width) - gradient * size)
