"""Fills a table of features for each token, a column at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hancrf.crf.support.arrays import Ids
from hancrf.crf.support.jit import kernel

_BLOCK = 1 << 14  # lines that stay in the cache while each column is filled


class Column(NamedTuple):
    """The feature for position p is rows[codes[p + shift]]."""

    codes: Ids
    shift: int
    rows: Ids


def feature_matrix(columns: Sequence[Column], positions: Ids) -> Ids:
    matrix = np.empty((len(positions), len(columns)), np.int32)
    for first in range(0, len(positions), _BLOCK):
        span = slice(first, first + _BLOCK)
        for index, column in enumerate(columns):
            _fill_column(*column, positions[span], matrix[span], index)
    return matrix


@kernel
def _fill_column(
    codes: Ids, shift: int, rows: Ids, positions: Ids, matrix: Ids, index: int
) -> None:
    for line in range(len(positions)):
        matrix[line, index] = rows[codes[positions[line] + shift]]
