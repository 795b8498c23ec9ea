"""Finds each token's keys among a model's, without spelling them.

A key is known by a 64-bit polynomial hash of its text, which follows from those of its pieces. So
templates mean just what they do in HanLP and CRF++, whatever stands between their cells. With a
million keys, about one lookup in 10^13 takes an unknown key for one of them.
"""

from typing import NamedTuple

import numpy as np

from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Bytes, Offsets, offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.pair_table import PairNumbering, Table, find
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import EDGE_NAMES, MAX_REACH

_BASE = 0x2545F4914F6CDD1D
_HASH, _POWER = range(2)  # a piece's hash, and the base to the power of its length


class KeyLookup(NamedTuple):
    """A template is its first literal and then steps: a cell, and the literal after that."""

    table: Table
    heads: Offsets  # [template, (hash, power)]
    first_steps: Offsets
    step_cells: Offsets  # [step, (row, column)]
    step_literals: Offsets  # [step, (hash, power)]
    edge_names: Offsets  # [edge symbol, (hash, power)]


def lookup_for(model: Model) -> KeyLookup:
    def hashed(texts: Strings) -> Offsets:
        return _hash_all(texts.data, texts.offsets)

    templates, hashes = model.state_templates, hashed(model.state_keys)[:, _HASH]
    numbering = PairNumbering(len(hashes))
    numbering.number((hashes >> 32).astype(np.int32), hashes.astype(np.int32))
    if numbering.count != len(hashes):
        raise HancrfError("two of the model's keys cannot be told apart; train it again")
    return KeyLookup(
        numbering.table,
        hashed(Strings.of(each.literals[0] for each in templates)),
        offsets_of([len(each.cells) for each in templates]),
        np.array([cell for each in templates for cell in each.cells], np.int64).reshape(-1, 2),
        hashed(Strings.of(text for each in templates for text in each.literals[1:])),
        hashed(Strings.of(EDGE_NAMES)),
    )


@subroutine
def hash_each(data: Bytes, offsets: Offsets, hashed: Offsets) -> None:
    for index in range(len(offsets) - 1):
        value, power = 0, 1
        for at in range(offsets[index], offsets[index + 1]):
            value, power = value * _BASE + data[at] + 1, power * _BASE
        hashed[index, _HASH], hashed[index, _POWER] = value, power


@kernel
def _hash_all(data: Bytes, offsets: Offsets) -> Offsets:
    hashed = np.empty((len(offsets) - 1, 2), np.int64)
    hash_each(data, offsets, hashed)
    return hashed


@subroutine
def _followed_by(value: int, pieces: Offsets, piece: int) -> int:
    return value * pieces[piece, _POWER] + pieces[piece, _HASH]  # type: ignore[no-any-return]


@subroutine
def find_rows(lookup: KeyLookup, cells: Offsets, length: int, rows: Offsets) -> None:
    """`cells` has the hashes of one sentence. rows[token, template] gets its key's index, or -1."""
    columns = len(cells) // length
    for template in range(len(lookup.heads)):
        for token in range(length):
            value = lookup.heads[template, _HASH]
            for step in range(lookup.first_steps[template], lookup.first_steps[template + 1]):
                other, column = token + lookup.step_cells[step, 0], lookup.step_cells[step, 1]
                if 0 <= other < length:
                    value = _followed_by(value, cells, other * columns + column)
                else:
                    edge = other if other < 0 else length - 1 - other - MAX_REACH
                    value = _followed_by(value, lookup.edge_names, edge)
                value = _followed_by(value, lookup.step_literals, step)
            rows[token, template] = value
    # In a loop of their own, the cache misses overlap.
    for token in range(length):
        for template in range(len(lookup.heads)):
            value = rows[token, template]
            rows[token, template] = find(lookup.table, value >> 32, value) - 1
