"""Labels tokens with little cost for each call, so that a line at a time is fast."""

import numpy as np

from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Bytes, Ids, Offsets, Reals, Weights, offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.strings import StringIndex, Strings
from hancrf.crf.template import EDGE_NAMES, MAX_REACH, Template
from hancrf.tagging.cells import copy_string

MAX_WORDS = 1_000_000  # in a sentence

_TOKENS_AT_ONCE = 512  # whose keys stay in the processor's cache


def check_transitions(templates: tuple[Template, ...]) -> None:
    for template in templates:
        if template.is_transition and template.cells:
            raise HancrfError(
                f"template {template.text} makes transitions depend on the text, which HanLP "
                "cannot run; use a bare B, or hancrf crf_learn and crf_test"
            )


class Decoder:
    """Spells each key and looks it up, as HanLP and CRF++ do, so any template means the same."""

    def __init__(self, model: Model, columns: int) -> None:
        check_transitions(model.templates)
        self._columns = columns
        self._index, self._weights = StringIndex(model.state_keys), model.state_weights
        constants = Strings.of(template.text for template in model.transition_templates)
        found = StringIndex(model.transition_keys).find(constants)
        matrices = model.transition_weights[found[found >= 0]]
        self._edges = matrices.sum(axis=0, dtype=np.float64)
        # [leader, i]: the most that a step from i can score above the same step from the leader.
        self._gains = np.array([(self._edges - own).max(axis=1) for own in self._edges])
        # A template is a run of steps: a literal, then a cell, which the last step lacks.
        templates = model.state_templates
        self._texts = Strings.of(
            [*(text for each in templates for text in each.literals), *EDGE_NAMES]
        )
        cells = [cell for each in templates for cell in (*each.cells, (0, -1))]
        self._cells = np.array(cells, np.int64).reshape(-1, 2)
        self._first_steps = offsets_of([len(each.literals) for each in templates])

    def best_labels(self, cells: Strings, starts: Offsets) -> Bytes:
        """`cells` has every token's columns in turn. Sentences start at these tokens."""
        count = len(cells) // self._columns
        if count > MAX_WORDS and np.diff(starts).max() > MAX_WORDS:
            raise HancrfError(f"a text or line is over the limit of {MAX_WORDS:,} words; split it")
        plan = self._texts.data, self._texts.offsets, self._cells, self._first_steps
        rows = np.empty((count, len(self._first_steps) - 1), np.int32)
        for first in range(0, count, _TOKENS_AT_ONCE):
            own = rows[first : first + _TOKENS_AT_ONCE]
            tokens = cells.data, cells.offsets, self._columns, starts
            keys = Strings(*_spell_keys(*plan, *tokens, first, len(own)))
            own.ravel()[:] = self._index.find(keys)
        return _best_labels(rows, starts, self._weights, self._edges, self._gains)


@subroutine
def _edge(token: int, start: int, stop: int) -> int:
    """The negative symbol for a token beyond its sentence."""
    return token - start if token < start else stop - 1 - token - MAX_REACH


@kernel
def _spell_keys(
    texts: Bytes,
    text_offsets: Offsets,
    step_cells: Offsets,
    first_steps: Offsets,
    cells: Bytes,
    cell_offsets: Offsets,
    columns: int,
    starts: Offsets,
    first: int,
    count: int,
) -> tuple[Bytes, Offsets]:
    """The key of each template in turn, for each of `count` tokens."""
    templates, text_count = len(first_steps) - 1, len(text_offsets) - 1
    # A step reads each cell in reach once at most, or else an edge's name.
    nearest, farthest = max(first - MAX_REACH, 0), min(first + count + MAX_REACH, starts[-1])
    in_reach = cell_offsets[farthest * columns] - cell_offsets[nearest * columns]
    keys = np.empty(count * len(texts) + len(step_cells) * (in_reach + 4 * count), np.uint8)
    offsets = np.zeros(count * templates + 1, np.int64)
    at, sentence = 0, 0
    for token in range(first, first + count):
        while starts[sentence + 1] <= token:
            sentence += 1
        start, stop = starts[sentence], starts[sentence + 1]
        for template in range(templates):
            for step in range(first_steps[template], first_steps[template + 1]):
                at = copy_string(texts, text_offsets, step, keys, at)
                other, column = token + step_cells[step, 0], step_cells[step, 1]
                if column < 0:
                    break
                if start <= other < stop:
                    at = copy_string(cells, cell_offsets, other * columns + column, keys, at)
                else:
                    edge = text_count + _edge(other, start, stop)
                    at = copy_string(texts, text_offsets, edge, keys, at)
            offsets[(token - first) * templates + template + 1] = at
    return keys[:at], offsets


@kernel
def _best_labels(rows: Ids, starts: Offsets, weights: Weights, edges: Reals, gains: Reals) -> Bytes:
    longest, count = 0, len(edges)
    for sentence in range(len(starts) - 1):
        longest = max(longest, starts[sentence + 1] - starts[sentence])
    best, labels = np.empty((longest, count)), np.empty(len(rows), np.uint8)
    arriving = np.empty(count)
    for sentence in range(len(starts) - 1):
        start, length = starts[sentence], starts[sentence + 1] - starts[sentence]
        # All scores first, so that their cache misses overlap.
        for t in range(length):
            for j in range(count):
                best[t, j] = 0.0
            for row in rows[start + t]:
                for j in range(count if row >= 0 else 0):
                    best[t, j] += weights[row, j]
        if length:
            _best_path(best[:length], edges, gains, arriving, labels[start:])
    return labels


@subroutine
def _best_path(best: Reals, edges: Reals, gains: Reals, arriving: Reals, path: Bytes) -> None:
    """Viterbi for many labels: it skips each that trails the leader by more than a step can gain.

    `best` comes with the scores. The lower label wins a tie, as in HanLP.
    """
    length, count = best.shape
    for t in range(1, length):
        before = best[t - 1]
        leader = _highest(before)
        for j in range(count):
            arriving[j] = before[leader] + edges[leader, j]
        for i in range(count):
            if before[i] + gains[leader, i] > before[leader]:
                for j in range(count):
                    arriving[j] = max(arriving[j], before[i] + edges[i, j])
        for j in range(count):
            best[t, j] += arriving[j]
    path[length - 1] = _highest(best[length - 1])
    for t in range(length - 1, 0, -1):
        for i in range(count):
            arriving[i] = best[t - 1, i] + edges[i, path[t]]
        path[t - 1] = _highest(arriving)


@subroutine
def _highest(values: Reals) -> int:
    found, top = 0, values[0]
    for index in range(1, len(values)):
        if values[index] > top:
            found, top = index, values[index]
    return found
