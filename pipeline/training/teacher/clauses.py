"""The teacher reads a clause at a time, so that it can be asked about only the hard ones."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.support.arrays import Flags, Offsets, code_points

_MARKS = code_points("，。；！？,;!?")
_FIRST_HAN, _LAST_HAN = 0x4E00, 0x9FFF
_SHORTEST = 6  # characters; a shorter clause is too little context, and stays with a neighbour


def clauses_of(text: Corpus) -> Corpus:
    """The same characters, with a new sentence wherever a Han character follows a mark."""
    points = text.characters
    is_han = (points >= _FIRST_HAN) & (points <= _LAST_HAN)
    breaks = np.flatnonzero(np.isin(points[:-1], _MARKS) & is_han[1:]) + 1
    bounds = np.union1d(text.starts, breaks)
    since_last = breaks - bounds[np.searchsorted(bounds, breaks) - 1]
    until_end = text.starts[np.searchsorted(text.starts, breaks)] - breaks
    starts = np.union1d(text.starts, breaks[np.minimum(since_last, until_end) >= _SHORTEST])
    begins_word = text.begins_word.copy()
    begins_word[starts[:-1]] = True
    return Corpus(points, begins_word, starts)


class Batch(NamedTuple):
    """Rows of a text's characters. Each array is [row, column]."""

    positions: Offsets  # in the text; padding repeats a row's last
    is_text: Flags
    is_judged: Flags  # whether this row answers for the gap before the character


def batches_of(
    starts: Offsets, longest: int, size: int, random: np.random.Generator | None = None
) -> Iterator[Batch]:
    """Rows of like length, about `size` characters at a time, which judge each inner gap once.

    A sentence of over `longest` characters becomes windows that overlap, so that no gap is judged
    at a window's edge. `random` mixes rows of equal length.
    """
    margin = longest // 8
    stride = longest - 2 * margin
    counts = 1 + np.maximum(-((longest - np.diff(starts)) // stride), 0)
    sentence = np.repeat(np.arange(len(counts)), counts)
    window = np.arange(len(sentence)) - np.repeat(np.cumsum(counts) - counts, counts)
    firsts = starts[sentence] + window * stride
    lengths = np.minimum(starts[sentence + 1] - firsts, longest)
    judged_from = np.where(window == 0, 1, margin)
    judged_until = np.where(window == counts[sentence] - 1, lengths, longest - margin)

    order = np.arange(len(firsts)) if random is None else random.permutation(len(firsts))
    order = order[np.argsort(-lengths[order], kind="stable")]
    order = order[lengths[order] > 1]
    while len(order):
        columns = np.arange(lengths[order[0]])
        rows, order = np.split(order, [max(size // len(columns), 1)])
        rows = rows[:, np.newaxis]
        yield Batch(
            firsts[rows] + np.minimum(columns, lengths[rows] - 1),
            columns < lengths[rows],
            (columns >= judged_from[rows]) & (columns < judged_until[rows]),
        )
