"""The text model, which CRF++ and HanLP both write and read."""

import codecs
import re
from collections.abc import Iterator

import numpy as np

from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Bytes, Flags, Offsets
from hancrf.crf.support.strings import Strings
from hancrf.crf.support.threads import map_in_order, thread_count
from hancrf.interop.codecs.cursor import damaged
from hancrf.interop.codecs.decimals import parse_numbers, spell_exactly, spell_fixed
from hancrf.interop.codecs.key_text import join_rows, sort_order
from hancrf.interop.crfpp.flat_model import VERSION, FlatModel, flatten, unflatten

_HEADER = re.compile(
    rb"version: *1\d\d\s+cost-factor: *\S+\s+"
    rb"(?:maxid: *(?P<weights>\d{1,18})\s+)?xsize: *(?P<columns>\d{1,9}) *"
)
_BLOCKS = ("header", "labels", "templates", "keys")
_WEIGHTS_AT_ONCE = 1 << 15


def recognises(head: bytes) -> bool:
    return head.removeprefix(codecs.BOM_UTF8).startswith(b"version:")


def is_by_hanlp(head: bytes) -> bool:
    """Java prints a whole cost factor with a point, and C++ does not."""
    return re.search(rb"\ncost-factor: \d+\.0\r?\n", head) is not None


def encode(model: Model, as_hanlp: bool = False) -> Iterator[bytes | memoryview]:
    flat = flatten(model)
    header = (
        f"version: {VERSION}\ncost-factor: {1.0 if as_hanlp else 1}\n"
        f"maxid: {len(flat.weights)}\nxsize: {flat.columns}"
    )
    yield b"\n".join([header.encode(), b"", *flat.labels, b"", *flat.templates, b"", b""])
    order = sort_order(flat.keys)
    yield join_rows(spell_fixed(flat.ids[order], 0, " "), flat.keys.take(order), "\n").data.data
    yield b"\n"
    parts = np.split(flat.weights, range(_WEIGHTS_AT_ONCE, len(flat.weights), _WEIGHTS_AT_ONCE))
    for text in map_in_order(spell_exactly, parts, thread_count()):
        yield text.data


def decode(data: bytes, encoding: str) -> Model:
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\r\n" in data[:100]:
        data = data.replace(b"\r\n", b"\n")
    blanks = [-1]  # where the empty line before each block is
    for name in _BLOCKS:
        blanks.append(data.find(b"\n\n", max(blanks[-1], 0)) + 1)
        if not blanks[-1]:
            raise damaged(f"it ends within its {name}")
    header = _HEADER.fullmatch(data[: blanks[1] - 1])
    if header is None:
        raise damaged("it does not start with version, cost-factor, maxid and xsize lines")
    text = np.append(np.frombuffer(data, np.uint8), np.uint8(ord("\n")))

    def check_lines(starts: Offsets, good: Flags, expected: str) -> None:
        if not good.all():
            number = data.count(b"\n", 0, starts[np.argmin(good)]) + 1
            raise damaged(f"line {number:,} is not {expected}")

    starts, ends = _lines(text, blanks[3] + 1, blanks[4])
    ids, stops = parse_numbers(text, starts)
    is_id = (ids >= 0) & (ids < len(text)) & (ids == np.floor(ids))
    check_lines(starts, is_id & (text[stops] == ord(" ")) & (stops + 1 < ends), "an ID and a key")
    keys = Strings.gather(text, stops + 1, ends)

    starts, ends = _lines(text, blanks[4] + 1, len(text))
    starts, ends = starts[starts < ends], ends[starts < ends]
    expected = int(header["weights"] or len(starts))  # the keys imply it too, and are checked later
    if len(starts) != expected:
        raise damaged(f"expected {expected:,} weights but found {len(starts):,}")
    weights, stops = parse_numbers(text, starts)
    with np.errstate(over="ignore"):
        rounded = weights.astype(np.float32)
    check_lines(starts, (stops == ends) & np.isfinite(rounded), "a weight")

    labels, templates = (data[blanks[at] + 1 : blanks[at + 1]].split(b"\n")[:-1] for at in (1, 2))
    columns = int(header["columns"])
    flat = FlatModel(labels, templates, columns, keys, ids.astype(np.int64), rounded)
    return unflatten(flat, encoding)


def _lines(text: Bytes, start: int, stop: int) -> tuple[Offsets, Offsets]:
    ends = np.flatnonzero(text[start:stop] == ord("\n")) + start
    return np.append(start, ends + 1)[:-1], ends
