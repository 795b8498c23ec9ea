"""Viterbi over words: a cut scores what the model gives it, plus the bonuses of its entries.

An entry of one token is the label S, and one of two is the step from B to E. Beyond that, labels
cannot tell where a word began. So from a token at which longer entries start, each word is scored
whole, up to the longest entry, and then offered to the cell of its last label.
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
    SHORT,
    Dictionary,
    entries_at,
    find_short_starts,
    short_entries_at,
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
    nodes, bonuses = np.empty((SHORT, length), np.int32), np.empty(MAX_ENTRY_TOKENS, np.float32)
    spelling = nodes[0]
    spell(dictionary, points, origins, spelling)
    find_short_starts(dictionary, nodes)
    if dictionary.has_forced:
        impose_entries(dictionary, spelling, bonuses, rules, scores, edges, label_of, width)

    offers, firsts = np.full(scores.shape, -np.inf), np.empty(scores.shape, np.int32)
    stride = count if len(edges) > 1 else 0
    best = filled(scores, 0, width)
    is_alone, is_end = one_hot(best, label_of[S]), one_hot(best, label_of[E])
    begins, pair_before = np.int64(label_of[B]), 0.0
    has_surrogates = origins[length - 1] != length - 1
    for t in range(length):
        single, pair, may_go_on = short_entries_at(dictionary, nodes, t)
        if rules[t] == BORDER:  # the entries that cross it have been scored by now
            forbid_against(CUT, scores, t, label_of)
        here = load(scores, t, width) + is_alone * _finite(single)
        # best[t, j] = max(offers[t, j], max over i of best[t-1, i] + edges[t, i, j] + here[j])
        if t:
            top, source = filled(scores, -np.inf, width), filled(scores, 0, width)
            for i in range(count):
                step = load(edges, t * stride + i, width) + is_end * (pair_before * (i == begins))
                candidate = here + step + best[i]
                source = where_greater(candidate, top, i, source)
                top = where_greater(candidate, top, candidate, top)
            offered = load(offers, t, width)
            store(back, t, where_greater(offered, top, count, source))
            best = where_greater(offered, top, offered, top)
        else:
            best = here
        pair_before = _finite(pair)
        crosses = (pair > 0) & (rules[min(t + 1, length - 1)] == BORDER)
        if dictionary.has_others & (may_go_on | crosses | has_surrogates):
            longest = entries_at(dictionary, spelling, t, bonuses)
            if longest > 1:
                found = bonuses[:longest]
                _offer(t, best[begins], found, rules, scores, edges, label_of, offers, firsts)
                best = where_greater(one_hot(best, begins), 0, -np.inf, best)

    label = 0
    for j in range(1, count):
        label = j if best[j] > best[label] else label
    _trace_back(label, back, firsts, label_of, path)


@subroutine
def _finite(bonus: float) -> float:
    """A forced entry needs none: it is in the lattice already."""
    return 0.0 if bonus == FORCED else max(bonus, _FORBIDDEN_BONUS)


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
        bonus = _finite(bonuses[last - first])
        whole = score + edges[last * stride, label, end] + scores[last, end] + bonus
        if whole > offers[last, end] and (bonus > 0 or not crosses):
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
    spelling, bonuses = np.empty(length, np.int32), np.empty(MAX_ENTRY_TOKENS, np.float32)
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
