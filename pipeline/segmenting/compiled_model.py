"""Compiles a stored model into the arrays that the decoder reads.

Each character and each n-gram is looked up once. Its weights for all the templates that are
shifts of each other lie side by side: a bigram's fill one cache line.
"""

import math
from typing import NamedTuple

import numpy as np

from hancrf.crf.model import Model
from hancrf.crf.ngrams import Ngrams, ngrams_of
from hancrf.crf.support.arrays import (
    WEIGHTS_A_CACHE_LINE,
    Bytes,
    Flags,
    Ids,
    Offsets,
    Reals,
    Weights,
    aligned_weights,
)
from hancrf.crf.support.heap import release_freed_memory
from hancrf.crf.support.perfect_hash import Stack
from hancrf.crf.support.simd import Width, width_of
from hancrf.crf.template import Template, by_shape, reach_of
from hancrf.interop.bmes import label_names, may_follow
from hancrf.interop.hanlp.char_table import TABLE_SIZE
from hancrf.interop.tasks import with_standard_labels
from hancrf.segmenting.joined_pairs import joined_pairs, pulls_of
from hancrf.segmenting.levels import FIRST_WEIGHT, WEIGHTS_AN_ID, Levels
from hancrf.segmenting.safeguards import labels_against_rules
from hancrf.segmenting.unicode_kinds import CODE_POINTS, PICTOGRAPH, REGIONAL, kinds_of_code_points

KIND_BITS = 8
SURROGATE = ord("?")  # what Java makes of half a pair when it looks a key up
_NUL = 0  # no key of HanLP or CRF++ can hold it, so here too it is a character never seen
_NEIGHBOURS = Template("the joined pairs", (), ((0, 0), (1, 0)))
_MANY_WEIGHTS = 1 << 20

# The fields of a line of a plan, which is for one template. Token t has the id that LEVEL gives
# to token t + SHIFT, and its weights are at FIRST + STRIDE * id, counted in rows or in matrices.
LEVEL, SHIFT, FIRST, STRIDE = range(4)
_PlanLine = tuple[int, int, int, int]
LINES_A_PASS = 4  # the decoder adds this many at once, so plans are filled up with zero weights


class Tables(NamedTuple):
    """After the levels of n-grams comes one in which a token's id is its rule."""

    symbols: Ids  # for each code point, then each edge symbol: its id << KIND_BITS | its kind
    pairs: Stack  # a table for each level from 1 on
    levels: Ids  # and a line
    states: Ids  # the plan for the U templates and the rules
    transitions: Ids  # two for the B templates: the second forbids orders that spell no words
    weights: Weights
    label_of: Bytes  # the model's numbers for B, E, M, S and any B2, B3…; the lower wins a tie
    width: Width  # kernels are compiled for each number of labels
    pair_level: int  # that of two neighbours
    is_joined: Flags  # for its ids: the pairs that the safeguards do not part
    reach: int
    has_varying_edges: bool


def compile_tables(model: Model) -> Tables:
    model = with_standard_labels(model)
    count = len(model.labels)
    label_of = np.array(list(map(model.labels.index, label_names(count))), np.uint8)
    parts = {template: ngrams_of(model, template) for template in model.templates}
    joined = joined_pairs(*pulls_of(parts.values(), model.labels))
    levels = Levels({_NEIGHBOURS: joined} | {each: parts[each].grams for each in parts})
    store = _WeightStore()
    nothing = (0, 0, store.add_whole(np.zeros((1, count, count))), 0)
    transitions = _plan([parts[each] for each in model.transition_templates], levels, store)
    states = _plan([parts[each] for each in model.state_templates], levels, store)

    in_model_order = np.argsort(label_of)
    by_rule = np.where(labels_against_rules(count), -np.inf, 0)[:, in_model_order]
    rules = (len(levels.lines) + 1, 0, store.add_whole(by_rule), 1)
    by_order = np.where(may_follow(count), 0, -np.inf)[np.ix_(in_model_order, in_model_order)]
    only_words = (0, 0, store.add_whole(by_order[np.newaxis]), 0)

    pair_level = levels.of_shape(_NEIGHBOURS.shape)
    is_joined = np.zeros(levels.id_counts[pair_level], np.bool_)
    is_joined[levels.ids[_NEIGHBOURS]] = True
    return Tables(
        _with_kinds(levels.symbol_ids, model),
        levels.pairs,
        levels.lines,
        _filled_up([*states, rules], nothing),
        np.array([_filled_up([*transitions, last], nothing) for last in (nothing, only_words)]),
        store.weights(),
        label_of,
        width_of(count),
        pair_level,
        is_joined,
        reach_of([_NEIGHBOURS, *model.templates]),
        any(template.cells for template in model.transition_templates),
    )


def emoji_beyond_table() -> Offsets:
    """The default cut reads each as one SURROGATE, so that it scores their neighbours like Java."""
    kinds = kinds_of_code_points()[TABLE_SIZE:]
    return TABLE_SIZE + np.flatnonzero((kinds == PICTOGRAPH) | (kinds == REGIONAL))


def _with_kinds(ids: Ids, model: Model) -> Ids:
    """Turns the symbols' ids into `Tables.symbols`."""
    ids[_NUL] = 0
    if model.char_table is not None:
        ids[: len(model.char_table)] = ids[model.char_table]
    ids[emoji_beyond_table()] = ids[SURROGATE]
    ids <<= KIND_BITS
    ids[:CODE_POINTS] |= kinds_of_code_points()
    return ids


def _plan(parts: list[Ngrams], levels: Levels, store: "_WeightStore") -> list[_PlanLine]:
    """Also stores the weights, and tells each level where they are, to fetch them ahead."""
    weights, plan = {part.template: part.weights for part in parts}, []
    # A template that is listed twice counts twice.
    for shape, group in by_shape(part.template for part in parts).items():
        level, size = levels.of_shape(shape), math.prod(weights[group[0]].shape[1:])
        id_count, stride = (levels.id_counts[level], len(group)) if shape else (1, 0)
        first = store.add([(levels.ids[each], weights[each]) for each in group], id_count)
        plan += [(level, each.shift, first + k, stride) for k, each in enumerate(group)]
        if level:
            levels.lines[level - 1, [FIRST_WEIGHT, WEIGHTS_AN_ID]] = first * size, stride * size
    return plan


def _filled_up(plan: list[_PlanLine], nothing: _PlanLine) -> Ids:
    return np.array(plan + [nothing] * (-len(plan) % LINES_A_PASS), np.int32)


class _WeightStore:
    """Lays blocks of [id, template, weights] end to end, each starting on a cache line."""

    def __init__(self) -> None:
        self._blocks: list[tuple[int, int, list[tuple[Ids, Weights]]]] = []
        self._size = 0

    def add(self, group: list[tuple[Ids, Weights]], id_count: int) -> int:
        """Where the block starts, counted in rows or matrices."""
        each = int(np.prod(group[0][1].shape[1:]))
        start = self._size + -self._size % math.lcm(each, WEIGHTS_A_CACHE_LINE)
        self._blocks.append((start, id_count, group))
        self._size = start + id_count * len(group) * each
        return start // each

    def add_whole(self, weights: Reals) -> int:
        """For weights that are in the order of their ids."""
        ids = np.arange(len(weights), dtype=np.int32)
        return self.add([(ids, weights.astype(np.float32))], len(ids))

    def weights(self) -> Weights:
        if self._size > _MANY_WEIGHTS:  # these set the peak of a process that only cuts
            release_freed_memory()
        aligned = aligned_weights(self._size)
        for start, id_count, group in self._blocks:
            for index, (ids, weights) in enumerate(group):
                # As opaque items, whole rows are copied at once.
                item = np.dtype((np.void, 4 * int(np.prod(weights.shape[1:]))))
                block = aligned[start:][: id_count * len(group) * item.itemsize // 4].view(item)
                block[index :: len(group)][ids] = weights.ravel().view(item)
        return aligned
