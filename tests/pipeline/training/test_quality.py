"""Floors for the presets on People's Daily, each close enough to fail if one step is lost."""

from dataclasses import replace

import numpy as np
import pytest

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.evaluation.scoring import score
from hancrf.interop.models import exported_size
from hancrf.training.presets import PRESETS


@pytest.fixture(scope="module")
def scored(pku98):
    text, gold = pku98
    words = set(text.words())
    return lambda segmenter: score(gold, segmenter.cut_corpus(gold), words)


def test_standard(standard, scored):
    assert scored(standard).f1 > 96.5
    assert scored(standard).oov_recall > 71
    assert exported_size(standard.model) < 13.1e6


def test_accurate(pku98, scored):
    accurate = hancrf.train(pku98[0], preset="accurate")
    assert scored(accurate).f1 > 96.7
    assert scored(accurate).oov_recall > 71
    assert exported_size(accurate.model) < 28e6


@pytest.mark.parametrize(
    ("step", "gain"), [({"word_cost": 0.0}, 0.2), ({"share_without_lexicon": 0.0}, 2)], ids=str
)
def test_the_word_cost_and_the_mix_each_find_more_new_words(
    standard, scored, pku98, step, gain, monkeypatch
):
    monkeypatch.setitem(PRESETS, "standard", replace(PRESETS["standard"], **step))
    assert scored(standard).oov_recall > scored(hancrf.train(pku98[0])).oov_recall + gain


def check_confidences(segmenter, gold):
    is_right = score(segmenter.cut_corpus(gold), gold).is_right
    stated = [p for text in gold.texts() for _, p in segmenter.confidences(text, exact=True)]
    assert np.mean(stated) == pytest.approx(is_right.mean(), abs=0.015)
    assert (np.array(stated)[~is_right] >= 0.99).mean() <= 0.12


def test_confidences_are_calibrated(standard, pku98):
    check_confidences(standard, pku98[1])


@pytest.mark.parametrize(("name", "gold"), [("msr", "msr_test_gold"), ("cityu", "cityu_test_gold")])
def test_confidences_are_calibrated_on_small_corpora(standin, name, gold):
    segmenter = hancrf.train(standin / "training" / f"{name}_training.utf8")
    check_confidences(segmenter, read_corpus(standin / "gold" / f"{gold}.utf8"))


def with_lines_of(corpus, sentences):
    return Corpus(
        corpus.characters,
        corpus.begins_word,
        np.union1d(corpus.starts[::sentences], corpus.starts[-1]),
    )


@pytest.mark.parametrize("sentences", [10, 10**6], ids=["documents", "one line"])
def test_long_lines_train_as_well_as_short_ones(standard, scored, pku98, sentences):
    long = hancrf.train(with_lines_of(pku98[0], sentences))
    assert scored(long).f1 == pytest.approx(scored(standard).f1, abs=0.1)


@pytest.mark.parametrize("preset", ["accurate", "classic", "perceptron"])
def test_every_preset_can_learn_from_one_line(pku98, scored, preset):
    text = pku98[0].take(slice(3000))
    short, long = (hancrf.train(each, preset=preset) for each in (text, with_lines_of(text, 10**6)))
    assert scored(long).f1 == pytest.approx(scored(short).f1, abs=0.1)
