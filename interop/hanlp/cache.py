"""HanLP caches a text model in a `.bin`, and serves that however old it is."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.model import Model
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.hanlp import binary_model, old_binary_model
from hancrf.interop.hanlp.char_table import hanlp_table
from hancrf.interop.hanlp.export import fit_for_hanlp

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it loses nothing


def is_cache(data: bytes) -> bool:
    if old_binary_model.recognises(data):
        return True
    return binary_model.recognises(data) and not binary_model.is_perceptron(data)


def holds_weights_of(cache: bytes, text: Model) -> bool:
    """Judged by weights alone: spelling a cache's keys would double the time to load a text."""
    if old_binary_model.recognises(cache):
        old = old_binary_model.decode(cache)
        return _has_weights(text, old.state_weights, old.transition_weights)
    stored = binary_model.stored_weights(cache)
    if _has_weights(text, *stored):
        return True
    try:  # the text may be for CRF++, and the cache its export
        exported = fit_for_hanlp(replace(text, char_table=hanlp_table()))
    except HancrfError:
        return False
    ours = _distinct_rows(exported.state_weights, exported.transition_weights[0])
    return np.array_equal(ours, _distinct_rows(*stored))


def _has_weights(model: Model, rows: NDArray[Any], transitions: NDArray[Any]) -> bool:
    """The same transitions, and the same rows in any order, as far as a checksum shows."""
    return (
        np.array_equal(model.transition_weights.ravel(), transitions.ravel())
        and model.state_weights.shape == rows.shape
        and _bits(model.state_weights).sum(dtype=np.uint32) == _bits(rows).sum(dtype=np.uint32)
    )


def _distinct_rows(*blocks: NDArray[Any]) -> NDArray[np.uint64]:
    """A hash for each. A table that is spelled out repeats rows, which changes no cut."""
    rows = _bits(np.concatenate(blocks))
    hashes = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        hashes = (hashes + column) * _MIXER
    return np.unique(hashes)


def _bits(weights: NDArray[Any]) -> NDArray[Any]:
    return weights.view(np.dtype(np.uint32).newbyteorder(weights.dtype.byteorder))
