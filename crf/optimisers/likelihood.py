"""The negative log-likelihood of a whole dataset, and its gradient, on several threads."""

import numpy as np

from hancrf.crf.features.dataset import Dataset, score_sentence, state_feature, transition_range
from hancrf.crf.optimisers.gradient import Workspace, likelihood_gradient, workspace_for
from hancrf.crf.recurrences import viterbi
from hancrf.crf.support.arrays import Reals
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.simd import Width, load, store, width_of
from hancrf.crf.support.threads import even_shares, map_in_order

_TOKENS_PER_THREAD = 2000


class Likelihood:
    def __init__(self, data: Dataset, threads: int, dtype: type[np.floating]) -> None:
        # Each thread costs one more gradient to add up, which must not outweigh its work.
        useful = len(data.states) * len(data.reads) // data.shape[0]
        threads = max(1, min(threads, useful, len(data.states) // _TOKENS_PER_THREAD))
        self._data = data
        self._shares = even_shares(data.starts, threads)
        self._workspaces = [workspace_for(data, dtype) for _ in self._shares]
        # The gradient is the sum of these. Each evaluation overwrites them.
        self.gradients = np.empty((len(self._shares), *data.shape), dtype)

    def evaluate(self, weights: Reals, count_errors: bool = False) -> tuple[float, int, int]:
        """The loss and, if asked for, the tokens and sentences that Viterbi gets wrong."""
        data, width = self._data, width_of(self._data.shape[1])

        def evaluate_share(share: int) -> tuple[float, int, int]:
            gradient, work = self.gradients[share], self._workspaces[share]
            gradient.fill(0)
            first, stop = self._shares[share]
            result = _accumulate(data, first, stop, weights, gradient, count_errors, work, width)
            gradient[: len(width)] = 0
            return result

        count = len(self._shares)
        losses, tokens, sentences = zip(
            *map_in_order(evaluate_share, range(count), count), strict=True
        )
        return sum(losses), sum(tokens), sum(sentences)


@kernel
def _accumulate(
    data: Dataset,
    first_sentence: int,
    stop_sentence: int,
    weights: Reals,
    gradient: Reals,
    count_errors: bool,
    work: Workspace,
    width: Width,
) -> tuple[float, int, int]:
    count = len(width)
    loss, wrong_tokens, wrong_sentences = 0.0, 0, 0
    for sentence in range(first_sentence, stop_sentence):
        start = data.starts[sentence]
        length, matrices = score_sentence(data, sentence, weights, work.scores, work.edges, width)
        gold = data.labels[start : start + length]
        if count_errors:
            scores, edges = work.scores[:length], work.edges[:matrices]
            viterbi(scores, edges, work.score_gradient, work.back, work.path, width)
            wrong = 0
            for t in range(length):
                wrong += work.path[t] != gold[t]
            wrong_tokens, wrong_sentences = wrong_tokens + wrong, wrong_sentences + (wrong > 0)
        loss += likelihood_gradient(work, gold, matrices, width)
        for t in range(length):
            change = load(work.score_gradient, t, width)
            for template in range(len(data.reads)):
                feature = state_feature(data, start + t, template)
                if feature:
                    row = feature + data.reads[template, 1]
                    store(gradient, row, load(gradient, row, width) + change)
        first, _ = transition_range(data, sentence)
        for t in range(matrices):
            for template in range(data.transitions.shape[1]):
                for i in range(count):
                    row = data.transitions[first + t, template] + i
                    change = load(work.edge_gradient, t * count + i, width)
                    store(gradient, row, load(gradient, row, width) + change)
    return loss, wrong_tokens, wrong_sentences
