import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.evaluation.benchmark import Benchmark
from hancrf.evaluation.error_list import write_errors
from hancrf.evaluation.occurrences import occurrences
from hancrf.evaluation.results import evaluate
from hancrf.evaluation.sheets import stays_text
from hancrf.evaluation.systems import System
from hancrf.training.inputs import corrections_of


@pytest.fixture
def errors(tmp_path):
    return tmp_path / "errors.tsv"


@pytest.fixture(scope="module")
def segmenter(golden):
    return hancrf.train(golden / "segmentation" / "train.txt")


def written(path, gold, output, words=None):
    gold, output = map(Corpus.of_spaced_text, (gold, output))
    write_errors(evaluate([System("", lambda _: output, 0)], Benchmark("", gold, words)), path)
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


def fixes_in(path, encoding="utf-8"):
    return [" ".join(fix) for fix in corrections_of(None, path, encoding, encoding, print).fixes]


def test_rows_by_hand(errors):
    gold = "很 好喝\n我 爱 绿茶 的 香\n\n我 爱 绿茶 的 色\n绿茶 苦\n绿 茶"
    output = "很好 喝\n我 爱 绿 茶 的 香\n我 爱 绿 茶 的 色\n绿 茶 苦\n绿茶"
    header, *rows = written(errors, gold, output, frozenset(["绿茶", "绿", "茶", "很"]))
    assert header[0] == "\ufeff# fix"
    assert rows == [
        ["爱 绿茶 的", "「绿茶」", "「绿 茶」", "split", "2", "1", "line 2; line 4"],
        ["绿茶 苦", "「绿茶」", "「绿 茶」", "split", "1", "1", "line 5"],
        ["很 好喝", "「很 好喝」", "「很好 喝」", "OOV", "1", "0", "line 1"],
        ["绿 茶", "「绿 茶」", "「绿茶」", "merged", "1", "3", "line 6"],
    ]
    assert fixes_in(errors) == [row[0] for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        *("= SUM ( 茶 )", "＝ 茶", "+ 茶", "- 茶", "@ 茶", '" 茶 "', "' 茶", "# 茶"),
        *("007 1/2", "１２月 ３１日", "一九九八年 一月", "50 %", "( 5 )", "￥ 5", "1 Jan", "1 e5"),
        *("上午 10:30", "9:30 PM"),
    ],
)
def test_what_a_spreadsheet_would_change_stays_text(errors, text):
    (_, row) = written(errors, text, text.replace(" ", ""))
    assert row[:2] == [f"。 {text}", f"「{text}」"]
    assert fixes_in(errors) == [f"。 {text}"]


def test_only_values_are_taken_for_values():
    assert all(map(stays_text, ["5 个 人", "iPhone 15", "， 茶", "1998.txt:12"]))
    assert not any(map(stays_text, ["TRUE", "10:12"]))


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("has_header", [True, False])
def test_a_list_that_a_spreadsheet_saved_again(errors, delimiter, quoting, has_header):
    gold = '说 " 绿茶 "\n茶 , 好 ; 香\n= 茶\n很 好喝'
    header, *rows = written(errors, gold, gold.replace(" ", ""))
    rows.append(["自己 加 的", *[""] * 6])
    above = [["要改的"], [], ["# fix", *header[1:]]] if has_header else []
    with errors.open("w", encoding="utf-16", newline="") as stream:
        csv.writer(stream, delimiter=delimiter, quoting=quoting).writerows(
            [*above, [""] * 7, *rows, ["合计", "", "", "", "4", "0", ""]]
        )
    assert fixes_in(errors, "utf-16") == [row[0] for row in rows]


def test_columns_may_move_but_the_fixes_must_stay(errors):
    header, row = written(errors, "很 好喝", "很好 喝")
    errors.write_text("\t".join([*header[1:], "# fix\n" + row[1], *row[2:], row[0]]), "utf-8")
    assert fixes_in(errors) == ["很 好喝"]
    errors.write_text("\t".join(row[1:]), "utf-8")
    with pytest.raises(hancrf.HancrfError, match="line 1: no fix"):
        fixes_in(errors)


def test_an_error_too_long_to_fix_is_a_comment(errors):
    assert len(written(errors, "茶" * 1001 + "\n绿茶", "茶 " * 1001 + "\n绿 茶")) == 3
    assert fixes_in(errors) == ["绿茶"]


def test_a_pruned_list_mends_its_errors_in_their_sentences(golden, segmenter, errors):
    gold = read_corpus(golden / "segmentation" / "gold.txt")

    def rows_of(model):
        return written(errors, gold.spaced_text(), model.cut_corpus(gold).spaced_text())

    kept = rows_of(segmenter)[1::10]
    errors.write_text("\r\n".join(map("\t".join, kept)), "gb18030")
    mended = hancrf.train(init=segmenter, fix=errors, encoding="gb18030")
    left = {row[0] for row in rows_of(mended)} & {row[0] for row in kept}
    assert len(kept) > 50
    assert len(left) < 0.05 * len(kept)


def test_of_rows_that_contradict_each_other_the_later_wins(segmenter, errors):
    written(errors, "乒乓 球拍卖\n乒乓球 拍卖", "乒 乓 球 拍 卖\n" * 2)
    said = []
    mended = hancrf.train(init=segmenter, fix=errors, report=said.append)
    assert mended.segment("乒乓球拍卖", exact=True) == ["乒乓球", "拍卖"]
    assert "  '乒乓/球拍卖' is cut as '乒乓球/拍卖'" in said


WORDS = st.lists(st.sampled_from(["茶", "绿", "绿茶"]), min_size=1, max_size=5).map(tuple)


@given(st.lists(WORDS, min_size=1, max_size=5), st.lists(WORDS, max_size=5))
def test_occurrences_are_those_of_a_plain_search(sentences, cuts):
    expected, start = {cut: [] for cut in cuts}, 0
    for words in sentences:
        for at, word in enumerate(words):
            for cut, places in expected.items():
                places += [start] * (words[at : at + len(cut)] == cut)
            start += len(word)
    found = occurrences(Corpus.of_sentences(sentences), cuts)
    assert {cut: places.tolist() for cut, places in found.items()} == expected


def test_places_are_the_files_and_lines_of_a_folder(errors, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=gold").mkdir()
    (tmp_path / "=gold" / "a.txt").write_text("\n喝 绿茶", "utf-8")
    rows = [f"{at}\t{word}\t_\t_\t_\t_\t0\t_\t_\t_\n" for at, word in [(1, "喝"), (2, "绿茶")]]
    (tmp_path / "=gold" / "b.conllu").write_text("".join(["# text = 喝绿茶\n", *rows]), "utf-8")
    system = System("", lambda _: Corpus.of_spaced_text("喝 绿 茶\n" * 2), 0)
    write_errors(evaluate([system], Benchmark.of_files("=gold")), errors)
    assert errors.read_text("utf-8").endswith("\t./=gold/a.txt:2; =gold/b.conllu:3\n")
