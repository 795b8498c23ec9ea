"""How entries cut with a model trained on news."""

import tracemalloc
from dataclasses import replace

import pytest

import hancrf
from hancrf.evaluation.scoring import score
from hancrf.training.recipe import scaled


@pytest.fixture(scope="module")
def trained(pku98):
    return hancrf.train(pku98[0].take(slice(5000)))


@pytest.fixture(scope="module", params=[1, 10], ids=["calibrated", "scaled"])
def model(request, trained):
    """A perceptron's weights are some ten times as large."""
    return hancrf.Segmenter(scaled(trained.model, request.param))


@pytest.mark.parametrize(
    ("entries", "cut"),
    [
        (["大学", "和服"], "广大/学生/喜欢/商品/和/服务"),
        (["的", "米"], "他/的/目的/是/买/玉米"),
        (["茶叶"], "新/茶叶/片"),
        (["性价比"], "这/手机/性价比/很/高"),
        (["QX-7型", "青·岚"], "他/买/了/QX-7型/和/青·岚/的/产品"),
        (["b超"], "做/B超"),
        (["b超", "绿茶饮料"], "做/Ｂ超/和/綠茶飲料"),
    ],
)
def test_an_entry_is_a_word_where_its_context_allows(entries, cut, model):
    assert "/".join(model.with_dictionary(entries).segment(cut.replace("/", ""))) == cut


def test_forcing_takes_no_notice_of_the_context(trained):
    assert "和服" in trained.with_dictionary(["和服"], force=True).segment("商品和服务")


@pytest.mark.parametrize("force", [False, True])
def test_a_frequency_of_zero_forbids_a_word(force, joiner, tmp_path):
    (tmp_path / "d").write_text("天气不错 0\n绿茶 5\n", "utf-8")
    segmenter = joiner.with_dictionary(tmp_path / "d", force=force)
    segmenter = segmenter.with_dictionary(["天气不错"], force=force)
    assert joiner.segment("天气不错") == ["天气不错"]
    assert len(segmenter.segment("天气不错")) == 2
    assert ["天气不错"] not in [words for words, _ in segmenter.nbest("天气不错", 10)]
    assert segmenter.segment("天气不错啊") == ["天气不错啊"]


def test_a_vocabulary_does_no_harm_and_new_words_are_kept_whole(model, pku98):
    gold, known = pku98[1], set(pku98[0].take(slice(5000)).words())
    plain, general, special = (
        score(gold, model.with_dictionary(words).cut_corpus(gold, exact=False), known)
        for words in ([], known, set(gold.words()) - known)
    )
    assert general.f1 > plain.f1 - 0.1
    assert plain.oov_recall < 85 < 95 < special.oov_recall


def test_a_phrase_in_a_huge_list_is_still_one_word(trained):
    filler = [chr(0x4E00 + n // 250) + chr(0x6000 + n % 250) for n in range(50_000)]
    assert "Green Tea" in trained.with_dictionary([*filler, "Green Tea"]).segment("喝Green Tea吧")


def test_without_a_character_table_entries_match_as_written(trained):
    literal = hancrf.Segmenter(replace(trained.model, char_table=None))
    assert "QX茶" not in literal.with_dictionary(["qx茶"], force=True).segment("买QX茶")


@pytest.mark.parametrize("force", [False, True])
def test_memory_does_not_grow_with_the_number_of_matches(force, joiner):
    segmenter = joiner.with_dictionary(["哈" * length for length in range(1, 1001)], force=force)
    segmenter.segment_batch(["哈"])
    tracemalloc.start()  # which sees Numba's arrays too
    words = segmenter.segment("哈" * 100_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "".join(words) == "哈" * 100_000
    assert peak < 100_000 * 500
