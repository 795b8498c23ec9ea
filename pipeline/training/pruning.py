"""Drops the keys that matter least."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.models import exported_size

_AIM = 0.99  # of the room there is, so that few tries are needed


def importance(weights: Reals, uses: Reals) -> Reals:
    """How far each key's weights can move a choice, and how often they get the chance."""
    spread = reduce(np.maximum, weights.T) - reduce(np.minimum, weights.T)
    return np.asarray(spread * np.sqrt(uses, dtype=np.float32))


def fit_to_size(model_at: Callable[[float], Model], importances: Reals, max_size: int) -> Model:
    """Raise the cut-off given to `model_at` until HanLP's .bin has at most `max_size` bytes."""
    ranked = np.append(np.inf, np.sort(importances)[::-1])
    floor = exported_size(model_at(np.inf))
    if floor > max_size:
        raise HancrfError(f"this model needs at least {floor:,} bytes; raise --max-size")
    kept = len(importances)
    while True:
        model = model_at(float(ranked[kept]))
        size = exported_size(model)
        if size <= max_size:
            return model
        kept = int(kept * _AIM * (max_size - floor) / (size - floor))
