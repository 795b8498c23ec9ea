"""Entries that are words wherever they occur, made so by constraining the lattice.

Where they overlap, they are ranked by the score of the best cut that has each as a word, and
taken in that order as long as they fit.
"""

import heapq

import numpy as np

from hancrf.crf.recurrences import best_prefixes, viterbi
from hancrf.crf.support.arrays import Bytes, Flags, Ids, Reals, Weights
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.simd import Width, load, store
from hancrf.interop.bmes import B, E, S, label_in_word
from hancrf.segmenting.dictionary import FORCED, Dictionary, entries_at
from hancrf.segmenting.safeguards import BORDER, CUT, JOIN, forbid_against


@kernel
def impose_entries(
    dictionary: Dictionary,
    spelling: Ids,
    bonuses: Weights,
    rules: Bytes,
    scores: Reals,
    edges: Reals,
    label_of: Bytes,
    width: Width,
) -> None:
    length = len(scores)
    prefixes, suffixes = scores.copy(), np.empty(scores.shape)
    for token in range(length):
        if rules[token] == BORDER:
            forbid_against(CUT, prefixes, token, label_of)
    back, path = np.empty(scores.shape, np.uint8), np.empty(length, np.uint8)
    _best_suffixes(prefixes, edges, suffixes, np.empty(edges.shape), back, width)
    viterbi(prefixes, edges, prefixes, back, path, width)

    # Entries that are words of the best cut rank first, and settle most overlaps without a sort.
    taken, first = np.zeros(length, np.bool_), 0
    for last in range(length):
        if path[last] == label_of[E] or path[last] == label_of[S]:
            size = entries_at(dictionary, spelling[: last + 1], first, bonuses)
            if first + size > last and bonuses[size - 1] == FORCED:
                _take(first, last + 1, taken, rules, scores, label_of)
            first = last + 1

    # The heap holds only each token's best entry, so that it is never longer than the text.
    # An entry of no tokens ranks first, and stands for one that is still to be looked for.
    ranked = [
        (-np.inf, first, first)
        for first in range(length)
        if not taken[first] and entries_at(dictionary, spelling, first, bonuses)
    ]
    while ranked:
        _, first, stop = heapq.heappop(ranked)
        if first < stop and _free_up_to(first, stop, taken) == stop:
            _take(first, stop, taken, rules, scores, label_of)
        elif not taken[first]:
            longest = entries_at(dictionary, spelling, first, bonuses)
            free = bonuses[: _free_up_to(first, first + longest, taken) - first]
            score, stop = _best_entry(first, free, scores, edges, prefixes, suffixes, label_of)
            if score > -np.inf:
                heapq.heappush(ranked, (-score, first, stop))


@subroutine
def _best_entry(
    first: int,
    bonuses: Weights,
    scores: Reals,
    edges: Reals,
    prefixes: Reals,
    suffixes: Reals,
    label_of: Bytes,
) -> tuple[float, int]:
    """Of the entries that start here: the score of the best cut that has one, and its stop."""
    stride = 1 if len(edges) > 1 else 0
    best, best_stop = -np.inf, first
    label, so_far = label_of[B], prefixes[first, label_of[B]]
    for last in range(first, first + len(bonuses)):
        end, score = label_of[S], prefixes[first, label_of[S]]
        if last > first:
            end, before = label_of[E], label
            score = so_far + edges[last * stride, before, end] + scores[last, end]
            label = label_in_word(first, last + 2, last, label_of)
            so_far += edges[last * stride, before, label] + scores[last, label]
        if bonuses[last - first] != FORCED:
            continue
        if last + 1 < len(scores):
            steps, rest = edges[(last + 1) * stride, end], suffixes[len(scores) - 2 - last]
            begins, alone = label_of[B], label_of[S]
            score += max(steps[begins] + rest[begins], steps[alone] + rest[alone])
        if score > best:
            best, best_stop = score, last + 1
    return best, best_stop


@subroutine
def _free_up_to(first: int, stop: int, taken: Flags) -> int:
    while first < stop and not taken[first]:
        first += 1
    return first


@subroutine
def _take(
    first: int, stop: int, taken: Flags, rules: Bytes, scores: Reals, label_of: Bytes
) -> None:
    for token in range(first, min(stop + 1, len(scores))):
        rules[token] = JOIN if first < token < stop else CUT
        forbid_against(rules[token], scores, token, label_of)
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
