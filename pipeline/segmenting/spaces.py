"""Takes whitespace, which the decoder scores, out of the lattice that users are given."""

import numpy as np

from hancrf.crf.support.arrays import Offsets, Reals
from hancrf.crf.support.jit import kernel


def only_at(shown: Offsets, scores: Reals, edges: Reals) -> tuple[Reals, Reals]:
    """A lattice of just these positions, in which each cut has the score that it had.

    The labels on both sides of a run of spaces leave the run one labelling. So its score can go
    into the step between them, or at an end of the text into the neighbour's scores.
    """
    edges = np.broadcast_to(edges, (len(scores) - 1, *edges.shape[-2:])).copy()
    kept = scores[shown]
    first, last = shown[0], shown[-1]
    if first:
        kept[0] += (
            scores[0, :, np.newaxis] + _bridges(scores, edges, np.array([0, first]))[0]
        ).max(0)
    if last < len(edges):
        kept[-1] += (_bridges(scores, edges, np.array([last, len(edges)]))[0] + scores[-1]).max(1)
    return kept, _bridges(scores, edges, shown)


@kernel
def _bridges(scores: Reals, edges: Reals, places: Offsets) -> Reals:
    """[k, i, j]: the best score of what lies between label i at places[k] and j at the next."""
    labels = scores.shape[1]
    bridges, reached = np.empty((len(places) - 1, labels, labels)), np.empty(labels)
    for k in range(len(bridges)):
        for i in range(labels):
            for j in range(labels):
                bridges[k, i, j] = edges[places[k], i, j]
            for t in range(places[k] + 1, places[k + 1]):
                for j in range(labels):
                    reached[j], bridges[k, i, j] = bridges[k, i, j] + scores[t, j], -np.inf
                for between in range(labels):
                    for j in range(labels):
                        score = reached[between] + edges[t, between, j]
                        bridges[k, i, j] = max(bridges[k, i, j], score)
    return bridges
