"""From spans to Python strings.

Most words are short and have come before, and sharing those saves making and freeing them. So a
table keeps the latest short word that fell into each of its slots, for as long as the process runs.
"""

import functools
import sys
import threading
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy as np

from hancrf.crf.support.arrays import Ids, Offsets
from hancrf.crf.support.jit import object_kernel, subroutine
from hancrf.crf.support.simd import prefetch_at
from hancrf.segmenting import cpython
from hancrf.segmenting.cpython import Object

HAS_GIL: bool = getattr(sys, "_is_gil_enabled", lambda: True)()

_SLOT_BITS, _POINT_BITS, _LONGEST_SHARED = 14, 21, 3
_SPELLING, _WORD = range(2)
RECENT_WORDS = np.zeros((1 << _SLOT_BITS, 2), np.int64)
RECENT_WORDS_GUARD = nullcontext() if HAS_GIL else threading.RLock()


@subroutine
def _spelling(points: Ids, start: int, stop: int) -> int:
    """A number of its own for each short word, and never 0. No branch, as lengths vary."""
    first = points[np.uint32(start)] + 1
    second = (points[np.uint32(min(start + 1, stop - 1))] + 1) * (stop - start > 1)
    third = (points[np.uint32(stop - 1)] + 1) * (stop - start > 2)
    return first | second << _POINT_BITS | third << 2 * _POINT_BITS  # type: ignore[no-any-return]


@subroutine
def _slot(spelling: int) -> Any:
    return np.uint64(spelling * 0x2545F4914F6CDD1D) >> np.uint64(64 - _SLOT_BITS)


@subroutine
def word_at(recent: Offsets, text: Object, points: Ids, start: int, stop: int) -> Object:
    if stop - start > _LONGEST_SHARED:
        return cpython.substring(text, start, stop)
    spelling = _spelling(points, start, stop)
    slot = _slot(spelling)
    if recent[slot, _SPELLING] != spelling:
        word = cpython.substring(text, start, stop)
        cpython.drop_reference(recent[slot, _WORD])
        recent[slot, _SPELLING], recent[slot, _WORD] = spelling if word else 0, word
    cpython.add_reference(recent[slot, _WORD])
    return recent[slot, _WORD]


@subroutine
def word_list(recent: Offsets, text: Object, points: Ids, spans: Ids) -> Object:
    for index in range(len(spans)):
        slot = _slot(_spelling(points, spans[index, 0], spans[index, 1]))
        prefetch_at(recent[slot, _WORD])
    words = cpython.new_list(len(spans))
    for index in range(len(spans) if words else 0):
        word = word_at(recent, text, points, spans[index, 0], spans[index, 1])
        cpython.set_item(words, index, word)
    return words


def word_lists_of(text: str, points: Ids, spans: Ids, first_words: Offsets) -> list[list[str]]:
    """Each text's words; `text` has the code points that were cut."""
    with RECENT_WORDS_GUARD:
        return _word_lists_entry()(RECENT_WORDS, text, points, spans, first_words)


@functools.cache
def _word_lists_entry() -> Callable[..., list[list[str]]]:
    points, spans = np.empty(0, np.int32), np.empty((0, 2), np.int32)
    return cpython.entry_point(_word_lists, RECENT_WORDS, "", points, spans, np.empty(0, np.int64))


@object_kernel
def _word_lists(
    recent: Offsets, text: Object, points: Ids, spans: Ids, first_words: Offsets
) -> Object:
    lists = cpython.new_list(len(first_words) - 1)
    for index in range(len(first_words) - 1 if lists else 0):
        own = spans[first_words[index] : first_words[index + 1]]
        cpython.set_item(lists, index, word_list(recent, text, points, own))
    return lists
