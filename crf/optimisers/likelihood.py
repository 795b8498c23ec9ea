"""The negative log-likelihood of a whole dataset, and its gradient, on several threads."""

import numpy as np

from hancrf.crf.features.dataset import (
    Dataset,
    read_at,
    score_sentence,
    state_feature,
    state_places,
    transition_range,
)
from hancrf.crf.optimisers.loss import Search, Workspace, search_for, sentence_loss, workspace_for
from hancrf.crf.optimisers.targets import Targets
from hancrf.crf.recurrences import viterbi
from hancrf.crf.support.arrays import Reals
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.simd import Width, load, store, width_of
from hancrf.crf.support.threads import even_shares, map_in_order

_TOKENS_PER_THREAD = 2000


class Likelihood:
    def __init__(
        self, data: Dataset, targets: Targets, threads: int, dtype: type[np.floating]
    ) -> None:
        # Each thread costs one more gradient to add up, which must not outweigh its work.
        useful = data.lines * data.features_per_token // data.shape[0]
        threads = max(1, min(threads, useful, data.lines // _TOKENS_PER_THREAD))
        self._data, self._targets = data, targets
        self._shares = even_shares(targets.starts, threads)
        self._workspaces = [workspace_for(data, dtype) for _ in self._shares]
        # The gradient is the sum of these. Each evaluation overwrites them.
        self.gradients = np.empty((len(self._shares), *data.shape), dtype)

    def evaluate(self, weights: Reals, count_errors: bool = False) -> tuple[float, int, int]:
        """The loss and, if asked for, the tokens and sentences that Viterbi gets wrong."""
        data, width = self._data, width_of(self._data.shape[1])

        def evaluate_share(share: int) -> tuple[float, int, int]:
            gradient, work = self.gradients[share], self._workspaces[share]
            gradient.fill(0)
            search = search_for(work) if count_errors else None
            result = _accumulate(
                data, self._targets, *self._shares[share], weights, gradient, work, search, width
            )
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
    targets: Targets,
    first_sentence: int,
    stop_sentence: int,
    weights: Reals,
    gradient: Reals,
    work: Workspace,
    search: Search | None,
    width: Width,
) -> tuple[float, int, int]:
    """`search` is for counting errors."""
    count, model = len(width), work.model
    loss, wrong_tokens, wrong_sentences = 0.0, 0, 0
    for sentence in range(first_sentence, stop_sentence):
        length, matrices = score_sentence(data, sentence, weights, model.scores, model.edges, width)
        if search is not None:
            scores, edges = model.scores[:length], model.edges[:matrices]
            viterbi(scores, edges, model.score_counts, search.back, search.path, width)
            choices, wrong = targets.choices[targets.starts[sentence] :], 0
            for t in range(length):
                wrong += targets.log_shares[choices[t], search.path[t]] == -np.inf
            wrong_tokens, wrong_sentences = wrong_tokens + wrong, wrong_sentences + (wrong > 0)
        loss += sentence_loss(targets, sentence, work, matrices, 0.0, None, width)
        for index in range(len(data.reads)):
            read = read_at(data, index)
            for t in range(length):
                change = load(model.score_counts, t, width)
                for place in state_places(data, data.starts[sentence] + t, read):
                    feature = state_feature(data, place)
                    if feature:
                        row = feature + read.offset
                        store(gradient, row, load(gradient, row, width) + change)
        first, _ = transition_range(data, sentence)
        for t in range(matrices):
            for template in range(data.transitions.shape[1]):
                for i in range(count):
                    row = data.transitions[first + t, template] + i
                    change = load(model.edge_counts, t * count + i, width)
                    store(gradient, row, load(gradient, row, width) + change)
    return loss, wrong_tokens, wrong_sentences
