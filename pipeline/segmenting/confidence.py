"""The probability that a span is a word: the sum over all cuts that have it."""

import numpy as np

from hancrf.crf.recurrences import forward_backward
from hancrf.crf.support.arrays import Ids, Offsets, Reals
from hancrf.crf.support.jit import kernel
from hancrf.interop.bmes import label_in_word
from hancrf.segmenting.compiled_model import Tables
from hancrf.segmenting.decoder import Workspace, fill_lattice
from hancrf.segmenting.dictionary import Dictionary


@kernel
def weigh_words(
    tables: Tables,
    dictionary: Dictionary | None,
    points: Ids,
    starts: Offsets,
    stops: Offsets,
    spans: Ids,
    first_words: Offsets,
    exact: bool,
    work: Workspace,
    probabilities: Reals,
) -> None:
    marginals, flipped = np.empty(work.scores.shape), np.empty(work.edges.shape)
    pairs = np.empty((len(marginals), len(tables.label_of), len(tables.label_of)))
    for text in range(len(starts)):
        own = points[starts[text] : stops[text]]
        count = fill_lattice(tables, dictionary, own, exact, True, work)
        if count:
            scores, edges = work.scores[:count], work.edges[:count]
            forward_backward(scores, edges, flipped, marginals, pairs[:count], tables.width)
        stop = 0
        for word in range(first_words[text], first_words[text + 1]):
            while work.origins[stop] < spans[word, 0] - starts[text]:  # whitespace
                stop += 1
            first = stop
            while stop < count and work.origins[stop] < spans[word, 1] - starts[text]:
                stop += 1
            # The chain is Markov: p(y[a..b]) = p(y[a]) times each p(y[t] | y[t-1]).
            label = label_in_word(first, stop, first, tables.label_of)
            probability = marginals[first, label]
            for t in range(first + 1, stop):
                before, label = label, label_in_word(first, stop, t, tables.label_of)
                if probability > 0:
                    probability *= pairs[t, before, label] / marginals[t - 1, before]
            probabilities[word] = min(probability, 1.0)
