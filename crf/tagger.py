"""Applies a model to tokens, for any labelling task."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from hancrf.crf.features.dataset import Dataset, score_buffers, score_sentence, transition_range
from hancrf.crf.features.expansion import dataset_of, expand
from hancrf.crf.features.tokens import Token, Tokens
from hancrf.crf.lattice import Lattice
from hancrf.crf.model import Model
from hancrf.crf.recurrences import viterbi
from hancrf.crf.support.arrays import Bytes, Reals, Weights
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.simd import Width, width_of
from hancrf.crf.support.strings import StringIndex


class Tagger:
    """Tokens are looked up as they are: applying the model's char_table is up to the caller."""

    def __init__(self, model: Model) -> None:
        self.model = model
        count = len(model.labels)
        self._width = width_of(count)
        self._indices = StringIndex(model.state_keys), StringIndex(model.transition_keys)
        zeros = np.zeros((count, count), np.float32)
        transitions = model.transition_weights.reshape(-1, count)
        self._weights = np.concatenate([zeros, model.state_weights, transitions])

    def tag(self, sentences: Iterable[Sequence[Token]]) -> list[list[str]]:
        tokens = Tokens.of(sentences)
        names = [self.model.labels[label] for label in self.best_labels(tokens).tolist()]
        return [names[start:stop] for start, stop in pairwise(tokens.starts.tolist())]

    def best_labels(self, tokens: Tokens) -> Bytes:
        """The number of each token's label on the Viterbi path of its sentence."""
        data = self._dataset(tokens)
        scores, edges = score_buffers(data, np.float64)
        back, labels = np.empty(scores.shape, np.uint8), np.empty(data.lines, np.uint8)
        _label_all(data, self._weights, scores, edges, back, labels, self._width)
        return labels

    def lattices(self, tokens: Tokens, scale: float = 1.0) -> Iterator[Lattice]:
        """Each sentence's lattice, with all scores multiplied by `scale`."""
        data = self._dataset(tokens)
        buffers = score_buffers(data, np.float64)
        for sentence in range(len(tokens)):
            scores, edges = _score(data, sentence, self._weights, *buffers, self._width)
            yield Lattice(scale * scores, scale * (edges[1:] if len(edges) > 1 else edges[0]))

    def scores(self, tokens: Tokens) -> tuple[Weights, Weights]:
        """Every token's scores, and its edges or else the one matrix that all tokens share."""
        data, count = self._dataset(tokens), len(self._width)
        scores = np.empty((data.lines, count), np.float32)
        edges = np.empty((len(data.transitions), count, count), np.float32)
        _score_all(data, self._weights, scores, edges, self._width)
        return scores, edges

    def _dataset(self, tokens: Tokens) -> Dataset:
        model = self.model
        if not len(tokens):  # with no token to count them on, any number of columns is right
            tokens = replace(tokens, symbols=np.empty((0, model.columns), np.int32))
        states, transitions = expand(tokens, model.templates)
        found = self._indices[0].find(states.keys), self._indices[1].find(transitions.keys)
        key_counts = len(model.state_keys), len(model.transition_keys)
        return dataset_of(tokens, (states, transitions), found, key_counts, len(model.labels))


@kernel
def _score(
    data: Dataset, sentence: int, weights: Reals, scores: Reals, edges: Reals, width: Width
) -> tuple[Reals, Reals]:
    length, matrices = score_sentence(data, sentence, weights, scores, edges, width)
    return scores[:length], edges[:matrices]


@kernel
def _score_all(data: Dataset, weights: Reals, scores: Reals, edges: Reals, width: Width) -> None:
    for sentence in range(len(data.starts)):
        start, (first, _) = data.starts[sentence], transition_range(data, sentence)
        score_sentence(data, sentence, weights, scores[start:], edges[first:], width)


@kernel
def _label_all(
    data: Dataset,
    weights: Reals,
    scores: Reals,
    edges: Reals,
    back: Bytes,
    labels: Bytes,
    width: Width,
) -> None:
    for sentence in range(len(data.starts)):
        length, matrices = score_sentence(data, sentence, weights, scores, edges, width)
        path = labels[data.starts[sentence] :]
        viterbi(scores[:length], edges[:matrices], scores, back, path, width)
