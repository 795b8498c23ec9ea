"""What a preset hands to the training loop."""

from collections.abc import Callable
from typing import NamedTuple

from hancrf.crf.arrays import Reals
from hancrf.crf.dataset import Dataset
from hancrf.crf.model import Model
from hancrf.crf.optimisers.step import Optimiser


class Recipe(NamedTuple):
    data: Dataset
    optimiser: Optimiser
    model_of: Callable[[Reals], Model]
