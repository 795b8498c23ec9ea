"""Averaged AdaGrad on the softmax-margin loss, with one accumulator for each row of weights."""

from collections.abc import Iterator
from dataclasses import dataclass

from hancrf.crf.features.dataset import Dataset
from hancrf.crf.optimisers.online import Rule, averaged_passes
from hancrf.crf.optimisers.step import Step
from hancrf.crf.optimisers.targets import Targets


@dataclass(frozen=True)
class Adagrad:
    """It can use a thread for each shard. The shards change the result, and the threads do not."""

    passes: int = 6
    rate: float = 0.3
    margin: float = 1.0  # by which each right label should win
    seed: int = 0
    shards: int = 1  # each costs a copy of the weights

    def steps(self, data: Dataset, targets: Targets, threads: int) -> Iterator[Step]:
        rule = Rule(self.rate, self.margin, is_adaptive=True, is_greedy=False)
        return averaged_passes(data, targets, rule, self.passes, self.seed, self.shards, threads)
