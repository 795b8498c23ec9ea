"""From spans to words: as Python strings, or as UTF-8 in one buffer."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from hancrf.crf.support.arrays import Bytes, Ids, Offsets, code_points, text_of
from hancrf.crf.support.jit import kernel, object_kernel, subroutine
from hancrf.segmenting import cpython
from hancrf.segmenting.cutter import Cuts
from hancrf.segmenting.decoder import cut

_SPACE, _NEWLINE = map(ord, " \n")
_SHARED_POINTS = 0x10000


@functools.cache
def single_characters() -> list[str]:
    """Nearly half of all words are one character, and sharing those saves making them."""
    return list(text_of(np.arange(_SHARED_POINTS, dtype=np.int32)))


@subroutine
def _word_list(singles: list[str], text: str, points: Ids, spans: Ids) -> Any:
    words = cpython.new_list(len(spans))
    if cpython.has_failed():
        return words
    for index in range(len(spans)):
        start, stop = spans[index, 0], spans[index, 1]
        if stop == start + 1 and points[start] < _SHARED_POINTS:
            cpython.set_item(words, index, cpython.get_item(singles, points[start]))
        else:
            cpython.set_item(words, index, cpython.substring(text, start, stop))
    return words


@object_kernel
def cut_short_text(
    held: cpython.Held, singles: list[str], text: str, length: int, exact: bool
) -> Any:
    """All of `segment` in one call. The GIL guards the workspace that `held` shares."""
    tables, dictionary, work = held.value
    # Not shared: making a list can run the garbage collector, and so any Python code.
    own = np.empty((2 * length + 1, 2), np.int32)
    points, spans = own[:length].ravel()[:length], own[length:]
    cpython.copy_code_points(text, points.ctypes.data, length, 0)
    count = cut(tables, dictionary, points, exact, work, spans)
    return _word_list(singles, text, points, spans[:count])


def word_lists_of(text: str, cuts: Cuts) -> list[list[str]]:
    """Each text's words; `text` has the code points that were cut."""
    return _word_lists_entry()(text, cuts.points, cuts.spans, cuts.first_words)


@functools.cache
def _word_lists_entry() -> Callable[[str, Ids, Ids, Offsets], list[list[str]]]:
    examples = code_points(""), np.empty((0, 2), np.int32), np.empty(0, np.int64)
    entry = cpython.entry_point(_word_lists, [], "", *examples)
    return functools.partial(entry, single_characters())


@object_kernel
def _word_lists(
    singles: list[str], text: str, points: Ids, spans: Ids, first_words: Offsets
) -> Any:
    lists = cpython.new_list(len(first_words) - 1)
    for index in range(len(first_words) - 1):
        if not cpython.has_failed():
            own = spans[first_words[index] : first_words[index + 1]]
            cpython.set_item(lists, index, _word_list(singles, text, points, own))
    return lists


@subroutine
def write_utf8(point: int, out: Bytes, at: int) -> int:
    if point < 0x80:
        out[at] = point
        return at + 1
    size = 2 if point < 0x800 else 3 if point < 0x10000 else 4
    out[at] = 0xF00 >> size | point >> 6 * (size - 1)
    for index in range(1, size):
        out[at + index] = 0x80 | point >> 6 * (size - 1 - index) & 0x3F
    return at + size


@kernel
def write_words(points: Ids, spans: Ids, out: Bytes, ends: Offsets) -> None:
    """Words end to end; `ends` gets where each stops."""
    at = 0
    for word in range(len(spans)):
        for index in range(spans[word, 0], spans[word, 1]):
            at = write_utf8(points[index], out, at)
        ends[word] = at


@kernel
def write_lines(points: Ids, spans: Ids, first_words: Offsets, out: Bytes) -> int:
    """A line for each text, with a space between words. Returns the number of bytes."""
    at, last = 0, len(spans) - 1
    for text in range(len(first_words) - 1):
        word, stop = first_words[text], first_words[text + 1]
        index = spans[word, 0] if word < stop else 0
        # One loop over characters, since a loop for each word would end unpredictably.
        while word < stop:
            at = write_utf8(points[index], out, at)
            out[at] = _SPACE
            ends = index + 1 == spans[word, 1]
            at, word = at + ends, word + ends
            index += 1 + ends * (spans[min(word, last), 0] - index - 1)
        at -= first_words[text] < stop
        out[at] = _NEWLINE
        at += 1
    return at
