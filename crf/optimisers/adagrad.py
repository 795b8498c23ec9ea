"""Averaged AdaGrad on the softmax-margin loss, with one accumulator for each row of weights."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hancrf.crf.features.dataset import Dataset, score_sentence
from hancrf.crf.optimisers.gradient import Workspace, likelihood_gradient, workspace_for
from hancrf.crf.optimisers.online import averaged_passes, descend
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.arrays import Offsets, Reals
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.simd import Width, load, one_hot, store, width_of


@dataclass(frozen=True)
class Adagrad:
    """One thread's work. A Mixture of several with different seeds uses more cores."""

    passes: int = 6
    rate: float = 0.3
    margin: float = 1.0  # by which each right label should win
    seed: int = 0

    def steps(self, data: Dataset, threads: int) -> Iterator[Step]:
        squares = np.zeros(data.shape[0], np.float32)  # of each row's gradients so far
        work, width = workspace_for(data, np.float32), width_of(data.shape[1])
        rate, margin = float(self.rate), float(self.margin)

        def learn(sentences: Offsets, weights: Reals) -> float:
            return _learn(data, sentences, weights, squares, work, rate, margin, width)

        return averaged_passes(data, learn, self.passes, self.seed)


@kernel
def _learn(
    data: Dataset,
    sentences: Offsets,
    weights: Reals,
    squares: Reals,
    work: Workspace,
    rate: float,
    margin: float,
    width: Width,
) -> float:
    loss = 0.0
    for sentence in sentences:
        start = data.starts[sentence]
        length, matrices = score_sentence(data, sentence, weights, work.scores, work.edges, width)
        gold = data.labels[start : start + length]
        for t in range(length):
            row = load(work.scores, t, width)
            store(work.scores, t, row - one_hot(row, gold[t]) * margin)
        sentence_loss = likelihood_gradient(work, gold, matrices, width)
        if np.isfinite(sentence_loss):
            loss += sentence_loss
            descend(data, sentence, work, weights, squares, rate, width)
    return loss
