import re

import numpy as np
import pytest

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.evaluation.scoring import score
from hancrf.interop.models import exported_size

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


def test_the_seed_alone_decides_the_model(text):
    model = hancrf.train(text, threads=2)
    assert same_weights(model, hancrf.train(text, threads=1))
    assert not same_weights(model, hancrf.train(text, seed=1))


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


def test_dev_keeps_the_best_pass(text, gold):
    lines = []
    # Characters that stand alone: the less the model has learnt, the better it may do there.
    dev = [list("".join(words)) for words in gold.take(slice(50))]
    segmenter = hancrf.train(text, dev=dev, report=lines.append)
    scores = [float(each) for each in re.findall(r"dev F1 ([0-9.]+)", "\n".join(lines))]
    kept = f1(segmenter, Corpus.of_sentences(dev))
    assert len(scores) == 5
    assert kept == pytest.approx(max(scores), abs=0.006)
    assert scores[-1] < max(scores)


@pytest.mark.parametrize(
    "templates",
    [
        "U0:%x[0,0]\nU1:%x[1,0]%x[0,0]\nU2:%x[-1,0]/%x[0,0]/%x[1,0]\nU3:%x[-1,0]\nB",
        "U0:%x[0,0]\nU1:%x[-1,0]\nU2:%x[0,0]%x[3,0]%x[2,0]\nU3:%x[0,0]%x[0,0]\nB",
        "U0:%x[0,0]\nU0:%x[1,0]\nUbias\nB1:%x[0,0]\nB",
    ],
)
def test_own_templates(text, gold, templates, tmp_path):
    (tmp_path / "template").write_text(templates)
    segmenter = hancrf.train(text, template=tmp_path / "template")
    assert [template.text for template in segmenter.model.templates] == templates.split()
    assert f1(segmenter, gold) > 70


def test_an_interruption_carries_the_model_so_far(text, gold):
    def press_ctrl_c(step):
        if step.done >= 2:
            raise KeyboardInterrupt

    with pytest.raises(hancrf.Interrupted) as caught:
        hancrf.train(text, progress=press_ctrl_c)
    assert caught.value.segmenter.model.metadata["interrupted"]
    assert f1(caught.value.segmenter, gold) > 75


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ([], {}, "empty"),
        ([["商品和服务"]], {}, "not segmented"),
        (["商品 和 服务"], {}, "list of words"),
        (TINY, {"preset": "best"}, "unknown preset"),
        (TINY, {"preset": "classic", "lexicon": ["商品"]}, "--lexicon needs"),
        (TINY, {"lexicon": []}, "no words"),
        (TINY, {"max_size": 10}, "raise --max-size"),
    ],
)
def test_refusals(corpus, options, message):
    with pytest.raises(hancrf.HancrfError, match=message):
        hancrf.train(corpus, **options)
