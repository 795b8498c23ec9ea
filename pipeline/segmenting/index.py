"""The shorter words inside each word, for a search engine to index.

They are the dictionary's entries there, and the pieces of the model's best cut of the word into
several, and of those pieces in turn.
"""

import numpy as np

from hancrf.crf.recurrences import best_paths
from hancrf.crf.support.arrays import Bytes, Flags, Ids, Offsets, code_points
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import kernel
from hancrf.interop.bmes import B, S
from hancrf.segmenting.compiled_model import Tables
from hancrf.segmenting.cutter import Cuts, Cutter
from hancrf.segmenting.decoder import Workspace, fill_lattice, workspace_for
from hancrf.segmenting.dictionary import Dictionary, entries_at, spell
from hancrf.segmenting.safeguards import JOIN
from hancrf.segmenting.unicode_kinds import SPACE

LONGEST_SPLIT = 100  # characters, since a word's inner words can number half its length squared


def with_inner_words(cutter: Cutter, cuts: Cuts, shortest: int = 2) -> Cuts:
    """Each word is followed by those inside it: by their starts, and the longer first."""
    if shortest < 1:
        raise HancrfError(f"the shortest word to index has 1 character or more, not {shortest}")
    work, shortest = workspace_for(cutter.tables, LONGEST_SPLIT), min(shortest, LONGEST_SPLIT)
    spans, places = _expand(*cutter, cuts.points, cuts.spans, int(shortest), work)
    return cuts._replace(spans=spans, first_words=places[cuts.first_words])


def spans_inside(cutter: Cutter, word: str, shortest: int) -> list[tuple[int, int]]:
    """The (start, end) of each word inside one that is known to be a word."""
    whole, work = np.array([[0, len(word)]], np.int32), workspace_for(cutter.tables, len(word))
    spans, _ = _expand(*cutter, code_points(word), whole, int(shortest), work)
    return [(start, end) for start, end in spans[1:].tolist()]


@kernel
def _expand(
    tables: Tables,
    dictionary: Dictionary | None,
    points: Ids,
    spans: Ids,
    shortest: int,
    work: Workspace,
) -> tuple[Ids, Offsets]:
    """The new spans, and where each old one went."""
    bounds = [np.int32(0) for _ in range(0)]
    places = np.zeros(len(spans) + 1, np.int64)
    for word in range(len(spans)):
        start, stop = spans[word, 0], spans[word, 1]
        bounds.append(start)
        bounds.append(stop)
        length = stop - start
        if shortest < length <= LONGEST_SPLIT:
            is_word = _pieces(tables, points[start:stop], shortest, work)
            if dictionary is not None:
                _mark_entries(tables, dictionary, points[start:stop], is_word, work)
            for first in range(length):
                for last in range(length - (first == 0), first + shortest - 1, -1):
                    if is_word[first, last]:
                        bounds.append(np.int32(start + first))
                        bounds.append(np.int32(start + last))
        places[word + 1] = len(bounds) // 2
    return np.array(bounds, np.int32).reshape(-1, 2), places


@kernel
def _pieces(tables: Tables, points: Ids, shortest: int, work: Workspace) -> Flags:
    """[start, stop]: whether that is the word or one of its pieces."""
    length, label_of = len(points), tables.label_of
    is_word = np.zeros((length, length + 1), np.bool_)
    paths, totals = np.empty((2, length), np.uint8), np.empty(2)
    sources = np.empty((length, len(label_of), 2), np.int32)
    waiting = [(0, length)]
    while waiting:
        start, stop = waiting.pop()
        count = fill_lattice(tables, None, points[start:stop], False, True, work)
        best_paths(work.scores[:count], work.edges[:count], sources, paths, totals)
        is_word[start, stop] = True
        rank = 1 if len(_bounds_of(paths[0, :count], label_of)) == 2 else 0
        if count > shortest and totals[rank] > -np.inf:  # else the safeguards keep it whole
            bounds = start + _bounds_of(paths[rank, :count], label_of)
            for piece in range(len(bounds) - 1):
                first, last = bounds[piece], bounds[piece + 1]
                if last - first >= shortest and work.kinds[first - start] != SPACE:
                    waiting.append((first, last))
    return is_word


@kernel
def _bounds_of(path: Bytes, label_of: Bytes) -> Offsets:
    return np.append(np.flatnonzero((path == label_of[B]) | (path == label_of[S])), len(path))


@kernel
def _mark_entries(
    tables: Tables, dictionary: Dictionary, points: Ids, is_word: Flags, work: Workspace
) -> None:
    """Add those that break no safeguard, and take the forbidden ones out."""
    length = fill_lattice(tables, None, points, False, True, work)
    spelling, bonuses = np.empty(length, np.int32), np.empty(length, np.float32)
    spell(dictionary, points, work.origins, spelling)
    for first in range(length):
        for stop in range(first + 1, first + 1 + entries_at(dictionary, spelling, first, bonuses)):
            is_free = work.rules[first] != JOIN and (stop == length or work.rules[stop] != JOIN)
            if is_free and bonuses[stop - first - 1]:
                is_word[first, stop] = bonuses[stop - first - 1] > 0
