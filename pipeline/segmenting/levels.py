"""Numbers a model's n-grams. Level 0 has the symbols; each other adds one to an earlier level."""

from collections.abc import Iterable

import numpy as np

from hancrf.crf.support.arrays import Ids
from hancrf.crf.support.perfect_hash import PerfectHash, number_pairs, stack_of
from hancrf.crf.template import EDGE_NAMES, Shape, Template
from hancrf.segmenting.unicode_kinds import CODE_POINTS

# The fields of a level's line. Its n-grams are those of the PARENT level and the symbol SYMBOL_ROW
# places on. Templates read them at shifts from LEAST_SHIFT to MOST_SHIFT. Each id has
# WEIGHTS_AN_ID, from FIRST_WEIGHT on.
PARENT, SYMBOL_ROW, LEAST_SHIFT, MOST_SHIFT, FIRST_WEIGHT, WEIGHTS_AN_ID = _FIELDS = range(6)


class Levels:
    def __init__(self, grams: dict[Template, Ids]) -> None:
        self._grams = grams
        self.symbol_ids, symbol_count = _number_symbols(grams.values())
        self.id_counts = [symbol_count + 1]  # for each level, with 0 for what is absent
        # For each template, the ids of its n-grams at the level of its shape.
        self.ids = {template: self._first_ids(template) for template in grams}
        starts = {each.shape[:size] for each in grams for size in range(2, len(each.cells) + 1)}
        self._shapes = sorted(starts, key=lambda shape: (len(shape), shape))
        self.lines = np.zeros((len(starts), len(_FIELDS)), np.int32)  # from level 1 on
        self.pairs = stack_of(list(map(self._number, self._shapes)))

    def of_shape(self, shape: Shape) -> int:
        return self._shapes.index(shape) + 1 if len(shape) > 1 else 0

    def _first_ids(self, template: Template) -> Ids:
        grams = self._grams[template]
        return self.symbol_ids[grams[:, 0]] if template.cells else np.zeros(len(grams), np.int32)

    def _number(self, shape: Shape) -> PerfectHash:
        """Take the ids of the templates that start with this shape one symbol further."""
        readers = [each for each in self._grams if each.shape[: len(shape)] == shape]
        parents = np.concatenate([self.ids[each] for each in readers])
        last = [self._grams[each][:, len(shape) - 1] for each in readers]
        table, ids = number_pairs(parents, self.symbol_ids[np.concatenate(last)])
        for each in readers:
            self.ids[each], ids = np.split(ids, [len(self._grams[each])])
        self.id_counts.append(len(table.hashes) + 1)
        line, shifts = self.lines[self.of_shape(shape) - 1], [each.shift for each in readers]
        line[PARENT], line[SYMBOL_ROW] = self.of_shape(shape[:-1]), shape[-1][0]
        line[LEAST_SHIFT], line[MOST_SHIFT] = min(shifts), max(shifts)
        return table


def _number_symbols(grams: Iterable[Ids]) -> tuple[Ids, int]:
    """Ids from 1 for the symbols in use. Edge symbols are negative, so they fall at the end."""
    is_used = np.zeros(CODE_POINTS + len(EDGE_NAMES), np.bool_)
    for symbols in grams:
        is_used[symbols] = True
    used, ids = np.flatnonzero(is_used), np.zeros(len(is_used), np.int32)
    ids[used] = np.arange(1, len(used) + 1)
    return ids, len(used)
