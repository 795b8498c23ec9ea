"""Several optimisers side by side, sharing the threads. The result is a weighted sum of theirs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hancrf.crf.features.dataset import Dataset
from hancrf.crf.optimisers.step import Optimiser, Step
from hancrf.crf.optimisers.targets import Targets
from hancrf.crf.support.arrays import Reals
from hancrf.crf.support.threads import map_in_order


class Member(NamedTuple):
    share: float
    optimiser: Optimiser
    widths: Sequence[int] | None = None  # how much it sees of each read, if not all


@dataclass(frozen=True)
class Mixture:
    """The members must take the same number of steps."""

    members: Sequence[Member]

    def steps(self, data: Dataset, targets: Targets, threads: int) -> Iterator[Step]:
        each = -(-threads // len(self.members))
        runs = [
            optimiser.steps(data if widths is None else data.narrowed(widths), targets, each)
            for _, optimiser, widths in self.members
        ]
        while True:
            step = self._mix(list(map_in_order(next, runs, min(threads, len(runs)))))
            yield step
            if step.stop_reason:
                return

    def _mix(self, steps: list[Step]) -> Step:
        shares = [(member.share, step) for member, step in zip(self.members, steps, strict=True)]

        def weights() -> Reals:
            # In place, since each array is as large as the model before pruning.
            mixed = None
            for share, step in shares:
                own = step.weights()
                own *= share
                mixed = own if mixed is None else np.add(mixed, own, out=mixed)
            return np.asarray(mixed)

        loss = sum(share * step.loss for share, step in shares)
        skipped = max(step.skipped for step in steps)
        return replace(steps[0], loss=loss, weights=weights, skipped=skipped)
