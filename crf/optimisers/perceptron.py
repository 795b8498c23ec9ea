"""The averaged structured perceptron: towards the right path, away from the best one."""

from collections.abc import Iterator
from dataclasses import dataclass

from hancrf.crf.features.dataset import Dataset
from hancrf.crf.optimisers.online import Rule, averaged_passes
from hancrf.crf.optimisers.step import Step
from hancrf.crf.optimisers.targets import Targets


@dataclass(frozen=True)
class Perceptron:
    """Its loss is how far the best path's score lies above the right one's."""

    passes: int = 10
    seed: int = 0

    def steps(self, data: Dataset, targets: Targets, threads: int) -> Iterator[Step]:
        rule = Rule(rate=1.0, margin=0.0, is_adaptive=False, is_greedy=True)
        return averaged_passes(data, targets, rule, self.passes, self.seed)
