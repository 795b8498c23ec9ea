"""The models that a CRF is taught against: maximum matching, an HMM and a perceptron."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.model import Model
from hancrf.crf.ngrams import Ngrams, bare_transitions, model_of_ngrams
from hancrf.crf.support.arrays import Flags, Ids, Offsets, Reals
from hancrf.crf.support.jit import kernel
from hancrf.crf.template import MAX_REACH, Template
from hancrf.evaluation.systems import Cut, System
from hancrf.interop.bmes import BEGINS_WORD, ENDS_WORD, LABELS, labels_of
from hancrf.interop.hanlp.char_table import hanlp_table, normalise
from hancrf.interop.provenance import Provenance, TrainingData
from hancrf.segmenting.dictionary import (
    MAX_ENTRY_LENGTH,
    MAX_ENTRY_TOKENS,
    Dictionary,
    compile_dictionary,
    entries_at,
    spell,
)
from hancrf.segmenting.segmenter import Segmenter
from hancrf.training.trainer import train

_IMPOSSIBLE = -100.0  # stands for log 0, since weights are finite


def baselines(training: Corpus, words: frozenset[str] | None = None) -> list[System]:
    """All three, from the same corpus. A word list that is not its vocabulary adds a fourth."""
    vocabulary = frozenset(training.words())
    made_from = TrainingData(checksum=training.checksum())
    systems = [
        System(
            "maximum matching",
            maximum_matching(vocabulary),
            _size_as_text(vocabulary),
            Provenance("maximum-matching", training=made_from),
            retrain=lambda corpus: maximum_matching(set(corpus.words())),
        ),
        replace(
            System.of_segmenter("HMM", Segmenter(hidden_markov_model(training))),
            made=Provenance("hmm", training=made_from),
            retrain=lambda corpus: Segmenter(hidden_markov_model(corpus)).cut_corpus,
        ),
        System.of_segmenter("perceptron", train(training, preset="perceptron")),
    ]
    if words is not None and words != vocabulary:
        name, method = "maximum matching, word list", Provenance("maximum-matching")
        systems.insert(1, System(name, maximum_matching(words), _size_as_text(words), method))
    return systems


def maximum_matching(words: Iterable[str]) -> Cut:
    """From left to right, take the longest listed word, or else one character."""
    entries = [word for word in words if 0 < len(word) <= MAX_ENTRY_LENGTH]
    dictionary = compile_dictionary(entries, np.ones(len(entries)))

    def cut(corpus: Corpus) -> Corpus:
        begins_word = np.zeros(len(corpus.characters), np.bool_)
        _match_forward(dictionary, corpus.characters, corpus.starts, begins_word)
        return replace(corpus, begins_word=begins_word)

    return cut


def hidden_markov_model(corpus: Corpus) -> Model:
    """Counts with one added, as log weights: a path's score is log P(labels, characters)."""
    table, labels = hanlp_table(), labels_of(corpus.begins_word)
    characters, symbols = np.unique(normalise(corpus.characters, table), return_inverse=True)
    # One more symbol stands for every unseen character.
    emitted = np.bincount(4 * symbols + labels, minlength=4 * len(characters) + 4).reshape(-1, 4)
    emissions = np.log((emitted + 1) / (emitted + 1).sum(axis=0))
    # A fifth state stands before and after each sentence.
    chain = np.insert(labels, corpus.starts, 4)
    moved = np.bincount(5 * chain[:-1] + chain[1:], minlength=25).reshape(5, 5)
    allowed = np.append(ENDS_WORD, True)[:, np.newaxis] == np.append(BEGINS_WORD, True)
    allowed[4, 4] = False
    totals = (moved + allowed).sum(axis=1, keepdims=True)
    moves = np.where(allowed, np.log((moved + 1) / totals), _IMPOSSIBLE)

    # An unseen character has no key, so its cost is paid on entering a label, and a key repays it.
    unseen = emissions[-1]
    parts = [
        _ngrams("U0:%x[-1,0]", np.array([-1]), moves[4, :4] + unseen),
        _ngrams("U1:%x[0,0]", characters, emissions[:-1] - unseen),
        _ngrams("U2:%x[1,0]", np.array([-MAX_REACH - 1]), moves[:4, 4]),
    ]
    transitions = (moves[:4, :4] + unseen).astype(np.float32)
    return replace(
        model_of_ngrams(LABELS, [*parts, bare_transitions(transitions)]), char_table=table
    )


def _ngrams(template: str, symbols: Ids, weights: Reals) -> Ngrams:
    grams = symbols.astype(np.int32).reshape(-1, 1)
    return Ngrams(Template.parse(template), grams, weights.astype(np.float32).reshape(-1, 4))


def _size_as_text(words: frozenset[str]) -> int:
    return len("\n".join(words).encode()) + 1


@kernel
def _match_forward(dictionary: Dictionary, points: Ids, starts: Offsets, begins: Flags) -> None:
    spelling, bonuses = np.empty(len(points), np.int32), np.empty(MAX_ENTRY_TOKENS, np.float32)
    if len(points):
        spell(dictionary, points, np.arange(len(points), dtype=np.int32), spelling)
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        while start < end:
            begins[start] = True
            start += max(entries_at(dictionary, spelling[:end], start, bonuses), 1)
