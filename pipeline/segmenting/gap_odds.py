"""How sure a model is of each gap: the log-odds of a cut there, summed over all cuts."""

import math

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.recurrences import forward_backward
from hancrf.crf.support.arrays import Ids, Offsets, Weights
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.threads import even_shares, map_in_order
from hancrf.interop.bmes import B, S
from hancrf.segmenting.compiled_model import Tables
from hancrf.segmenting.decoder import Workspace, fill_lattice, workspace_for

_LEAST_CHANCE = 1e-100  # of what a safeguard forbids


def gap_odds(tables: Tables, text: Corpus, threads: int = 1) -> Weights:
    """For the gap before each character, and then the end of the text."""
    odds = np.full(len(text.characters) + 1, -math.log(_LEAST_CHANCE), np.float32)
    longest = int(np.diff(text.starts).max(initial=0))

    def weigh(share: tuple[int, int]) -> None:
        starts = text.starts[share[0] : share[1] + 1]
        _weigh_gaps(tables, text.characters, starts, workspace_for(tables, longest), odds)

    list(map_in_order(weigh, even_shares(text.starts, threads), threads))
    return odds


@kernel
def _weigh_gaps(
    tables: Tables, points: Ids, starts: Offsets, work: Workspace, odds: Weights
) -> None:
    marginals, flipped = np.empty(work.scores.shape), np.empty(work.edges.shape)
    pairs, label_of = np.empty((1, *work.edges.shape[1:])), tables.label_of
    for sentence in range(len(starts) - 1):
        start = starts[sentence]
        count = fill_lattice(tables, None, points[start : starts[sentence + 1]], False, True, work)
        scores, edges = work.scores[:count], work.edges[:count]
        forward_backward(scores, edges, flipped, marginals, pairs, tables.width)
        for t in range(1, count):
            cut = join = _LEAST_CHANCE
            for label in range(len(label_of)):
                if label in (B, S):
                    cut += marginals[t, label_of[label]]
                else:
                    join += marginals[t, label_of[label]]
            if work.origins[t] != work.origins[t - 1]:
                odds[start + work.origins[t]] = math.log(cut / join)
