import math
import random

import pytest

from hancrf.corpora.corpus import Corpus
from hancrf.crf.support.errors import HancrfError
from hancrf.evaluation.scoring import score, score_files

LINES = [f"第 {number} 杯 绿茶" for number in range(200)]


def score_texts(gold, output, words=None):
    return score(Corpus.of_spaced_text(gold), Corpus.of_spaced_text(output), words)


def recorded(path):
    return dict(line.split(" ", 1) for line in path.read_text("utf-8").splitlines())


def test_hanlp_s_scores_of_three_cuts(golden):
    folder = golden / "segmentation"
    expected = recorded(folder / "scores.txt")
    assert len(expected) == 3
    for name, line in expected.items():
        assert str(score_files(folder / "gold.txt", folder / name, folder / "words.txt")) == line


@pytest.mark.parametrize(("name", "lines_with_other_text"), [("pku", 0), ("msr", 16)])
def test_hanlp_s_scores_of_the_bakeoff_baselines(golden, standin, name, lines_with_other_text):
    scored = score_files(
        standin / "gold" / f"{name}_test_gold.utf8",
        golden / "scoring" / f"{name}_maxmatch.txt",
        standin / "gold" / f"{name}_training_words.utf8",
    )
    assert str(scored) == recorded(golden / "scoring" / "scores.txt")[f"{name}_maxmatch.txt"]
    assert len(scored.other_text) == lines_with_other_text


@pytest.mark.parametrize(
    ("gold", "output", "words", "line"),
    [
        ("绿茶 很 好喝", "绿茶 很好 喝", None, "P:33.33 R:33.33 F1:33.33 OOV-R:33.33 IV-R:NaN"),
        ("绿茶 很 香", "绿茶 很香", ["绿茶"], "P:50.00 R:33.33 F1:40.00 OOV-R:0.00 IV-R:100.00"),
        ("茶 茶茶", "茶茶 茶", [], "P:0.00 R:0.00 F1:NaN OOV-R:0.00 IV-R:NaN"),
        # 1 in 32 is 3.125, which Java rounds up and Python's format would round down.
        ("茶 " * 32, "茶 " + "茶" * 31, None, "P:50.00 R:3.13 F1:5.88 OOV-R:3.13 IV-R:NaN"),
    ],
    ids=range(4),
)
def test_the_line(gold, output, words, line):
    assert str(score_texts(gold, output, words)) == line


def test_no_right_word_is_an_f1_of_zero_for_comparisons():
    scored = score_texts("茶 茶茶", "茶茶 茶")
    assert scored.f1 == 0
    assert math.isnan(scored.iv_recall)


def test_wide_spaces_margins_and_blank_lines_are_not_words():
    scored = score_texts("\n 绿茶\u3000很\u3000香\n\n红茶 甜\n", "绿茶 很 香\n红茶  甜 \n\n")
    assert (scored.gold_words, scored.output_words, scored.right_words) == (5, 5, 5)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (LINES[:150], "the output ends before the gold, line 151"),
        ([], "the output ends before the gold, line 1"),
        ([*LINES, "", "多 了"], "the gold ends before the output, line 202"),
        (LINES[:9] + LINES[10:], "the output, line 10: other text than the gold, line 10"),
        ([*LINES[:5], "甲", "乙", "丙", *LINES[8:]], "line 6: .*3 of 200 sentences differ"),
    ],
)
def test_an_output_of_other_text_is_refused_at_its_first_such_line(output, message):
    with pytest.raises(HancrfError, match=message):
        score_texts("\n".join(LINES), "\n".join(output))


@pytest.mark.parametrize("seed", range(20))
def test_words_match_by_text_and_offset_even_where_a_few_lines_differ(seed):
    generator = random.Random(seed)

    def cut(text):
        return "".join(each + generator.choice(["", " "]) for each in text).split()

    def placed(words):
        return {(len("".join(words[:at])), word) for at, word in enumerate(words)}

    texts = ["".join(generator.choices("绿茶", k=generator.randint(1, 8))) for _ in range(200)]
    gold, output = list(map(cut, texts)), list(map(cut, texts))
    output[7], output[199] = [*gold[7], "香"], cut("香" + texts[199][1:-1])
    scored = score(Corpus.of_sentences(gold), Corpus.of_sentences(output))
    assert scored.sentence_counts.tolist() == [
        [len(expected), len(found), len(placed(expected) & placed(found))]
        for expected, found in zip(gold, output, strict=True)
    ]
    assert scored.other_text == ("line 8", "line 200")
