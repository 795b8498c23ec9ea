"""What a preset makes of a text: its features, its targets and an optimiser."""

from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from hancrf.crf.features.dataset import Dataset
from hancrf.crf.model import Model
from hancrf.crf.optimisers.step import Optimiser
from hancrf.crf.optimisers.targets import Targets
from hancrf.crf.support.arrays import Reals
from hancrf.interop.bmes import BEGINS_WORD


class Keys(Protocol):
    """The way from a dataset's weights to a model."""

    def model(self, weights: Reals, least_importance: float) -> Model:
        """Keys of less importance are dropped."""
        ...

    def importance(self, weights: Reals) -> Reals:
        """Of every key."""
        ...


class Recipe(NamedTuple):
    data: Dataset
    targets: Targets
    optimiser: Optimiser
    keys: Keys
    least_importance: float = 0.0  # the default cut-off
    word_cost: float = 0.0  # taken off the score for each word
    temperature: float = 1.0  # a margin makes scores too sure, so they are divided by this
    shards: int = 1  # the one way in which the number of threads shapes the model

    def model(self, weights: Reals, least_importance: float) -> Model:
        model = self.keys.model(weights, least_importance)
        if self.word_cost:
            costs = np.float32(self.word_cost) * BEGINS_WORD
            model = replace(model, transition_weights=model.transition_weights - costs)
        return scaled(model, 1 / self.temperature)


def scaled(model: Model, factor: float) -> Model:
    if factor == 1:
        return model
    states, transitions = factor * model.state_weights, factor * model.transition_weights
    return replace(model, state_weights=states, transition_weights=transitions)
