"""Splits a very long text into windows, so that its lattice need not be in memory all at once.

A seam is a character that is a word by itself whatever the labels a few tokens to each side. The
best cut passes through it, so windows that overlap around seams give exactly the whole text's cut.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hancrf.crf.support.arrays import Flags, Ids, Offsets, Reals
from hancrf.crf.template import MAX_REACH
from hancrf.interop.bmes import S
from hancrf.interop.hanlp.char_table import normalise
from hancrf.segmenting.compiled_model import Tables
from hancrf.segmenting.decoder import fill_lattice, workspace_for
from hancrf.segmenting.dictionary import Dictionary
from hancrf.segmenting.safeguards import JOIN
from hancrf.segmenting.unicode_kinds import PLAIN, SPACE

WINDOW = 1 << 18  # characters, or a multiple where there is no seam
_OVERLAP = 128
_SIDE = 4  # tokens


class Window(NamedTuple):
    """Of the words in [start, stop), those that start in [first, last) are the text's."""

    start: int
    first: int
    last: int
    stop: int


def windows_of(
    tables: Tables, dictionary: Dictionary | None, points: Ids, exact: bool
) -> Iterator[Window]:
    start = first = 0
    for at in range(WINDOW, len(points) - _OVERLAP, WINDOW):
        seams = at + _seams_in(tables, dictionary, points[at : at + _OVERLAP], exact)
        if len(seams):
            yield Window(start, first, seams[0], at + _OVERLAP)
            start, first = at, seams[0]
    yield Window(start, first, len(points), len(points))


def _seams_in(tables: Tables, dictionary: Dictionary | None, points: Ids, exact: bool) -> Ids:
    work = workspace_for(tables, len(points))
    count = fill_lattice(tables, None, points, exact, not exact or dictionary is not None, work)
    # No safeguard looks past a Chinese character or a space, so between two this lattice is true.
    neutral = np.flatnonzero(np.isin(work.kinds[:count], (PLAIN, SPACE)))
    margin = MAX_REACH + _SIDE + 1
    tokens = np.arange(neutral.min(initial=count) + margin, neutral.max(initial=0) - margin)
    tokens = tokens[work.rules[tokens] != JOIN]
    side = _SIDE
    if dictionary is not None:  # this lattice lacks the entries, so none may lie between the sides
        characters = normalise(points[work.origins[tokens]], dictionary.table)
        side, tokens = 1, tokens[~dictionary.uses_character[characters]]
    edges = np.broadcast_to(work.edges[:count], (count, *work.edges.shape[1:]))
    steps = edges + work.scores[:count, np.newaxis]
    seams: Ids = work.origins[tokens[_always_has(tables.label_of[S], steps, tokens, side)]]
    return seams


def _always_has(label: int, steps: Reals, tokens: Offsets, side: int) -> Flags:
    """Whether a token has this label on the best path between any labels at its two sides."""
    arriving, leaving = _best_ways(steps, tokens - side, side), _best_ways(steps, tokens, side)
    through = arriving[..., np.newaxis] + leaving[:, np.newaxis]  # [token, left, label, right]
    rivals = np.delete(through, label, axis=2).max(axis=2)
    return ((through[:, :, label] > rivals) | (rivals == -np.inf)).all(axis=(1, 2))  # type: ignore[no-any-return]


def _best_ways(steps: Reals, tokens: Offsets, length: int) -> Reals:
    """[token, i, j]: the best score of going from its label i to label j, `length` tokens on."""
    ways = steps[tokens + 1]
    for distance in range(2, length + 1):
        ways = (ways[..., np.newaxis] + steps[tokens + distance, np.newaxis]).max(axis=2)
    return ways
