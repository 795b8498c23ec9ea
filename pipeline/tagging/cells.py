"""The columns that HanLP makes of each word, as every token's cells in turn."""

import numpy as np

from hancrf.crf.model import CharTable
from hancrf.crf.support.arrays import Bytes, Ids, Offsets
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.strings import Strings
from hancrf.segmenting.utf8 import write_utf8

_AFFIXES = 4
_AFFIX_BYTES = 18  # at most: six units of three bytes
_BEYOND_BMP = 0x10000
_NO_TABLE = np.empty(0, np.uint16)
_NO_PAIR, _HALF = map(ord, "_?")


def word_cells(points: Ids, bounds: Offsets, table: CharTable = _NO_TABLE) -> Strings:
    """Each word, its first character, first two, last character and last two. None is empty.

    Word i is points[bounds[i]:bounds[i + 1]], normalised by the table. Java counts in UTF-16
    units, and looks half a surrogate pair up as `?`.
    """
    return Strings(*_word_cells(points, bounds, table))


def entity_cells(cells: Strings, tags: Strings, tag_ids: Ids) -> Strings:
    """Each word of these `word_cells`, followed by its tag: an index into `tags`."""
    return Strings(*_entity_cells(cells.data, cells.offsets, tags.data, tags.offsets, tag_ids))


@subroutine
def _write_point(point: int, data: Bytes, at: int) -> int:
    return write_utf8(_HALF if 0xD800 <= point < 0xE000 else point, data, at)


@subroutine
def _write_unit(point: int, data: Bytes, at: int) -> int:
    return _write_point(_HALF if point >= _BEYOND_BMP else point, data, at)


@kernel
def _word_cells(written: Ids, bounds: Offsets, table: CharTable) -> tuple[Bytes, Offsets]:
    count, points = len(bounds) - 1, np.empty_like(written)
    for at, point in enumerate(written):
        points[at] = table[point] if point < len(table) else point
    data = np.empty(4 * len(points) + _AFFIX_BYTES * count, np.uint8)
    offsets = np.zeros((1 + _AFFIXES) * count + 1, np.int64)
    at, cell = 0, 1
    for index in range(count):
        word = points[bounds[index] : bounds[index + 1]]
        for point in word:
            at = _write_point(point, data, at)
        offsets[cell] = at
        for side in range(2):
            outer = word[-side]
            at = offsets[cell + 1] = _write_unit(outer, data, at)
            if outer >= _BEYOND_BMP:
                at = _write_point(outer, data, at)
            elif len(word) == 1:
                at = _write_point(_NO_PAIR, data, at)
            else:
                at = _write_unit(word[-2 * side], data, at)
                at = _write_unit(word[1 - 2 * side], data, at)
            offsets[cell + 2] = at
            cell += 2
        cell += 1
    return data[:at], offsets


@kernel
def _entity_cells(
    words: Bytes, word_offsets: Offsets, tags: Bytes, tag_offsets: Offsets, ids: Ids
) -> tuple[Bytes, Offsets]:
    size = len(words)
    for tag in ids:
        size += tag_offsets[tag + 1] - tag_offsets[tag]
    data, offsets = np.empty(size, np.uint8), np.zeros(2 * len(ids) + 1, np.int64)
    at = 0
    for index, tag in enumerate(ids):
        at = _copy_string(words, word_offsets, index * (1 + _AFFIXES), data, at)
        offsets[2 * index + 1] = at
        at = _copy_string(tags, tag_offsets, tag, data, at)
        offsets[2 * index + 2] = at
    return data[:at], offsets


@subroutine
def _copy_string(data: Bytes, offsets: Offsets, index: int, out: Bytes, at: int) -> int:
    for byte in range(offsets[index], offsets[index + 1]):
        out[at] = data[byte]
        at += 1
    return at
