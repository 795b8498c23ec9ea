"""Viterbi over words: a cut scores what the model gives it, plus the bonuses of its entries.

Labels cannot tell where a word began. So from a token at which entries start, each word is
scored whole, up to the longest entry, and then offered to the cell of its last label.
"""

import numpy as np

from hancrf.crf.support.arrays import Bytes, Ids, Reals, Weights
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.simd import Width, filled, load, one_hot, store, where_greater
from hancrf.interop.bmes import B, E, S, label_in_word
from hancrf.segmenting.dictionary import (
    FORBIDDEN,
    FORCED,
    MAX_ENTRY_TOKENS,
    Dictionary,
    entries_at,
    spell,
)
from hancrf.segmenting.forced_entries import impose_entries
from hancrf.segmenting.safeguards import BORDER, CUT, JOIN, forbid_against

_FORBIDDEN_BONUS = -1e6  # finite, since the safeguards may leave no other cut


@kernel
def best_path_with_entries(
    dictionary: Dictionary,
    points: Ids,
    origins: Ids,
    rules: Bytes,
    scores: Reals,
    edges: Reals,
    label_of: Bytes,
    back: Bytes,
    path: Bytes,
    width: Width,
) -> None:
    """`scores` and `edges` allow only words, and follow every rule but the BORDERs."""
    length, count = len(scores), len(width)
    spelling, bonuses = np.empty((length, 2), np.int32), np.empty(MAX_ENTRY_TOKENS, np.float32)
    spell(dictionary, points, origins, spelling)
    if dictionary.has_forced:
        impose_entries(dictionary, spelling, bonuses, rules, scores, edges, label_of, width)

    offers, firsts = np.full(scores.shape, -np.inf), np.empty(scores.shape, np.int32)
    stride = count if len(edges) > 1 else 0
    best = filled(scores, 0, width)
    for t in range(length):
        longest = entries_at(dictionary, spelling, t, bonuses) if dictionary.has_others else 0
        if rules[t] == BORDER:  # the entries that cross it have been scored by now
            forbid_against(CUT, scores, t, label_of)
        alone = bonuses[0] if longest > 0 and bonuses[0] != FORCED else 0
        here = load(scores, t, width) + one_hot(best, label_of[S]) * alone
        # best[t, j] = max(offers[t, j], max over i of best[t-1, i] + edges[t, i, j] + here[j])
        if t:
            top = here + load(edges, t * stride, width) + best[0]
            source = filled(scores, 0, width)
            for i in range(1, count):
                candidate = here + load(edges, t * stride + i, width) + best[i]
                source = where_greater(candidate, top, i, source)
                top = where_greater(candidate, top, candidate, top)
            offered = load(offers, t, width)
            store(back, t, where_greater(offered, top, count, source))
            best = where_greater(offered, top, offered, top)
        else:
            best = here
        if longest > 1:
            begun = best[np.int64(label_of[B])]
            _offer(t, begun, bonuses[:longest], rules, scores, edges, label_of, offers, firsts)
            best = where_greater(one_hot(best, label_of[B]), 0, -np.inf, best)

    label = 0
    for j in range(1, count):
        label = j if best[j] > best[label] else label
    _trace_back(label, back, firsts, label_of, path)


@subroutine
def _offer(
    first: int,
    score: float,
    bonuses: Weights,
    rules: Bytes,
    scores: Reals,
    edges: Reals,
    label_of: Bytes,
    offers: Reals,
    firsts: Ids,
) -> None:
    """Each word from `first` to the end of the longest entry, and the start of any longer one."""
    stride = 1 if len(edges) > 1 else 0
    label, end, last, crosses = label_of[B], label_of[E], first, False
    for last in range(first + 1, first + len(bonuses)):
        crosses |= rules[last] == BORDER
        bonus = max(bonuses[last - first], _FORBIDDEN_BONUS)
        whole = score + edges[last * stride, label, end] + scores[last, end]
        whole += 0 if bonus == FORCED else bonus
        if whole > offers[last, end] and (0 < bonus < FORCED or not crosses):
            offers[last, end], firsts[last, end] = whole, first
        before, label = label, label_in_word(first, last + 2, last, label_of)
        score += edges[last * stride, before, label] + scores[last, label]
    if score > offers[last, label] and not crosses:
        offers[last, label], firsts[last, label] = score, first


@subroutine
def _trace_back(label: int, back: Bytes, firsts: Ids, label_of: Bytes, path: Bytes) -> None:
    t = len(firsts) - 1
    while t > 0:
        path[t] = label
        if back[t, label] < len(label_of):
            label, t = back[t, label], t - 1
        else:
            first = firsts[t, label]
            for token in range(first + 1, t):
                path[token] = label_in_word(first, t + 1, token, label_of)
            label, t = label_of[B], first
    path[0] = label


@kernel
def favour_path(
    dictionary: Dictionary,
    points: Ids,
    origins: Ids,
    rules: Bytes,
    scores: Reals,
    label_of: Bytes,
    path: Bytes,
) -> None:
    """After `best_path_with_entries`: make its path the best of the plain lattice too.

    Another cut loses an entry's bonus at each gap where it goes against an entry of this one.
    """
    length = len(scores)
    spelling, bonuses = np.empty((length, 2), np.int32), np.empty(MAX_ENTRY_TOKENS, np.float32)
    spell(dictionary, points, origins, spelling)
    is_cut = np.ones(length + 1, np.bool_)
    for t in range(length):
        is_cut[t] = path[t] == label_of[B] or path[t] == label_of[S]
    next_cut = length
    for first in range(length - 1, -1, -1):
        for stop in range(first + 1, first + 1 + entries_at(dictionary, spelling, first, bonuses)):
            bonus, is_word = bonuses[stop - first - 1], is_cut[first] and stop == next_cut
            if bonus == FORBIDDEN and not is_word:
                gap = min(next_cut, stop) if is_cut[first] else first  # where the path differs
                forbid_against(CUT if is_cut[gap] else JOIN, scores, gap, label_of)
            elif 0 < bonus < FORCED and stop == first + 1:
                scores[first, label_of[S]] += bonus
            elif 0 < bonus < FORCED and is_word:
                _favour_word(first, stop, bonus, rules, scores, label_of, path)
        next_cut = first if is_cut[first] else next_cut


@subroutine
def _favour_word(
    first: int, stop: int, bonus: float, rules: Bytes, scores: Reals, label_of: Bytes, path: Bytes
) -> None:
    for token in range(first + 1, stop):
        if rules[token] == BORDER:  # only this entry may cross it, so no cut may go against it
            scores[token, path[token]], bonus = 0, np.inf
    for token in range(first, min(stop + 1, len(scores))):
        for label in range(len(label_of)):
            if (label in (B, S)) == (first < token < stop):
                scores[token, label_of[label]] -= bonus
