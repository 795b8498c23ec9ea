"""Labels tokens with little cost for each call, so that a line at a time is fast."""

from functools import partial
from typing import NamedTuple

import numpy as np

from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Bytes, Offsets, Reals, Weights
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.simd import Width, filled, highest, load, store, where_greater, width_of
from hancrf.crf.support.strings import StringIndex, Strings
from hancrf.crf.template import Template
from hancrf.segmenting import cpython
from hancrf.tagging.key_lookup import KeyLookup, find_rows, hash_each, lookup_for

MAX_WORDS = 1_000_000  # in a sentence


def check_transitions(templates: tuple[Template, ...]) -> None:
    for template in templates:
        if template.is_transition and template.cells:
            raise HancrfError(
                f"template {template.text} makes transitions depend on the text, which HanLP "
                "cannot run; use a bare B, or hancrf crf_learn and crf_test"
            )


class _Compiled(NamedTuple):
    lookup: KeyLookup
    weights: Weights
    edges: Reals
    # [leader, i]: the most that a step from i can score above the same step from the leader.
    gains: Reals
    columns: int
    width: Width


class Decoder:
    def __init__(self, model: Model, columns: int) -> None:
        check_transitions(model.templates)
        constants = Strings.of(template.text for template in model.transition_templates)
        found = StringIndex(model.transition_keys).find(constants)
        edges = model.transition_weights[found[found >= 0]].sum(axis=0, dtype=np.float64)
        gains = np.array([(edges - own).max(axis=1) for own in edges])
        compiled = _Compiled(
            lookup_for(model), model.state_weights, edges, gains, columns, width_of(len(edges))
        )
        held, no_bytes, no_offsets = (
            cpython.hold(compiled),
            np.empty(0, np.uint8),
            np.empty(0, np.int64),
        )
        entry = cpython.entry_point(_label_all, held, no_bytes, no_offsets, no_offsets, no_bytes)
        self._label_all = partial(entry, held)

    def best_labels(self, cells: Strings, starts: Offsets) -> Bytes:
        """`cells` has every token's columns in turn. Sentences start at these tokens."""
        if starts[-1] > MAX_WORDS and np.diff(starts).max() > MAX_WORDS:
            raise HancrfError(f"a text or line is over the limit of {MAX_WORDS:,} words; split it")
        labels = np.empty(starts[-1], np.uint8)
        self._label_all(cells.data, cells.offsets, np.ascontiguousarray(starts, np.int64), labels)
        return labels


@kernel
def _label_all(
    held: cpython.Held, data: Bytes, offsets: Offsets, starts: Offsets, labels: Bytes
) -> None:
    lookup, weights, edges, gains, columns, width = cpython.value_of(held)
    longest = 0
    for sentence in range(len(starts) - 1):
        longest = max(longest, starts[sentence + 1] - starts[sentence])
    cells = np.empty((longest * columns, 2), np.int64)
    rows = np.empty((longest, len(lookup.heads)), np.int64)
    best = np.empty((longest, len(width)))
    for sentence in range(len(starts) - 1):
        start, stop = starts[sentence], starts[sentence + 1]
        length = stop - start
        if length:
            hash_each(data, offsets[start * columns : stop * columns + 1], cells)
            find_rows(lookup, cells[: length * columns], length, rows)
            _add_rows(rows, weights, best[:length], width)
            _best_path(best[:length], edges, gains, labels[start:], width)


@subroutine
def _add_rows(rows: Offsets, weights: Weights, scores: Reals, width: Width) -> None:
    for t in range(len(scores)):
        summed = filled(scores, 0, width)
        for template in range(rows.shape[1]):
            if rows[t, template] >= 0:
                summed = summed + load(weights, rows[t, template], width)
        store(scores, t, summed)


@subroutine
def _best_path(best: Reals, edges: Reals, gains: Reals, path: Bytes, width: Width) -> None:
    """Viterbi for many labels: it skips each that trails the leader by more than a step can gain.

    `best` comes with the scores. The lower label wins a tie, as in HanLP.
    """
    length, count = best.shape
    for t in range(1, length):
        before = best[t - 1]
        leader = _highest(before)
        arriving = load(edges, leader, width) + before[leader]
        if highest(load(best, t - 1, width) + load(gains, leader, width)) > before[leader]:
            for i in range(count):
                if before[i] + gains[leader, i] > before[leader]:
                    other = load(edges, i, width) + before[i]
                    arriving = where_greater(other, arriving, other, arriving)
        store(best, t, load(best, t, width) + arriving)
    path[length - 1] = _highest(best[length - 1])
    for t in range(length - 1, 0, -1):
        for i in range(count):
            best[t - 1, i] += edges[i, path[t]]
        path[t - 1] = _highest(best[t - 1])


@subroutine
def _highest(values: Reals) -> int:
    found, top = 0, values[0]
    for index in range(1, len(values)):
        if values[index] > top:
            found, top = index, values[index]
    return found
