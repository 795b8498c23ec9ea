"""Text that breaks other segmenters."""

import math

import numpy as np
import pytest

import hancrf
from hancrf import HancrfError
from hancrf.corpora.corpus import Corpus
from hancrf.segmenting import cutter


@pytest.mark.parametrize("text", ["", " ", " \t\u3000\r\n\xa0"])
def test_blank_text_has_no_words(text, joiner):
    assert joiner.segment(text) == joiner.spans(text) == joiner.confidences(text) == []
    assert joiner.segment_batch([text, "茶", text]) == [[], ["茶"], []]
    assert joiner.nbest(text, 3) == [([], 1.0)]
    with pytest.raises(HancrfError, match="no characters"):
        joiner.lattice(text)


def test_no_texts(joiner):
    assert joiner.segment_batch([]) == joiner.segment("", exact=True) == []


def test_whitespace_separates_words(joiner):
    assert joiner.segment("先烧水; 再泡茶\u3000慢慢喝") == ["先烧水", ";", "再泡茶", "慢慢喝"]
    assert joiner.segment("货架7 2.5米") == ["货架7", "2.5米"]
    assert joiner.spans(" 货架7  2.5米 ") == [(1, 4), (6, 10)]


@pytest.mark.parametrize(
    "cut",
    [
        "茶|🍵|和|𠮷",
        "👩\u200d👩\u200d👧|👍🏽|1\ufe0f\u20e3|茶",
        "🇨🇳|🇸🇬|🇯",
        "喝|cafe\u0301s|葛\U000e0100",
        "\u1112\u1161\u11ab|글|क्षि",
        "我|用|Quillo|记|账",
        "管|径|3.25|cm|，|涨|了|4.5|%",
        "他|買|了|ＵＳＢ|燈|３．５",
        "共|1,234,567.89|元|1|,|23|和|2024|,|100|及|5|.",
        "见|https://example.com/a_(b)?q=1&r=%20#top|。",
        "见|(|http://example.com/a|)|和|www.example.COM|,|或|example.org/x|.",
        "写|给|li.lei+tea@mail.example.cn|。|@|你",
        "a.bc|_|d.ef",
        "于|2031-04-18|更|换|2031/4/18|或|２０３１－０４",
        "电|话|010-87654321",
        "会|议|09:30|开|始|9：30|：|好",
        "维|生|素|B12|和|B2|层|AK47|和|H5N1|和|CQ45-307TX|和|CO₂",
        "don't|和|it’s|和|'|x-ray|'|和|-|5",
        "Привет|和|мир|和|αβγ",
        "very|和|good|.|but|和|fine|.|it|见|example.com|或|tea.shop/a|或|Node.js",
        "\0|\ud83c|茶|\U0010ffff",
    ],
    ids=ascii,
)
def test_what_even_a_model_that_cuts_everything_keeps_whole(cut, splitter):
    assert splitter.segment(cut.replace("|", "")) == cut.split("|")


@pytest.mark.parametrize(
    "cut",
    [
        "交通很方便|.",
        "还行吧|~|好|～|好|，|好|\u200b|好|①|好",
        "#|今日新茶|#| 真不错",
        "茶|｜|咖啡|😀|😀|好|❤\ufe0f|好",
        "先拍|x-ray|再缴费",
        "检查|user_id|字段",
        "学过|C#|和|.|NET",
        "hello| world|.|This| is",
        "very| good|.|but| noisy",
        "停在|B2|层|e\u0301|层|Привет| мир",
        "·|乔治·布什和二○○三年的4.5%|与|U.S.|和|AT&T",
    ],
    ids=ascii,
)
def test_what_even_a_model_that_joins_everything_parts(cut, joiner):
    assert joiner.segment(cut.replace("|", "")) == cut.replace(" ", "").split("|")


def test_a_pair_that_the_model_has_learnt_may_stay_joined(segmenter_of):
    joins, cuts = [0, 2, 2, 0], [0.1, 0, 0, 0.1]
    weights = {"U": [0, 0, 5, -5], "U:T恤": joins, "U:T型": cuts, "U:d.": joins, "U:元/": joins}
    segmenter = segmenter_of("U U:%x[-1,0]%x[0,0]", weights)
    assert segmenter.segment("穿T恤和T型") == ["穿", "T恤和", "T", "型"]
    assert segmenter.segment("每元/斤和/两") == ["每元/", "斤和", "/", "两"]
    assert segmenter.segment("乔治·布什") == ["乔治·布什"]
    assert segmenter.segment("world.This") == ["world", ".", "This"]


@pytest.mark.parametrize("text", ["绿 茶叶", "  绿茶   叶 ", " 茶", "茶 7 绿叶"])
def test_whitespace_has_no_position_but_its_scores_count(text, random_model):
    lattice, cuts = random_model.segmenter.lattice(text), random_model.cuts(text)
    assert len(lattice.scores) == len(text.replace(" ", ""))
    assert math.exp(lattice.viterbi()[1] - lattice.log_partition) == pytest.approx(cuts[0][1])


def test_an_address_is_a_word_by_itself(joiner):
    assert joiner.segment("请见http://example.com/a谢谢") == [
        "请见",
        "http://example.com/a",
        "谢谢",
    ]


def test_a_run_of_a_million_names_is_scanned_once(splitter):
    assert splitter.segment("a.bc_" * 1_000_000) == ["a.bc", "_"] * 1_000_000


def test_the_model_still_chooses_the_neighbours(segmenter_of):
    weights = {"U:第": [1, 0, 0, 0], "U:2": [0, 3, 2, 0], "U:7": [0, 0, 0, 3]}
    segmenter = segmenter_of("U:%x[0,0]", weights | {"U:大": [0, 0, 0, 9]})
    assert segmenter.segment("大第27", exact=True) == ["大", "第2", "7"]
    assert segmenter.segment("大第27") == ["大", "第27"]


@pytest.mark.parametrize("text", ["他買了ＵＳＢ燈", "货架7 2.5米", "茶🍵和𠮷"])
def test_words_are_the_text_as_given_not_as_normalised(text, news):
    assert "".join(news.segment(text)) == text.replace(" ", "")
    assert "".join(news.segment(text, exact=True)) == text
    assert [text[start:end] for start, end in news.spans(text)] == news.segment(text)


@pytest.mark.parametrize("exact", [False, True])
def test_digits_of_either_width_get_the_same_boundaries(exact):
    segmenter = hancrf.train([["到", "２０３１年", "年底"], ["年", "年", "到", "底"]] * 20)
    assert segmenter.segment("到２０３１年年底", exact) == ["到", "２０３１年", "年底"]
    assert segmenter.segment("到2031年年底", exact) == ["到", "2031年", "年底"]


def test_exact_mode_has_no_safeguards_but_keeps_code_points(splitter, joiner):
    assert splitter.segment("ab 🍵3.5", exact=True) == list("ab 🍵3.5")
    assert joiner.segment("绿茶 很香", exact=True) == ["绿茶 很香"]


def test_a_million_words_on_one_line(segmenter_of):
    segmenter = segmenter_of("U:%x[0,0]", {"U:绿": [6, 0, 0, 0], "U:茶": [0, 6, 0, 0]})
    text = "绿茶" * 1_000_000
    words, probabilities = zip(*segmenter.confidences(text), strict=True)
    assert list(words) == segmenter.segment(text) == ["绿茶"] * 1_000_000
    assert all(0.9 < probability <= 1 for probability in probabilities)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("length", [4095, 4096, 4097])
def test_either_side_of_the_short_path(length, exact, splitter):
    assert splitter.segment("🍵" * length, exact) == ["🍵"] * length


@pytest.mark.parametrize("exact", [False, True])
def test_decoding_is_not_greedy(exact, segmenter_of):
    transitions = np.zeros((4, 4))
    transitions[3, 3] = 5
    segmenter = segmenter_of("U:%x[0,0] B", {"U:绿": [1, 0, 0, 0.9], "B": transitions})
    assert segmenter.segment("绿茶", exact) == ["绿", "茶"]


def test_ten_best_cuts_of_three_characters_are_its_four(news):
    cuts, probabilities = zip(*news.nbest("绿茶香", 10), strict=True)
    assert sorted(map("/".join, cuts)) == ["绿/茶/香", "绿/茶香", "绿茶/香", "绿茶香"]
    assert cuts[0] == news.segment("绿茶香")
    assert list(probabilities) == sorted(probabilities, reverse=True)
    assert math.fsum(probabilities) == pytest.approx(1)


@pytest.mark.parametrize("n", [0, -1, 100_001])
def test_a_number_of_cuts_out_of_range(n, tea):
    with pytest.raises(HancrfError, match="1 to 100,000"):
        tea.nbest("茶" * 20, n)


def test_weights_too_far_apart_give_an_error_not_nan(segmenter_of):
    segmenter = segmenter_of("U", {"U": [2000, 0, 0, 0]})
    assert segmenter.segment("绿茶绿茶") == ["绿茶", "绿茶"]
    with pytest.raises(HancrfError, match="700"):
        segmenter.confidences("绿茶绿茶")


@pytest.mark.parametrize("method", ["segment", "spans", "confidences", "lattice"])
def test_a_text_over_the_limit_is_refused(method, tea, monkeypatch):
    monkeypatch.setattr(cutter, "MAX_TEXT_LENGTH", 5000)
    assert len(tea.segment("香" * 5000)) == 5000
    with pytest.raises(HancrfError, match="limit of 5,000 characters"):
        getattr(tea, method)("香" * 5001)


def test_cutting_a_corpus(tea, monkeypatch):
    corpus = Corpus.of_sentences([["新", "茶叶", "片"], ["很香"]])
    assert tea.cut_corpus(corpus).words() == ["新茶", "叶片", "很", "香"]
    monkeypatch.setattr(cutter, "MAX_TOTAL_LENGTH", 5)
    with pytest.raises(HancrfError, match="corpus is over the limit"):
        tea.cut_corpus(corpus)


@pytest.mark.parametrize("wrong", [None, 7, "茶".encode(), ["茶"]])
def test_what_is_not_text_is_a_type_error(wrong, tea):
    for call in (tea.segment, tea.spans, tea.confidences, lambda text: tea.nbest(text, 1)):
        with pytest.raises(TypeError):
            call(wrong)


def test_one_text_is_not_taken_for_a_batch(tea):
    with pytest.raises(TypeError, match="use segment"):
        tea.segment_batch("新茶")


def test_numpys_strings_are_text(tea):
    texts = np.array(["新茶叶片", "香"])
    assert tea.segment_batch(texts) == list(map(tea.segment, texts)) == [["新茶", "叶片"], ["香"]]


@pytest.mark.parametrize(
    ("model", "cut"),
    [
        ("hanlp-crf.bin", "hanlp-crf.out"),
        ("hanlp-perceptron.bin", "hanlp-perceptron.out"),
        ("crfpp.model", "crfpp-in-hanlp.out"),
    ],
)
def test_line_by_line_exact_mode_gives_the_golden_cut(model, cut, golden):
    folder = golden / "segmentation"
    segmenter = hancrf.load(folder / model)
    lines = (folder / "input.txt").read_text("utf-8").splitlines()
    expected = [line.split() for line in (folder / cut).read_text("utf-8").splitlines()]
    assert [segmenter.segment(line, exact=True) for line in lines] == expected
    assert all(0 <= p <= 1 for line in lines for _, p in segmenter.confidences(line, exact=True))
