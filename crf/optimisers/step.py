"""The interface that every optimiser has."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from hancrf.crf.features.dataset import Dataset
from hancrf.crf.optimisers.targets import Targets
from hancrf.crf.support.arrays import Reals


@dataclass(frozen=True)
class Step:
    """A report after a little work. An interrupted run keeps the last step's weights."""

    done: float  # iterations or passes; whole when one has just ended
    planned: int | None  # how many there will be, where that is known
    loss: float
    weights: Callable[[], Reals]  # a copy of the weights so far
    errors: tuple[int, int] | None = None  # wrong tokens and sentences, where they are counted
    stop_reason: str | None = None  # given on the last step only
    skipped: int = 0  # sentences of this pass whose loss was not finite


class Optimiser(Protocol):
    def steps(self, data: Dataset, targets: Targets, threads: int) -> Iterator[Step]:
        """Fit weights, starting from zero. The same data and thread count give the same steps."""
        ...
