from dataclasses import replace

import numpy as np
import pytest

import hancrf
from hancrf.crf.ngrams import sum_of
from hancrf.evaluation.scoring import score

MODELS = ["hanlp-crf.txt", "hanlp-crf.bin", "hanlp-perceptron.bin", "crfpp.model"]
NEW_STANDARD = [
    ["他", "来自", "美", "国"],
    ["美", "国", "的", "首都"],
    ["在", "美", "国", "生活"],
] * 5


def f1(segmenter, gold):
    return score(gold, segmenter.cut_corpus(gold)).f1


@pytest.fixture(scope="module")
def with_varying_transitions(text, tmp_path_factory):
    path = tmp_path_factory.mktemp("templates") / "template"
    path.write_text("U0:%x[0,0]\nU1:%x[-1,0]%x[0,0]\nU2:%x[0,0]%x[1,0]\nUbias\nB1:%x[0,0]\nB")
    return hancrf.train(text, template=path, preset="classic")


def test_a_sum_of_models_has_the_sum_of_their_scores(text, with_varying_transitions):
    parts = [hancrf.train(text, preset="accurate"), with_varying_transitions]
    total = hancrf.Segmenter(sum_of(*(part.model for part in parts)))
    *lattices, summed = (each.lattice("商品和服务的价格", exact=True) for each in (*parts, total))
    for name in ("scores", "transitions"):
        expected = sum(getattr(lattice, name) for lattice in lattices)
        np.testing.assert_allclose(getattr(summed, name), expected, atol=1e-4)


def check_adapts(base, gold, preset="standard"):
    assert base.segment("美国的首都")[0] == "美国"
    adapted = hancrf.train(NEW_STANDARD, init=base, preset=preset)
    assert adapted.segment("美国的首都")[:2] == ["美", "国"]
    assert f1(adapted, gold) > f1(base, gold) - 3
    return adapted


@pytest.mark.parametrize("name", MODELS)
def test_any_format_can_be_continued_and_exported(golden, gold, name, tmp_path):
    base = hancrf.load(golden / "segmentation" / name)
    adapted = hancrf.train(gold.take(slice(100)), init=golden / "segmentation" / name)
    rest = gold.take(slice(100, None))
    assert f1(adapted, rest) > f1(base, rest)
    adapted.save(tmp_path / "m.bin", "hanlp-bin")
    assert list(hancrf.load(tmp_path / "m.bin").cut_corpus(rest)) == list(adapted.cut_corpus(rest))


@pytest.mark.parametrize("preset", ["standard", "accurate", "classic"])
def test_a_new_cut_is_learnt_and_the_rest_is_kept(text, gold, preset):
    check_adapts(hancrf.train(text, preset=preset), gold, preset)


def test_transitions_that_depend_on_the_text_are_kept(with_varying_transitions, gold):
    adapted = check_adapts(with_varying_transitions, gold)
    assert any(template.cells for template in adapted.model.transition_templates)


def test_a_continued_model_still_names_its_teacher(text):
    taught = replace(hancrf.train(text).model, metadata={"teacher": {"name": "encoder"}})
    continued = hancrf.train(NEW_STANDARD, init=hancrf.Segmenter(taught))
    assert continued.model.metadata["teacher"] == {"name": "encoder"}
