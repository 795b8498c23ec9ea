"""A user's entries, made words by constraining the lattice.

Where entries overlap, they are ranked by the score of the best cut that has each as a word, and
taken in that order as long as they fit.
"""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hancrf.crf.recurrences import best_prefixes, viterbi
from hancrf.crf.support.arrays import Bytes, Flags, Ids, Offsets, Reals, code_points, offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.pair_table import PairNumbering, Table, find
from hancrf.crf.support.simd import Width, load, store
from hancrf.interop.bmes import label_in_word
from hancrf.segmenting.safeguards import CUT, JOIN, forbid_against
from hancrf.segmenting.unicode_kinds import CODE_POINTS

MAX_ENTRY_LENGTH = 1000

IS_ENTRY, GOES_ON = 1, 2


class Dictionary(NamedTuple):
    """A trie over code points. A first character is its own node, so it needs no look-up."""

    pairs: Table
    nodes: Bytes  # IS_ENTRY and GOES_ON


def compile_dictionary(entries: Sequence[str]) -> Dictionary:
    text = "".join(entries)
    if len(text.split()) > 1 or text != text.strip():
        spaced = next(entry for entry in entries if entry and entry.split() != [entry])
        raise HancrfError(f"dictionary entry {spaced[:40]!r} holds whitespace, which no word does")
    lengths = np.fromiter(map(len, entries), np.int64, len(entries))
    if lengths.max(initial=0) > MAX_ENTRY_LENGTH:
        raise HancrfError(
            f"dictionary entry {max(entries, key=len)[:20]!r}… is over the limit of "
            f"{MAX_ENTRY_LENGTH:,} characters; give one word a line"
        )
    left = lengths[lengths > 0]
    points, at = code_points(text), offsets_of(left)[:-1]
    numbering = PairNumbering(len(points) - len(at))
    nodes = np.zeros(CODE_POINTS + len(points) + 1, np.uint8)
    reached = points[at]
    while len(at):
        goes_on = left > 1
        nodes[reached[~goes_on]] |= IS_ENTRY
        reached, at, left = reached[goes_on], at[goes_on] + 1, left[goes_on] - 1
        nodes[reached] |= GOES_ON
        reached = numbering.number(reached, points[at]) + CODE_POINTS
    return Dictionary(numbering.table, nodes)


@subroutine
def _match(dictionary: Dictionary, points: Ids, origins: Ids, rules: Bytes, found: Offsets) -> int:
    """Count the entries in the text, and list as many as fit: (first token, stop token)."""
    count, length = 0, len(origins)
    for first in range(length):
        if rules[first] == JOIN:
            continue
        node = points[origins[first]]
        for stop in range(first + 1, length + 1):
            if dictionary.nodes[node] & IS_ENTRY and (stop == length or rules[stop] != JOIN):
                if count < len(found):
                    found[count, 0], found[count, 1] = first, stop
                count += 1
            if stop == length or rules[stop] == CUT:
                break
            if origins[stop] != origins[stop - 1]:  # else one character's second UTF-16 unit
                if not dictionary.nodes[node] & GOES_ON:
                    break
                node = find(dictionary.pairs, node, points[origins[stop]]) + CODE_POINTS
    return count


@subroutine
def _is_free(first: int, stop: int, taken: Flags) -> bool:
    while first < stop and not taken[first]:
        first += 1
    return first == stop


@subroutine
def _take(first: int, stop: int, taken: Flags, scores: Reals, label_of: Bytes) -> None:
    for token in range(first, min(stop + 1, len(scores))):
        forbid_against(JOIN if first < token < stop else CUT, scores, token, label_of)
    taken[first:stop] = True


@subroutine
def _best_suffixes(
    scores: Reals, edges: Reals, best: Reals, flipped: Reals, back: Bytes, width: Width
) -> None:
    """Viterbi from the end: best[-1 - t, j] is for the tokens from t on, with label j at t."""
    for t in range(len(scores)):
        store(best, t, load(scores, len(scores) - 1 - t, width))
    for t in range(len(edges)):
        for i in range(len(width)):
            for j in range(len(width)):
                flipped[t, i, j] = edges[-t, j, i]
    best_prefixes(best, flipped, best, back, width)


@kernel
def impose_entries(
    dictionary: Dictionary,
    points: Ids,
    origins: Ids,
    rules: Bytes,
    scores: Reals,
    edges: Reals,
    label_of: Bytes,
    width: Width,
) -> None:
    length = len(scores)
    matches = np.empty((0, 2), np.int64)
    count = 2 * length
    while count > len(matches):
        matches = np.empty((count, 2), np.int64)
        count = _match(dictionary, points, origins[:length], rules, matches)
    if not count:
        return
    prefixes, suffixes = np.empty(scores.shape), np.empty(scores.shape)
    back, path = np.empty(scores.shape, np.uint8), np.empty(length, np.uint8)
    viterbi(scores, edges, prefixes, back, path, width)
    _best_suffixes(scores, edges, suffixes, np.empty(edges.shape), back, width)

    # Entries that are words of the best cut rank first, and settle most overlaps without a sort.
    taken = np.zeros(length, np.bool_)
    for match in range(count):
        first, stop = matches[match, 0], matches[match, 1]
        token = first
        while token < stop and path[token] == label_in_word(first, stop, token, label_of):
            token += 1
        if token == stop:
            _take(first, stop, taken, scores, label_of)

    stride = 1 if len(edges) > 1 else 0
    ranked = [(0.0, 0, 0) for _ in range(0)]
    for match in range(count):
        first, stop = matches[match, 0], matches[match, 1]
        if _is_free(first, stop, taken):
            label = label_in_word(first, stop, first, label_of)
            score = prefixes[first, label]
            for token in range(first + 1, stop):
                before, label = label, label_in_word(first, stop, token, label_of)
                score += edges[token * stride, before, label] + scores[token, label]
            score += suffixes[length - stop, label] - scores[stop - 1, label]
            heapq.heappush(ranked, (-score, first, stop))
    while ranked:
        _, first, stop = heapq.heappop(ranked)
        if _is_free(first, stop, taken):
            _take(first, stop, taken, scores, label_of)
