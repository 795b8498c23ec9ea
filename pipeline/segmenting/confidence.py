"""The probability that a span is a word: the sum over all cuts that have it."""

import math
from typing import NamedTuple

import numpy as np

from hancrf.crf.recurrences import forward_backward
from hancrf.crf.support.arrays import Ids, Offsets, Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.simd import Width
from hancrf.interop.bmes import label_in_word
from hancrf.segmenting.compiled_model import Tables
from hancrf.segmenting.decoder import Workspace, fill_lattice
from hancrf.segmenting.dictionary import Dictionary


class Sums(NamedTuple):
    """Room for `forward_backward`."""

    flipped: Reals
    marginals: Reals
    pairs: Reals


def sums_for(work: Workspace) -> Sums:
    pairs = np.empty((len(work.scores), *work.edges.shape[1:]))
    return Sums(np.empty_like(work.edges), np.empty_like(work.scores), pairs)


def check_finite(total: float) -> None:
    if not math.isfinite(total):
        raise HancrfError("the model's scores differ by more than about 700: no probabilities")


@subroutine
def sum_paths(work: Workspace, count: int, sums: Sums, width: Width) -> float:
    """Uses up the lattice of this many tokens, and returns its log Z."""
    scores, edges = work.scores[:count], work.edges[:count]
    return forward_backward(scores, edges, sums.flipped, sums.marginals, sums.pairs[:count], width)


@subroutine
def weigh_words(
    tables: Tables,
    dictionary: Dictionary | None,
    points: Ids,
    spans: Ids,
    offset: int,
    exact: bool,
    work: Workspace,
    sums: Sums,
    probabilities: Reals,
) -> None:
    """For one text, which starts at `offset` as the spans count."""
    count = fill_lattice(tables, dictionary, points, exact, True, work)
    if count:
        sum_paths(work, count, sums, tables.width)
    stop = 0
    for word in range(len(spans)):
        while work.origins[stop] < spans[word, 0] - offset:  # whitespace
            stop += 1
        first = stop
        while stop < count and work.origins[stop] < spans[word, 1] - offset:
            stop += 1
        # The chain is Markov: p(y[a..b]) = p(y[a]) times each p(y[t] | y[t-1]).
        label = label_in_word(first, stop, first, tables.label_of)
        probability = sums.marginals[first, label]
        for t in range(first + 1, stop):
            before, label = label, label_in_word(first, stop, t, tables.label_of)
            if probability > 0:
                probability *= sums.pairs[t, before, label] / sums.marginals[t - 1, before]
        probabilities[word] = min(probability, 1.0)


@kernel
def weigh_each(
    tables: Tables,
    dictionary: Dictionary | None,
    points: Ids,
    starts: Offsets,
    stops: Offsets,
    spans: Ids,
    first_words: Offsets,
    exact: bool,
    work: Workspace,
    sums: Sums,
    probabilities: Reals,
) -> None:
    for text in range(len(starts)):
        start, first, stop = starts[text], first_words[text], first_words[text + 1]
        own, words, found = points[start : stops[text]], spans[first:stop], probabilities[first:]
        weigh_words(tables, dictionary, own, words, start, exact, work, sums, found)
