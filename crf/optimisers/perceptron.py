"""The averaged structured perceptron: towards the right path, away from the best one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hancrf.crf.features.dataset import Dataset, score_sentence
from hancrf.crf.optimisers.gradient import Workspace, add_path, workspace_for
from hancrf.crf.optimisers.online import averaged_passes, descend
from hancrf.crf.optimisers.step import Step
from hancrf.crf.recurrences import viterbi
from hancrf.crf.support.arrays import Offsets, Reals
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.simd import Width, width_of


@dataclass(frozen=True)
class Perceptron:
    """Its loss is the number of wrong labels."""

    passes: int = 10
    seed: int = 0

    def steps(self, data: Dataset, threads: int) -> Iterator[Step]:
        work, width = workspace_for(data, np.float32), width_of(data.shape[1])

        def learn(sentences: Offsets, weights: Reals) -> float:
            return _learn(data, sentences, weights, work, width)

        return averaged_passes(data, learn, self.passes, self.seed)


@kernel
def _learn(data: Dataset, sentences: Offsets, weights: Reals, work: Workspace, width: Width) -> int:
    no_squares = np.empty(0, np.float32)
    mistakes = 0
    for sentence in sentences:
        start = data.starts[sentence]
        length, matrices = score_sentence(data, sentence, weights, work.scores, work.edges, width)
        gold, path = data.labels[start : start + length], work.path[:length]
        viterbi(work.scores[:length], work.edges[:matrices], work.scores, work.back, path, width)
        for t in range(length):
            mistakes += path[t] != gold[t]
        work.score_gradient[:length] = 0
        work.edge_gradient[:matrices] = 0
        add_path(work, path, matrices, 1.0, width)
        add_path(work, gold, matrices, -1.0, width)
        descend(data, sentence, work, weights, no_squares, 1.0, width)
    return mistakes
