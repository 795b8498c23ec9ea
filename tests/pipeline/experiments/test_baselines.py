import math
import random

import pytest

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.corpora.word_lists import read_words
from hancrf.evaluation.scoring import score, score_files
from hancrf.experiments.baselines import hidden_markov_model, maximum_matching
from hancrf.interop.bmes import LABELS


def test_maximum_matching_is_greedy_and_stops_at_a_sentence_s_end():
    cut = maximum_matching(["研究", "研究生", "生命", "起源", "起源说明"])
    corpus = Corpus.of_spaced_text("研究生命起源\n说明")
    assert list(cut(corpus)) == [["研究生", "命", "起源"], ["说", "明"]]


@pytest.mark.parametrize("seed", range(10))
def test_maximum_matching_equals_trying_every_length(seed):
    generator = random.Random(seed)
    words = {"".join(generator.choices("绿茶𠮷", k=generator.randint(1, 5))) for _ in range(15)}
    text = rest = "".join(generator.choices("绿茶𠮷", k=100))
    expected = []
    while rest:
        expected.append(max([rest[0], *filter(rest.startswith, words)], key=len))
        rest = rest[len(expected[-1]) :]
    assert list(maximum_matching(words)(Corpus.of_spaced_text(text))) == [expected]


def test_maximum_matching_scores_as_the_bakeoff_s_own(golden, standin):
    gold_file, word_file = (
        standin / "gold" / f"pku_{end}.utf8" for end in ("test_gold", "training_words")
    )
    gold, words = read_corpus(gold_file), read_words(word_file)
    ours = score(gold, maximum_matching(words)(gold), words)
    theirs = score_files(gold_file, golden / "scoring" / "pku_maxmatch.txt", word_file)
    for rate in ("precision", "recall", "f1", "oov_recall", "iv_recall"):
        assert getattr(ours, rate) == pytest.approx(getattr(theirs, rate), abs=0.1)


def test_a_path_s_score_in_the_hmm_is_its_joint_probability_by_hand():
    segmenter = hancrf.Segmenter(hidden_markov_model(Corpus.of_spaced_text("绿茶 香\n茶 香")))
    # Counts plus one, over four symbols: 绿, 茶, 香 and any other.
    start_b, b_to_e, e_to_s, s_to_end = 2 / 4, 2 / 3, 2 / 4, 3 / 6
    green_from_b, tea_from_e, unseen_from_s = 2 / 5, 2 / 5, 1 / 7
    joint = start_b * green_from_b * b_to_e * tea_from_e * e_to_s * unseen_from_s * s_to_end
    path = [LABELS.index(label) for label in "BES"]
    assert segmenter.lattice("绿茶甜").score(path) == pytest.approx(math.log(joint), abs=1e-5)
    assert segmenter.segment("绿茶甜", exact=True) == ["绿茶", "甜"]
