"""Compiles a stored model into the arrays that the decoder reads.

Each character and each n-gram is looked up once. Its weights for all the templates that are
shifts of each other lie side by side: a bigram's fill one cache line.
"""

import math
from typing import NamedTuple

import numpy as np

from hancrf.crf.model import Model
from hancrf.crf.ngrams import Ngrams, ngrams_of
from hancrf.crf.support.arrays import Bytes, Ids, Offsets, Weights
from hancrf.crf.support.pair_table import PairNumbering, Table
from hancrf.crf.support.simd import Width, width_of
from hancrf.crf.template import EDGE_NAMES, by_shape, reach_of
from hancrf.interop.bmes import label_names, may_follow
from hancrf.interop.hanlp.char_table import TABLE_SIZE
from hancrf.interop.tasks import with_standard_labels
from hancrf.segmenting.joined_pairs import joined_pairs, pulls_of
from hancrf.segmenting.safeguards import RULES, labels_against_rules
from hancrf.segmenting.unicode_kinds import CODE_POINTS, PICTOGRAPH, REGIONAL, kinds_of_code_points

KIND_BITS = 8
SURROGATE = ord("?")  # what Java makes of half a pair when it looks a key up
_NUL = 0  # no key of HanLP or CRF++ can hold it, so here too it is a character never seen
_CACHE_LINE = 64
_LINE_OF_WEIGHTS = _CACHE_LINE // 4

# The fields of a line of `Tables.levels`. Its n-grams are those of the PARENT level and the symbol
# SYMBOL_ROW places on. Templates read them at shifts from LEAST_SHIFT to MOST_SHIFT, and they are
# numbered by pairs[FIRST_SLOT:STOP_SLOT].
PARENT, SYMBOL_ROW, LEAST_SHIFT, MOST_SHIFT, FIRST_SLOT, STOP_SLOT = _LEVEL_FIELDS = range(6)

# The fields of a line of a plan, which is for one template. Token t has the id that LEVEL gives
# to token t + SHIFT, and its weights are at FIRST + STRIDE * id, counted in rows or in matrices.
LEVEL, SHIFT, FIRST, STRIDE = _PLAN_FIELDS = range(4)


class Tables(NamedTuple):
    """A level numbers the n-grams of one shape: level 0 the symbols, others by one more symbol."""

    symbols: Ids  # for each code point, then each edge symbol: its id << KIND_BITS | its kind
    pairs: Table  # the levels' tables, one after another
    levels: Ids  # from level 1 on
    states: Ids  # the plan for the U templates
    transitions: Ids  # and for the B templates; its last line forbids orders that spell no words
    weights: Weights
    label_of: Bytes  # the model's numbers for B, E, M, S and any B2, B3…; the lower wins a tie
    width: Width  # kernels are compiled for each number of labels
    first_rule: int  # the row of weights from which each rule has one, that forbids labels
    pair_level: int  # that of two neighbours
    joined_count: int  # its first ids are the pairs that the safeguards do not part
    reach: int
    has_varying_edges: bool


def compile_tables(model: Model) -> Tables:
    model = with_standard_labels(model)
    label_count = len(model.labels)
    parts = {template: ngrams_of(model, template) for template in model.templates}
    ids = _symbol_ids(list(parts.values()))
    levels = _Levels(ids)
    joined = joined_pairs(*pulls_of(parts.values(), model.labels))
    pair_count = next((len(parts[each].grams) for each in parts if len(each.cells) == 2), 0)
    pair_level = levels.reserve_pairs(joined, pair_count)
    placed = {template: levels.number(part) for template, part in parts.items()}

    store = _WeightStore()
    plans = []
    for templates in (model.state_templates, model.transition_templates):
        plan = []
        for group in by_shape(templates).values():
            level = placed[group[0]][0]
            count = levels.count(level) + 1 if group[0].cells else 1
            first = store.add([(placed[each][1], parts[each].weights) for each in group], count)
            stride = len(group) if group[0].cells else 0
            plan += [(level, each.shift, first + k, stride) for k, each in enumerate(group)]
        plans.append(plan)
    label_of = np.array(list(map(model.labels.index, label_names(label_count))), np.uint8)
    forbidden = np.zeros((1, label_count, label_count), np.float32)
    forbidden[0][np.ix_(label_of, label_of)] = np.where(may_follow(label_count), 0, -np.inf)
    plans[1].append((0, 0, store.add([(np.zeros(1, np.int32), forbidden)], 1), 0))

    by_rule = np.zeros((len(RULES), label_count), np.float32)
    by_rule[:, label_of] = np.where(labels_against_rules(label_count), -np.inf, 0)
    first_rule = store.add([(np.array(RULES, np.int32), by_rule)], len(RULES))

    ids[_NUL] = 0
    if model.char_table is not None:
        ids[: len(model.char_table)] = ids[model.char_table]
    ids[emoji_beyond_table()] = ids[SURROGATE]
    ids <<= KIND_BITS
    ids[:CODE_POINTS] |= kinds_of_code_points()
    return Tables(
        ids,
        *levels.arrays(),
        np.array(plans[0], np.int32).reshape(-1, len(_PLAN_FIELDS)),
        np.array(plans[1], np.int32),
        store.weights(),
        label_of,
        width_of(label_count),
        first_rule,
        pair_level,
        len(joined),
        reach_of(model.templates),
        any(template.cells for template in model.transition_templates),
    )


def emoji_beyond_table() -> Offsets:
    """The default cut reads each as one SURROGATE, so that it scores their neighbours like Java."""
    kinds = kinds_of_code_points()[TABLE_SIZE:]
    return TABLE_SIZE + np.flatnonzero((kinds == PICTOGRAPH) | (kinds == REGIONAL))


def _symbol_ids(parts: list[Ngrams]) -> Ids:
    """Ids from 1 for the symbols in use. Edge symbols are negative, so they fall at the end."""
    ids = np.zeros(CODE_POINTS + len(EDGE_NAMES), np.int32)
    for part in parts:
        ids[part.grams] = 1
    used = np.flatnonzero(ids)
    ids[used] = np.arange(1, len(used) + 1)
    return ids


class _Levels:
    def __init__(self, symbol_ids: Ids) -> None:
        self._symbol_ids = symbol_ids
        self._level_of: dict[tuple[int, int], int] = {}  # (parent level, row) -> level
        self._numberings: list[PairNumbering] = []
        self._shifts: list[set[int]] = []

    def number(self, part: Ngrams) -> tuple[int, Ids]:
        """A template's level, and the ids there of its n-grams."""
        if not part.template.cells:
            return 0, np.zeros(len(part.grams), np.int32)
        first, *others = self._symbol_ids.take(part.grams.T)
        level, ids = 0, first
        for (row, _), symbols in zip(part.template.shape[1:], others, strict=True):
            level = self._level_after(level, row, len(ids))
            self._shifts[level - 1].add(part.template.shift)
            ids = self._numberings[level - 1].number(ids, symbols)
        return level, ids

    def reserve_pairs(self, pairs: Ids, expected: int) -> int:
        """Give these pairs of neighbours the first ids of their level. With none, it is 0."""
        if not len(pairs):
            return 0
        level = self._level_after(0, 1, expected)
        self._numberings[level - 1].number(*self._symbol_ids.take(pairs.T))
        return level

    def _level_after(self, parent: int, row: int, expected: int) -> int:
        level = self._level_of.setdefault((parent, row), len(self._level_of) + 1)
        if level > len(self._numberings):
            self._numberings.append(PairNumbering(expected))
            self._shifts.append(set())
        return level

    def count(self, level: int) -> int:
        return self._numberings[level - 1].count if level else int(self._symbol_ids.max())

    def arrays(self) -> tuple[Table, Ids]:
        tables, levels, slot = [], [], 0
        for step, shifts, each in zip(self._level_of, self._shifts, self._numberings, strict=True):
            levels.append((*step, min(shifts), max(shifts), slot, slot + len(each.table)))
            tables.append(each.table)
            slot += len(each.table)
        no_pairs = np.empty((0, 2), np.int64)
        pairs = tables[0] if len(tables) == 1 else np.concatenate([no_pairs, *tables])
        return pairs, np.array(levels, np.int32).reshape(-1, len(_LEVEL_FIELDS))


class _WeightStore:
    """Lays blocks of [id, template, weights] end to end, each starting on a cache line."""

    def __init__(self) -> None:
        self._blocks: list[tuple[int, int, list[tuple[Ids, Weights]]]] = []
        self._size = 0

    def add(self, group: list[tuple[Ids, Weights]], id_count: int) -> int:
        """Where the block starts, counted in rows or matrices."""
        each = int(np.prod(group[0][1].shape[1:]))
        start = self._size + -self._size % math.lcm(each, _LINE_OF_WEIGHTS)
        self._blocks.append((start, id_count, group))
        self._size = start + id_count * len(group) * each
        return start // each

    def weights(self) -> Weights:
        padded = np.zeros(self._size + _LINE_OF_WEIGHTS, np.float32)
        aligned = padded[-padded.ctypes.data % _CACHE_LINE // 4 :][: self._size]
        for start, id_count, group in self._blocks:
            for index, (ids, weights) in enumerate(group):
                # As opaque items, whole rows are copied at once.
                item = np.dtype((np.void, 4 * int(np.prod(weights.shape[1:]))))
                block = aligned[start:][: id_count * len(group) * item.itemsize // 4].view(item)
                block[index :: len(group)][ids] = weights.ravel().view(item)
        return aligned
