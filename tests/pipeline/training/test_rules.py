"""The rules for messy text are in the weights, so they hold in the exact cut, which Java serves."""

from dataclasses import replace

import numpy as np
import pytest

import hancrf
from hancrf.crf.template import parse_templates
from hancrf.interop.models import exported_size
from hancrf.training.recipe import scaled
from hancrf.training.rules import LEAST_MAX_SIZE, has_rules, with_rules, without_rules

# The bars are cuts that must be there, and what is between two bars with no Chinese is one word.
CUTS = [
    "交通很方便|.",
    "还行吧|~|好",
    "#|今日新茶|#| |真不错",
    "茶|｜|咖啡|★|红茶|\u200b|绿茶",
    "先烧水|;| |再泡茶|\u3000|慢慢喝",
    "货架7| |2.5米",
    "1|.|房间小|；|2|.|早餐贵",
    "先拍|x-ray|再缴费",
    "检查|user_id|字段",
    "学过|C#|和|.|NET",
    "hello| |world|.|This| |is",
    "于|2031-04-18|更换",
    "电话|010-87654321",
    "会议|09:30|开始",
    "维生素|B12",
    "停在|B2|层",
    "型号|AK47|和|H5N1|和|F4-F12|和|ＵＳＢ|灯",
    "don't| |Привет| |мир| |café| |cafe\u0301s",
    "茶|🍵|和|👩\u200d👩\u200d👧|和|🤷\u200d♀\ufe0f|和|❤\ufe0f|茶",
]
MESSY = "".join(CUTS).replace("|", "") + "穿T恤衫60km/h涨三.六"


@pytest.fixture(scope="module", params=["standard", "accurate"])
def trained(text, request):
    return hancrf.train(text, preset=request.param)


def scores_of(model):
    lattice = hancrf.Segmenter(model).lattice(MESSY, exact=True)
    return np.append(lattice.scores, lattice.transitions)


@pytest.mark.parametrize("cut", CUTS, ids=ascii)
def test_the_exact_cut_of_messy_text(trained, cut):
    pieces = cut.split("|")
    words = trained.segment("".join(pieces), exact=True)
    assert trained.segment("".join(pieces)) == " ".join(words).split()
    for piece in pieces:
        count = next(n for n in range(len(words) + 1) if len("".join(words[:n])) >= len(piece))
        assert "".join(words[:count]) == piece
        assert count == 1 or any("一" <= character <= "龥" for character in piece)
        words = words[count:]


def test_a_corpus_keeps_its_own_joins_and_units(text):
    own = [["穿", "T恤", "唱", "卡拉OK"], ["车速", "60", "km/h", "左右"], ["涨", "三.六", "倍"]]
    segmenter = hancrf.train([*text, *own * 20])
    for exact in (False, True):
        assert [segmenter.segment("".join(words), exact) for words in own] == own
        assert segmenter.segment("排第三.好", exact)[-2:] == [".", "好"]
    np.testing.assert_allclose(
        scores_of(with_rules(segmenter.model)), scores_of(segmenter.model), atol=1e-3
    )


@pytest.mark.parametrize("name", ["hanlp-crf.bin", "hanlp-perceptron.bin", "crfpp.model"])
def test_rules_come_off_as_they_went_on(golden, name):
    model = hancrf.load(golden / "segmentation" / name).model
    ruled = with_rules(model)
    assert has_rules(ruled) and not has_rules(model) and not has_rules(without_rules(ruled))
    assert not np.allclose(scores_of(ruled), scores_of(model), atol=10)
    np.testing.assert_allclose(scores_of(without_rules(ruled)), scores_of(model), atol=1e-3)
    np.testing.assert_allclose(scores_of(with_rules(ruled)), scores_of(ruled), atol=1e-3)
    np.testing.assert_allclose(
        scores_of(without_rules(scaled(ruled, 2))), scores_of(scaled(model, 2)), atol=1e-3
    )


@pytest.mark.parametrize("preset", ["standard", "classic"])
def test_an_export_that_is_continued_has_them_once(trained, preset, tmp_path):
    trained.save(tmp_path / "m.bin", "hanlp-bin")
    again = hancrf.train([["绿茶", "很", "香"]], init=tmp_path / "m.bin", preset=preset)
    before, after = (each.lattice("茶|茶", exact=True).scores[1] for each in (trained, again))
    np.testing.assert_allclose(after, before, atol=5)


@pytest.mark.parametrize("preset", ["standard", "classic"])
def test_a_continued_model_can_learn_a_join_against_them(trained, preset):
    again = hancrf.train([["去", "做", "B超", "吧"]] * 20, init=trained, preset=preset)
    for exact in (False, True):
        assert "B" in trained.segment("去做B超吧", exact)
        assert "B超" in again.segment("去做B超吧", exact)


def test_they_outweigh_a_perceptron_that_is_continued(golden):
    base = golden / "segmentation" / "hanlp-perceptron.bin"
    segmenter = hancrf.train([["绿茶", "很", "香"]], init=base)
    words = segmenter.segment("很好。现在check in\u3000该走了。我来", exact=True)
    assert {"check", " ", "in", "\u3000"} <= set(words) and words.count("。") == 2


def test_which_models_get_them(text, golden):
    foreign, lines = golden / "segmentation" / "hanlp-crf.bin", []
    assert has_rules(hancrf.train(text, init=foreign).model)
    assert not has_rules(hancrf.train(text, preset="perceptron").model)
    assert not has_rules(hancrf.train(text.take(slice(20)), preset="classic").model)
    small = hancrf.train(text, max_size=LEAST_MAX_SIZE - 1, report=lines.append).model
    assert not has_rules(small) and any("left out" in line for line in lines)
    large = hancrf.train(text, max_size=LEAST_MAX_SIZE).model
    assert has_rules(large) and exported_size(large) <= LEAST_MAX_SIZE


def test_templates_with_no_pairs_get_the_rules_for_single_characters(trained):
    templates = parse_templates(["U0:%x[-1,0]", "U1:%x[0,0]", "B"])
    model = replace(without_rules(trained.model), templates=templates)
    words = hancrf.Segmenter(with_rules(model)).segment("绿茶｜红茶 中国★人民", exact=True)
    assert {"｜", " ", "★"} <= set(words)
    assert not has_rules(with_rules(replace(model, templates=templates[::2])))


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    "entry", ["QX-7型", "青·岚", "b超", "Yahoo!", "Green Tea", "3+2", "ASP.NET"]
)
def test_an_entry_crosses_them(trained, entry, exact):
    assert entry in trained.with_dictionary([entry]).segment(f"我们喜欢{entry}的样子", exact)
