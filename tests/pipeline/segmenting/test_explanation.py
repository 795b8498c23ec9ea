import itertools

import numpy as np
import pytest

import hancrf
from hancrf.crf.ngrams import Ngrams, model_of_ngrams
from hancrf.crf.template import Template
from hancrf.interop.bmes import LABELS
from hancrf.segmenting.explanation import explain


@pytest.fixture(scope="module", params=["hanlp-crf.bin", "hanlp-perceptron.bin"])
def segmenter(golden, request):
    return hancrf.load(golden / "segmentation" / request.param)


def cuts_of(words):
    return set(itertools.accumulate(map(len, words)))


def path_of(words):
    labels = "".join("S" if len(word) == 1 else f"B{'M' * (len(word) - 2)}E" for word in words)
    return [LABELS.index(label) for label in labels]


@pytest.mark.parametrize("text", ["商品和服务", "他們在研究中國"])
def test_each_gap_agrees_with_a_list_of_every_cut(segmenter, text):
    ranked = segmenter.nbest(text, 2 ** len(text))
    best, best_probability = ranked[0]
    explanation = explain(segmenter, text)
    transitions = segmenter.lattice(text).transitions
    assert [LABELS.index(label) for label in explanation.labels] == path_of(best)
    assert len(explanation.gaps) == len(text) - 1
    for at, gap in enumerate(explanation.gaps, 1):
        assert gap.is_cut == (at in cuts_of(best))
        others = [each for each in ranked if (at in cuts_of(each[0])) != gap.is_cut]
        assert gap.probability == pytest.approx(1 - sum(chance for _, chance in others))
        assert gap.margin == pytest.approx(np.log(best_probability / others[0][1]), abs=1e-4)
        # What the named features leave unexplained must be exactly the transitions.
        chosen, rival = (
            sum(transitions[step] for step in itertools.pairwise(path_of(words)))
            for words in (best, others[0][0])
        )
        assert dict(gap.shares)["transitions"] == pytest.approx(chosen - rival, abs=1e-4)


def test_safeguards_are_told_apart_from_the_model(segmenter):
    explanation = explain(segmenter, "用 Go写作")
    assert explanation.characters == list("用Go写作")
    assert [gap.margin is None for gap in explanation.gaps] == [True, True, True, False]
    assert [gap.is_cut for gap in explanation.gaps[:2]] == [True, False]
    assert all(gap.margin is not None for gap in explain(segmenter, "用Go写", exact=True).gaps)


@pytest.mark.parametrize(
    ("text", "message"),
    [(" ", "no characters"), ("茶" * 1001, "the limit"), ("\udcff", "UTF-8")],
    ids=range(3),
)
def test_refusals(segmenter, text, message):
    with pytest.raises(hancrf.HancrfError, match=message):
        explain(segmenter, text)


def test_a_cut_from_labels_that_spell_no_words_is_not_claimed_to_be_explained():
    # Each character is best as B, and HanLP cuts before every B; the best legal order is B E.
    weights = np.array([[5, 1, 0, 0]], np.float32)
    part = Ngrams(Template.parse("U:%x[0,0]"), np.array([[ord("茶")]], np.int32), weights)
    segmenter = hancrf.Segmenter(model_of_ngrams(LABELS, [part]))
    assert explain(segmenter, "茶茶").is_served
    assert not explain(segmenter, "茶茶", exact=True).is_served
