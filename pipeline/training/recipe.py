"""What a preset hands to the training loop."""

from collections.abc import Callable
from typing import NamedTuple

from hancrf.crf.features.dataset import Dataset
from hancrf.crf.model import Model
from hancrf.crf.optimisers.step import Optimiser
from hancrf.crf.support.arrays import Reals


class Recipe(NamedTuple):
    data: Dataset
    optimiser: Optimiser
    # From weights, and the importance below which a key is dropped.
    model_of: Callable[[Reals, float], Model]
    importance: Callable[[Reals], Reals]  # of every key
    least_importance: float = 0.0  # the default cut-off
    word_cost: float = 0.0  # taken off the finished model's score for each word
