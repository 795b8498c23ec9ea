"""From spans to words as UTF-8, in one buffer."""

import numpy as np

from hancrf.crf.support.arrays import Bytes, Ids, Offsets
from hancrf.crf.support.jit import kernel, subroutine

_SPACE, _NEWLINE = map(ord, " \n")


@subroutine
def write_utf8(point: int, out: Bytes, at: int) -> int:
    if 0x800 <= point < 0x10000:  # as for Chinese
        return _write_sequence(point, 3, out, at)
    if point < 0x80:
        out[np.uint64(at)] = point
        return at + 1
    return _write_sequence(point, 2 if point < 0x800 else 4, out, at)


@subroutine
def _write_sequence(point: int, size: int, out: Bytes, at: int) -> int:
    out[np.uint64(at)] = 0xF00 >> size | point >> 6 * (size - 1)
    for index in range(1, size):
        out[np.uint64(at + index)] = 0x80 | point >> 6 * (size - 1 - index) & 0x3F
    return at + size


@subroutine
def _write_word(points: Ids, start: int, stop: int, out: Bytes, at: int) -> int:
    """Whether it has one character or two cannot be predicted, so two are written either way."""
    at = write_utf8(points[np.uint32(start)], out, at)
    second = points[np.uint32(min(start + 1, stop - 1))]
    at += (write_utf8(second, out, at) - at) * (stop - start > 1)
    for index in range(start + 2, stop):
        at = write_utf8(points[index], out, at)
    return at


def room_for(characters: int, lines: int = 0) -> Bytes:
    """Enough for either kernel. Pages that are never written take no memory."""
    return np.empty(5 * characters + lines + 4, np.uint8)


@kernel
def write_words(points: Ids, spans: Ids, out: Bytes, ends: Offsets) -> None:
    """Words end to end; `ends` gets where each stops."""
    at = 0
    for word in range(len(spans)):
        at = ends[word] = _write_word(points, spans[word, 0], spans[word, 1], out, at)


@kernel
def write_lines(points: Ids, spans: Ids, first_words: Offsets, out: Bytes) -> int:
    """A line for each text, with a space between words. Returns the number of bytes."""
    at = 0
    for text in range(len(first_words) - 1):
        own = spans[first_words[text] : first_words[text + 1]]
        for word in range(len(own)):
            at = _write_word(points, own[word, 0], own[word, 1], out, at)
            out[np.uint64(at)] = _SPACE
            at += 1
        at -= len(own) > 0
        out[at] = _NEWLINE
        at += 1
    return at
