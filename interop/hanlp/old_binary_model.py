"""The `.bin` of HanLP's older CRFModel, such as CRFSegmentModel.txt.bin: a cached CRF++ text.

It holds labels, records of a key and its weights, a trie of those keys, templates, and transitions.
"""

import numpy as np

from hancrf.crf.model import Model, check_label_count
from hancrf.crf.support.arrays import Bytes, Offsets, Weights
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import Template, columns_used
from hancrf.interop.codecs.cursor import Cursor, damaged
from hancrf.interop.codecs.key_text import has_repeats, join_rows, split_after
from hancrf.interop.hanlp.binary_model import read_string, read_templates

_INT, _UNIT, _DOUBLE = 4, 2, 8  # their sizes in bytes
_FIRST_UNITS = 1 << 16
_NODE = _UNIT + 2 * _INT  # a unit, a status, and the number of children
_FAULT = -1


def recognises(head: bytes) -> bool:
    """A number of labels, and a short first label. The newer file has a second number there."""
    return len(head) > 6 and head[:2] == b"\0\0" and any(head[2:4]) and head[4] == 0 < head[5]


def decode(data: bytes) -> Model:
    cursor = Cursor(data, ">")
    count = cursor.count()
    check_label_count(count)
    labels = tuple(read_string(cursor) for _ in range(count))
    keys, weights = _read_records(cursor, count)
    _skip_trie(cursor)
    templates = read_templates(cursor)
    has_matrix = cursor.count() > 0
    cursor.expect_remaining(has_matrix * count * count * _DOUBLE)
    matrices = cursor.array("f8", has_matrix * count * count).reshape(-1, count, count)
    with np.errstate(over="ignore"):
        matrices = matrices.astype(np.float32)
    return Model(
        labels=labels,
        templates=(*templates, *[Template.parse("B")] * has_matrix),
        state_keys=keys,
        state_weights=weights,
        transition_keys=Strings.of(["B"] * has_matrix),
        transition_weights=matrices,
        columns=max(columns_used(templates), 1),
    )


def _read_records(cursor: Cursor, label_count: int) -> tuple[Strings, Weights]:
    count, row_size = cursor.count(), label_count * _DOUBLE
    cursor.expect_at_least(count * (2 * _INT + row_size))
    rest = cursor.rest()
    starts, stops = np.empty((2, count), np.int64)
    size = _find_keys(rest, label_count, starts, stops)
    if size == _FAULT:
        raise damaged(f"a key is empty, or does not have {label_count} weights")
    cursor.take(size)
    rows = Strings.gather(rest, stops + _INT, stops + _INT + row_size).data.view(">f8")
    units = join_rows(Strings.gather(rest, starts, stops), "\0" * _UNIT).data
    try:
        keys = split_after(np.frombuffer(str(units.data, "utf-16-be").encode(), np.uint8), "\0")
    except UnicodeError:
        raise damaged("a key is not UTF-16") from None
    if len(keys) != count or (keys.data[keys.offsets[:-1]] != ord("U")).any():
        raise damaged("a key holds a NUL, or does not start with U")
    if has_repeats(keys):
        raise damaged("it lists a key twice")
    with np.errstate(over="ignore", invalid="ignore"):
        return keys, rows.astype(np.float32).reshape(-1, label_count)


def _skip_trie(cursor: Cursor) -> None:
    """CRFSegment writes a tree, which starts with 0, and CRFModel a double array, with its size."""
    if cell_count := cursor.count():
        cursor.take(cell_count * 2 * _INT)
    else:
        cursor.take(_tree_size(cursor.rest(), _FIRST_UNITS - 1))


@subroutine
def _count_at(data: Bytes, at: int) -> int:
    count = 0
    for byte in range(at, at + _INT):
        count = count << 8 | data[byte]
    return count


@kernel
def _find_keys(data: Bytes, label_count: int, starts: Offsets, stops: Offsets) -> int:
    """Place each record's key, and return the records' size: past the data if that is cut short."""
    at = 0
    for record in range(len(starts)):
        if at + _INT > len(data):
            return at + _INT
        starts[record] = at + _INT
        stops[record] = starts[record] + _UNIT * _count_at(data, at)
        at = stops[record] + _INT + label_count * _DOUBLE
        if at > len(data):
            return at  # type: ignore[no-any-return]
        if stops[record] == starts[record] or _count_at(data, stops[record]) != label_count:
            return _FAULT
    return at


@kernel
def _tree_size(data: Bytes, roots: int) -> int:
    """Each root is a flag and, if that is set, its nodes depth first. May be past the data."""
    at = 0
    for _ in range(roots):
        if at + _INT > len(data):
            return at + _INT
        unread = _count_at(data, at)
        at += _INT
        while unread:
            at += _NODE
            if at > len(data):
                return at
            unread += _count_at(data, at - _INT) - 1
    return at
