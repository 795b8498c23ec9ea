"""One text in and Python objects out, in a single call of a kernel.

On a short text, passing arrays to a kernel would cost more than the work. So these kernels get
them as one held value, a desk, and keep the GIL, which guards it.
"""

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from hancrf.crf.lattice import paths_to_find
from hancrf.crf.recurrences import best_paths
from hancrf.crf.support.arrays import Bytes, Ids, Offsets, Reals
from hancrf.crf.support.jit import object_kernel, subroutine
from hancrf.segmenting import cpython
from hancrf.segmenting.compiled_model import Tables
from hancrf.segmenting.confidence import Sums, check_finite, sum_paths, sums_for, weigh_words
from hancrf.segmenting.cpython import Held, Object
from hancrf.segmenting.cutter import Cutter, check_length
from hancrf.segmenting.decoder import Workspace, cut, fill_lattice, spans_of, workspace_for
from hancrf.segmenting.dictionary import Dictionary
from hancrf.segmenting.index import MOST_IN_A_WORD, checked_shortest, index_word
from hancrf.segmenting.words import HAS_GIL, RECENT_WORDS, RECENT_WORDS_GUARD, word_at, word_list

SHORT_TEXT = 4096 if HAS_GIL else 0  # shorter ones share a desk


class _Desk(NamedTuple):
    tables: Tables
    dictionary: Dictionary | None
    work: Workspace
    sums: Sums
    points: Ids
    spans: Ids
    recent: Offsets


class Calls:
    def __init__(self, cutter: Cutter) -> None:
        self._cutter = cutter
        self._shared = self._new_desk(SHORT_TEXT)

    def for_short_texts(self) -> Callable[[str, bool], list[str]]:
        return partial(cpython.entry_point(_cut_text, self._shared, "", False), self._shared)

    def confidences(self, text: str, exact: bool) -> list[tuple[str, float]]:
        desk, room = self._desk_for(text), np.empty(len(text))
        with RECENT_WORDS_GUARD:
            words = self._cut_and_weigh(desk, text, exact, room)
        del desk  # a long text's is large, and so is the list
        probabilities = room[: len(words)].tolist()
        check_finite(sum(probabilities))
        return list(zip(words, probabilities, strict=True))

    def best_cuts(self, text: str, n: int, exact: bool) -> list[tuple[list[str], float]]:
        if not text:
            return [([], 1.0)]
        desk, labels = self._desk_for(text), len(self._cutter.tables.label_of)
        wanted = paths_to_find(n, len(text), labels)
        tokens = 2 * len(text) if exact else len(text)
        sources = np.empty((tokens, labels, wanted), np.int32)
        paths, log_shares = np.empty((wanted, tokens), np.uint8), np.empty(wanted)
        with RECENT_WORDS_GUARD:
            cuts = self._best_cuts(desk, text, exact, sources, paths, log_shares)
        shares = log_shares[: len(cuts)].tolist()
        check_finite(sum(shares))
        if not cuts[0]:  # only whitespace
            return [([], 1.0)]
        return [(words, math.exp(min(each, 0.0))) for words, each in zip(cuts, shares, strict=True)]

    def index(self, text: str, shortest: int, exact: bool) -> list[tuple[str, int, int]]:
        desk, room = self._desk_for(text), np.empty((MOST_IN_A_WORD, 2), np.int32)
        with RECENT_WORDS_GUARD:
            return self._index(desk, text, exact, checked_shortest(shortest), room)

    def _desk_for(self, text: str) -> Held:
        return self._shared if len(text) < SHORT_TEXT else self._new_desk(len(text))

    def _new_desk(self, length: int) -> Held:
        check_length(length)
        work = workspace_for(self._cutter.tables, length)
        points, spans = np.empty(length, np.int32), np.empty((length + 1, 2), np.int32)
        return cpython.hold(_Desk(*self._cutter, work, sums_for(work), points, spans, RECENT_WORDS))

    @cached_property
    def _cut_and_weigh(self) -> Callable[..., list[str]]:
        return cpython.entry_point(_cut_and_weigh, self._shared, "", False, np.empty(0))

    @cached_property
    def _best_cuts(self) -> Callable[..., list[list[str]]]:
        arrays: Any = np.empty((0, 0, 0), np.int32), np.empty((0, 0), np.uint8), np.empty(0)
        return cpython.entry_point(_best_cuts, self._shared, "", False, *arrays)

    @cached_property
    def _index(self) -> Callable[..., list[tuple[str, int, int]]]:
        return cpython.entry_point(_index, self._shared, "", False, 0, np.empty((0, 2), np.int32))


@subroutine
def _read(text: Object, points: Ids) -> int:
    cpython.copy_code_points(text, points.ctypes.data, len(points), 0)
    return cpython.length_of(text)  # type: ignore[no-any-return]


@object_kernel
def _cut_text(held: Held, text: Object, exact: bool) -> Object:
    desk = cpython.value_of(held)
    points = desk.points[: _read(text, desk.points)]
    count = cut(desk.tables, desk.dictionary, points, exact, desk.work, desk.spans)
    return word_list(desk.recent, text, points, desk.spans[:count])


@object_kernel
def _cut_and_weigh(held: Held, text: Object, exact: bool, probabilities: Reals) -> Object:
    tables, dictionary, work, sums, points, spans, recent = cpython.value_of(held)
    points = points[: _read(text, points)]
    spans = spans[: cut(tables, dictionary, points, exact, work, spans)]
    weigh_words(tables, dictionary, points, spans, 0, exact, work, sums, probabilities)
    return word_list(recent, text, points, spans)


@object_kernel
def _best_cuts(
    held: Held, text: Object, exact: bool, sources: Ids, paths: Bytes, log_shares: Reals
) -> Object:
    tables, dictionary, work, sums, points, spans, recent = cpython.value_of(held)
    points = points[: _read(text, points)]
    count = fill_lattice(tables, dictionary, points, exact, True, work)
    best_paths(work.scores[:count], work.edges[:count], sources, paths, log_shares)
    log_partition = sum_paths(work, count, sums, tables.width)
    found = 0
    while found < len(paths) and log_shares[found] > -np.inf:
        log_shares[found] -= log_partition
        found += 1
    cuts = cpython.new_list(found)
    for rank in range(found if cuts else 0):
        words = spans_of(paths[rank, :count], tables.label_of, work, spans)
        cpython.set_item(cuts, rank, word_list(recent, text, points, spans[:words]))
    return cuts


@object_kernel
def _index(held: Held, text: Object, exact: bool, shortest: int, found: Ids) -> Object:
    tables, dictionary, work, _, points, spans, recent = cpython.value_of(held)
    points, terms = points[: _read(text, points)], cpython.new_list(0)
    for word in range(cut(tables, dictionary, points, exact, work, spans) if terms else 0):
        offset, own = spans[word, 0], points[spans[word, 0] : spans[word, 1]]
        for each in range(index_word(tables, dictionary, own, shortest, work, found)):
            start, stop = offset + found[each, 0], offset + found[each, 1]
            term = cpython.new_tuple(3)
            if term:
                cpython.set_member(term, 0, word_at(recent, text, points, start, stop))
                cpython.set_member(term, 1, cpython.new_int(start))
                cpython.set_member(term, 2, cpython.new_int(stop))
                cpython.append(terms, term)
                cpython.drop_reference(term)
    return terms
