"""Between a template's integer symbols and the text of its keys."""

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.support.arrays import Bytes, Flags, Ids, Offsets
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import EDGE_NAMES, MAX_REACH, Template

_UNDERSCORE, _B, _ZERO, _MINUS, _PLUS = b"_B0-+"  # of edge names, such as _B-1


def spell_keys(template: Template, grams: Ids, vocabulary: Strings) -> Strings:
    """The key for each row of symbols: indices into the vocabulary, or edge symbols."""
    pieces = Strings.concatenate([vocabulary, Strings.of([*template.literals, *EDGE_NAMES])])
    grams = np.ascontiguousarray(grams, np.int32)
    literal_bytes = len("".join(template.literals).encode())
    size = int(np.diff(pieces.offsets)[grams].sum()) + literal_bytes * len(grams)
    keys = Strings(np.empty(size, np.uint8), np.zeros(len(grams) + 1, np.int64))
    _spell(grams, pieces.data, pieces.offsets, len(vocabulary), keys.data, keys.offsets)
    return keys


def parse_character_keys(template: Template, keys: Strings) -> tuple[Ids, Ids]:
    """Which keys this template can make from one-character tokens, and from which symbols."""
    literals = Strings.of(template.literals)
    indices = np.empty(len(keys), np.int32)
    grams = np.empty((len(keys), len(template.cells)), np.int32)
    count = _parse(keys.data, keys.offsets, literals.data, literals.offsets, indices, grams)
    return indices[:count].copy(), grams[:count].copy()


def between(keys: Strings, start: str = "", end: str = "") -> tuple[NDArray[np.intp], Strings]:
    """Which keys have this start and this end with something between, and that part of each."""
    head, tail = start.encode(), end.encode()
    starts, stops = keys.offsets[:-1], keys.offsets[1:]
    found = np.flatnonzero(stops - starts > len(head) + len(tail))
    for step, byte in enumerate(head):
        found = found[keys.data[starts[found] + step] == byte]
    for step, byte in enumerate(tail, -len(tail)):
        found = found[keys.data[stops[found] + step] == byte]
    return found, Strings.gather(keys.data, starts[found] + len(head), stops[found] - len(tail))


def characters_in(keys: Strings) -> Flags:
    """Which of the first 65,536 code points the keys hold, be it in a token or in a name."""
    held = np.zeros(1 << 16, np.bool_)
    _mark_characters(keys.data, held)
    return held


@subroutine
def read_utf8(data: Bytes, at: int, stop: int) -> tuple[int, int]:
    """The code point at this byte, and where the next starts: past `stop` if it is cut short."""
    lead = np.int64(data[at])
    if lead < 0xC0:
        return lead, at + 1  # type: ignore[return-value]
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    point = lead & (0x7F >> size)
    for following in range(at + 1, min(at + size, stop)):
        point = point << 6 | data[following] & 0x3F
    return min(point, 0x10FFFF), at + size  # type: ignore[return-value]


@kernel
def _mark_characters(data: Bytes, held: Flags) -> None:
    at = 0
    while at < len(data):
        point, at = read_utf8(data, at, len(data))
        if point < len(held):
            held[point] = True


@kernel
def _spell(
    grams: Ids, data: Bytes, offsets: Offsets, first_literal: int, text: Bytes, ends: Offsets
) -> None:
    piece_count = len(offsets) - 1
    end = 0
    for key in range(len(grams)):
        for step in range(2 * grams.shape[1] + 1):
            piece = grams[key, step // 2] if step % 2 else first_literal + step // 2
            if piece < 0:
                piece += piece_count
            for at in range(offsets[piece], offsets[piece + 1]):
                text[end] = data[at]
                end += 1
        ends[key + 1] = end


@subroutine
def _read_symbol(data: Bytes, at: int, stop: int) -> tuple[int, int]:
    if at + 4 <= stop and data[at] == _UNDERSCORE and data[at + 1] == _B:
        distance = data[at + 3] - _ZERO
        if 1 <= distance <= MAX_REACH and data[at + 2] == _MINUS:
            return -distance, at + 4
        if 1 <= distance <= MAX_REACH and data[at + 2] == _PLUS:
            return -MAX_REACH - distance, at + 4
    return read_utf8(data, at, stop)


@kernel
def _parse(
    data: Bytes, offsets: Offsets, literals: Bytes, bounds: Offsets, indices: Ids, grams: Ids
) -> int:
    arity = grams.shape[1]
    count = 0
    for key in range(len(offsets) - 1):
        at, stop = offsets[key], offsets[key + 1]
        for cell in range(arity + 1):
            expected = bounds[cell]
            while expected < bounds[cell + 1] and at < stop and data[at] == literals[expected]:
                at, expected = at + 1, expected + 1
            if expected < bounds[cell + 1] or (cell < arity and at >= stop):
                break
            if cell < arity:
                grams[count, cell], at = _read_symbol(data, at, stop)
            elif at == stop:
                indices[count] = key
                count += 1
    return count
