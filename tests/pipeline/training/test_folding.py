"""Folding against the scores that training saw, and its statistics against counting by hand."""

from collections import Counter
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pytest

from hancrf.corpora.corpus import Corpus
from hancrf.crf.features.dataset import token_lines
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.support.arrays import text_of
from hancrf.crf.tagger import Tagger
from hancrf.training.folded.counts import BEGINS_WORD, ENDS_WORD, IS_CUT, TrainingText
from hancrf.training.folded.factors import factors_for
from hancrf.training.lesson import Lesson
from hancrf.training.presets import PRESETS, Setting

PAIR = ((0, 0), (1, 0))
NO_ENTRIES = Corpus.of_sentences([])


def rows_read(data, line):
    return [
        data.states[first + columns * data.entries.flat[line + place] + column] + offset
        for place, first, columns, width, offset in data.reads
        for column in range(width)
    ]


@pytest.mark.parametrize("entries", [[], ["青岚茶", "新世纪"]], ids=["plain", "lexicon"])
@pytest.mark.parametrize("preset", ["standard", "accurate"])
def test_the_folded_model_has_the_scores_of_training(text, gold, preset, entries):
    # Text that is not counted is described by all the statistics, as the finished model's keys are.
    counted, probe = text.take(slice(200)), gold.take(slice(30))
    lesson = Lesson.of(probe, is_counted=False)
    lesson = lesson + replace(Lesson.of(counted), folds=np.zeros(len(counted), np.uint8))
    lesson.folds[: len(probe)] = 1
    setting = Setting(None, Corpus.of_sentences([entry] for entry in entries))
    recipe = PRESETS[preset].recipe(lesson, setting)
    data = recipe.data
    weights = np.random.default_rng(0).normal(size=data.shape).astype(np.float32)
    weights[:5] = 0  # what an absent feature reads, for each of the templates of its shape
    lines = token_lines(data)[: len(probe.characters)]
    trained = [weights[rows_read(data, line)].sum(axis=0) for line in lines]
    tokens = Tokens.of_characters(probe.characters, probe.starts)
    scores, edges = Tagger(recipe.keys.model(weights, 0)).scores(tokens)
    np.testing.assert_allclose(scores, trained, atol=1e-4)
    np.testing.assert_array_equal(edges[0], weights[data.transitions[0, 0] :])


def patterns_of_pairs(words):
    text, cuts = "".join(words), set(accumulate(map(len, words), initial=0))
    for at in range(len(text) - 1):
        pattern = (
            BEGINS_WORD * (at in cuts) + IS_CUT * (at + 1 in cuts) + ENDS_WORD * (at + 2 in cuts)
        )
        yield text[at : at + 2], pattern


def test_a_fold_s_statistics_leave_out_its_own_text_and_what_is_not_counted(text):
    lesson = Lesson.of(text.take(slice(40))) + Lesson.of(text.take(slice(35, 55)), is_counted=False)
    sentences = list(lesson.text)
    by_fold = [Counter() for _ in range(10)]
    for words, fold in zip(sentences[:40], lesson.folds, strict=False):
        by_fold[fold].update(patterns_of_pairs(words))
    total = sum(by_fold, Counter())
    training_text = TrainingText(lesson, NO_ENTRIES, None, 2, {PAIR: False})
    statistics = training_text.statistics(PAIR)
    for words, fold, start in zip(sentences, lesson.folds, training_text.starts, strict=True):
        others = total - by_fold[fold]
        for at, (pair, _) in enumerate(patterns_of_pairs(words)):
            sighting = training_text.sightings[0, start + at]
            held_out = statistics.held_out.counts[:, sighting].tolist()
            assert held_out == [others[pair, pattern] for pattern in range(8)]
            final = statistics.final.counts[:, statistics.gram_of[sighting]].tolist()
            assert final == [total[pair, pattern] for pattern in range(8)]
            assert text_of(statistics.held_out.grams[:, sighting]) == pair


def test_no_factor_speaks_of_a_pair_that_could_have_no_key(text):
    statistics = TrainingText(Lesson.of(text), NO_ENTRIES, None, 2, {PAIR: False}).statistics(PAIR)
    held_out = statistics.held_out
    is_unseen_han = (held_out.seen == 0) & ~held_out.classes.any(axis=0)
    is_unseen_han &= held_out.grams[0] != held_out.grams[1]
    assert is_unseen_han.sum() > 1000
    for factor in factors_for(PAIR, has_lexicon=True):
        codes = factor.code(held_out)
        assert not codes[is_unseen_han].any()
