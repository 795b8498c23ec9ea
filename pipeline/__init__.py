"""A fast CRF Chinese word segmenter whose models run unchanged in HanLP 1.x."""

import importlib
from typing import TYPE_CHECKING

from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.version import VERSION as __version__

if TYPE_CHECKING:
    from hancrf.segmenting.segmenter import Segmenter, load
    from hancrf.tagging.analyzer import Analyzer
    from hancrf.tagging.taggers import EntityRecognizer, PosTagger
    from hancrf.training.trainer import Interrupted, train

__all__ = [
    "Analyzer",
    "EntityRecognizer",
    "HancrfError",
    "Interrupted",
    "PosTagger",
    "Segmenter",
    "__version__",
    "load",
    "train",
]

# Imported on first use, so that `hancrf --help` does not wait for Numba.
_HOMES = {
    "Analyzer": "tagging.analyzer",
    "EntityRecognizer": "tagging.taggers",
    "Interrupted": "training.trainer",
    "PosTagger": "tagging.taggers",
    "Segmenter": "segmenting.segmenter",
    "load": "segmenting.segmenter",
    "train": "training.trainer",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'hancrf' has no attribute {name!r}")
    return getattr(importlib.import_module(f"hancrf.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
