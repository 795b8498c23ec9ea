import inspect
import os
import re

import numpy as np
import pytest

import hancrf
from hancrf.evaluation.scoring import score
from hancrf.interop.models import exported_size
from hancrf.training import presets, trainer
from hancrf.training.presets import PRESETS

TINY = [["商品", "和", "服务"], ["和服", "很", "美"]]


def f1(segmenter, gold):
    return score(gold, segmenter.cut_corpus(gold)).f1


def same_weights(one, other):
    return np.array_equal(one.model.state_weights, other.model.state_weights)


@pytest.mark.parametrize("preset", ["classic", "standard", "accurate", "perceptron"])
def test_every_preset_learns_a_tiny_corpus(preset):
    segmenter = hancrf.train(TINY, preset=preset)
    assert [segmenter.segment("".join(words)) for words in TINY] == TINY


@pytest.mark.parametrize("preset", ["standard", "accurate"])
def test_a_corpus_may_lack_long_words(preset):
    assert hancrf.train([["茶", "香"]], preset=preset).segment("茶香") == ["茶", "香"]


@pytest.mark.parametrize("sentences", [50, None])
@pytest.mark.parametrize("preset", ["standard", "accurate"])
def test_the_presets_beat_classic(text, gold, preset, sentences):
    part = text.take(slice(sentences))
    classic = hancrf.train(part, preset="classic")
    assert f1(hancrf.train(part, preset=preset), gold) > f1(classic, gold) + 1


def test_type_checkers_are_told_every_keyword():
    parameters = inspect.signature(hancrf.train).parameters
    told = {name: hint.__forward_arg__ for name, hint in trainer._Keywords.__annotations__.items()}
    assert told == {name: each.annotation for name, each in list(parameters.items())[2:]}


def test_the_seed_alone_decides_the_model(text):
    model = hancrf.train(text, threads=2)
    assert same_weights(model, hancrf.train(text, threads=1))
    assert not same_weights(model, hancrf.train(text, seed=1))


def test_only_threads_that_are_asked_for_shard_a_corpus_and_only_a_large_one(
    text, gold, monkeypatch
):
    plain = hancrf.train(text, threads=2)
    assert same_weights(plain, hancrf.train(text, threads=8))
    monkeypatch.setattr(presets, "_CHARACTERS_PER_SHARD", 1000)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert same_weights(plain, hancrf.train(text))
    for threads in (4, 8):
        sharded = hancrf.train(text, threads=threads)
        assert not same_weights(sharded, plain)
        assert sharded.model.metadata["shards"] == threads // 2
        assert same_weights(sharded, hancrf.train(text, threads=threads))
        assert f1(sharded, gold) > f1(plain, gold) - 1


def test_columns_with_crlf_give_the_model_of_the_words(tmp_path):
    path = tmp_path / "corpus.tsv"
    path.write_bytes("绿\tB\r\n茶\tE\r\n香\tS\r\n\r\n茶\tS\r\n好\tS\r\n\r\n".encode())
    assert same_weights(hancrf.train(path), hancrf.train([["绿茶", "香"], ["茶", "好"]]))


@pytest.mark.parametrize("preset", ["standard", "accurate"])
def test_a_lexicon_reaches_the_export(text, gold, preset, tmp_path):
    hancrf.train(text, preset=preset, lexicon=gold.words()).save(tmp_path / "m.bin", "hanlp-bin")
    assert f1(hancrf.load(tmp_path / "m.bin"), gold) > f1(hancrf.train(text), gold) + 3


@pytest.mark.parametrize("preset", ["standard", "classic"])
def test_max_size_is_met_and_mostly_used(text, preset):
    model = hancrf.train(text, preset=preset, max_size=300_000).model
    assert 270_000 < exported_size(model) <= 300_000


def ctrl_c_after(passes):
    def press(step):
        if step.done >= passes:
            raise KeyboardInterrupt

    return press


def interrupted(*arguments, **options):
    with pytest.raises(hancrf.Interrupted) as caught:
        hancrf.train(*arguments, **options)
    assert caught.value.segmenter.model.metadata["interrupted"]
    return caught.value.segmenter


@pytest.fixture(scope="module")
def cut_after_two_passes(text, gold):
    """A dev text on which the second pass is the best."""
    return interrupted(text, progress=ctrl_c_after(2)).cut_corpus(gold)


def test_dev_keeps_the_best_pass(text, cut_after_two_passes):
    lines = []
    segmenter = hancrf.train(text, dev=cut_after_two_passes, report=lines.append)
    scores = [float(each) for each in re.findall(r"dev F1 ([0-9.]+)", "\n".join(lines))]
    assert len(scores) == 5
    assert scores[-1] < scores[1] == f1(segmenter, cut_after_two_passes) == 100


@pytest.mark.parametrize(
    "templates",
    [
        "U0:%x[0,0]\nU1:%x[1,0]%x[0,0]\nU2:%x[-1,0]/%x[0,0]/%x[1,0]\nU3:%x[-1,0]\nB",
        "U0:%x[0,0]\nU1:%x[-1,0]\nU2:%x[0,0]%x[3,0]%x[2,0]\nU3:%x[0,0]%x[0,0]\nB",
        "U0:%x[0,0]\nU1:%x[-1,0]\nU2:%x[0,0]\nU3:%x[1,0]\nUbias\nB",
    ],
)
def test_own_templates(text, gold, templates, tmp_path):
    (tmp_path / "template").write_text(templates)
    segmenter = hancrf.train(text, template=tmp_path / "template")
    assert [template.text for template in segmenter.model.templates] == templates.split()
    assert f1(segmenter, gold) > 70


@pytest.mark.parametrize("preset", ["standard", "accurate"])
def test_a_bias_beside_a_preset_s_templates_changes_no_cut(text, gold, preset, tmp_path):
    templates = [template.text for template in PRESETS[preset].templates]
    (tmp_path / "template").write_text("\n".join([*templates, "Ubias"]))
    own = hancrf.train(text, preset=preset, template=tmp_path / "template")
    assert list(own.cut_corpus(gold)) == list(hancrf.train(text, preset=preset).cut_corpus(gold))


@pytest.mark.parametrize("templates", ["U0:%x[0,0]\nU0:%x[1,0]\nB", "U0:%x[0,0]\nB1:%x[0,0]\nB"])
def test_templates_that_cannot_be_folded_need_another_preset(templates, tmp_path):
    (tmp_path / "template").write_text(templates)
    with pytest.raises(hancrf.HancrfError, match="--preset classic"):
        hancrf.train(TINY, template=tmp_path / "template")
    classic = hancrf.train(TINY * 5, template=tmp_path / "template", preset="classic")
    assert classic.segment("和服很美") == TINY[1]


def test_an_interruption_keeps_the_best_pass_within_the_size(text, cut_after_two_passes):
    lines, options = [], {"dev": cut_after_two_passes, "max_size": 600_000}
    kept = interrupted(text, progress=ctrl_c_after(4.5), report=lines.append, **options)
    assert lines[-2:] == ["stopped: interrupted", "kept pass 2, the best on the dev text"]
    assert exported_size(kept.model) <= 600_000
    assert same_weights(kept, hancrf.train(text, **options))


def test_an_interruption_carries_the_model_so_far(text, gold):
    assert f1(interrupted(text, progress=ctrl_c_after(1.5)), gold) > 75


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ([], {}, "empty"),
        ([["商品和服务"]], {}, "not segmented"),
        (["商品 和 服务"], {}, "list of words"),
        (TINY, {"preset": "best"}, "unknown preset"),
        (TINY, {"lexicon": []}, "no words"),
        (TINY, {"max_size": 10}, "raise --max-size"),
    ],
)
def test_refusals(corpus, options, message):
    with pytest.raises(hancrf.HancrfError, match=message):
        hancrf.train(corpus, **options)
