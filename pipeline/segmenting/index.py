"""The shorter words inside each word, for a search engine to index.

They are the dictionary's entries there, and the pieces of the model's best cut of the word into
several, and of those pieces in turn.
"""

import numpy as np

from hancrf.crf.recurrences import best_paths
from hancrf.crf.support.arrays import Flags, Ids, Offsets, code_points
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import kernel
from hancrf.segmenting.compiled_model import Tables
from hancrf.segmenting.cutter import Cuts, Cutter
from hancrf.segmenting.decoder import Workspace, fill_lattice, spans_of, workspace_for
from hancrf.segmenting.dictionary import Dictionary, entries_at, spell
from hancrf.segmenting.safeguards import JOIN

LONGEST_SPLIT = 100  # characters, since a word's inner words can number half its length squared
MOST_IN_A_WORD = LONGEST_SPLIT * (LONGEST_SPLIT + 1) // 2


def checked_shortest(shortest: int) -> int:
    if shortest < 1:
        raise HancrfError(f"the shortest word to index has 1 character or more, not {shortest}")
    return int(min(shortest, LONGEST_SPLIT))


def with_inner_words(cutter: Cutter, cuts: Cuts, shortest: int = 2) -> Cuts:
    """Each word is followed by those inside it."""
    work = workspace_for(cutter.tables, LONGEST_SPLIT)
    spans, places = _expand(*cutter, cuts.points, cuts.spans, checked_shortest(shortest), work)
    return cuts._replace(spans=spans, first_words=places[cuts.first_words])


def spans_inside(cutter: Cutter, word: str, shortest: int) -> list[tuple[int, int]]:
    """The (start, end) of each word inside one that is known to be a word."""
    found, work = np.empty((MOST_IN_A_WORD, 2), np.int32), workspace_for(cutter.tables, len(word))
    count = index_word(*cutter, code_points(word), int(shortest), work, found)
    return [(start, end) for start, end in found[1:count].tolist()]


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
    bounds, found = [np.int32(0) for _ in range(0)], np.empty((MOST_IN_A_WORD, 2), np.int32)
    places = np.zeros(len(spans) + 1, np.int64)
    for word in range(len(spans)):
        start, stop = spans[word, 0], spans[word, 1]
        for each in range(
            index_word(tables, dictionary, points[start:stop], shortest, work, found)
        ):
            bounds.append(np.int32(start + found[each, 0]))
            bounds.append(np.int32(start + found[each, 1]))
        places[word + 1] = len(bounds) // 2
    return np.array(bounds, np.int32).reshape(-1, 2), places


@kernel
def index_word(
    tables: Tables,
    dictionary: Dictionary | None,
    points: Ids,
    shortest: int,
    work: Workspace,
    found: Ids,
) -> int:
    """Count and write the word's span and those in it: by their starts, and the longer first."""
    length, count = len(points), 1
    found[0, 0], found[0, 1] = 0, length
    if shortest < length <= LONGEST_SPLIT:
        is_word = _pieces(tables, points, shortest, work, found[1:])
        if dictionary is not None:
            _mark_entries(tables, dictionary, points, is_word, work)
        for first in range(length):
            for last in range(length - (first == 0), first + shortest - 1, -1):
                if is_word[first, last]:
                    found[count, 0], found[count, 1] = first, last
                    count += 1
    return count


@kernel
def _pieces(tables: Tables, points: Ids, shortest: int, work: Workspace, spans: Ids) -> Flags:
    """[start, stop]: whether that is the word or one of its pieces. `spans` is spare room."""
    length, label_of = len(points), tables.label_of
    is_word = np.zeros((length, length + 1), np.bool_)
    paths, totals = np.empty((2, length), np.uint8), np.empty(2)
    sources = np.empty((length, len(label_of), 2), np.int32)
    is_word[0, length] = True
    for start in range(length):  # a piece is met after the longer one that it came from
        for stop in range(length, start + shortest, -1):
            if not is_word[start, stop]:
                continue
            count = fill_lattice(tables, None, points[start:stop], False, True, work)
            best_paths(work.scores[:count], work.edges[:count], sources, paths, totals)
            pieces = spans_of(paths[0, :count], label_of, work, spans)
            is_whole = (pieces == 1) & (spans[0, 1] - spans[0, 0] == count)
            if is_whole and totals[1] > -np.inf:  # else the safeguards keep it whole
                pieces = spans_of(paths[1, :count], label_of, work, spans)
            for piece in range(pieces):
                is_word[start + spans[piece, 0], start + spans[piece, 1]] = True
    return is_word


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
