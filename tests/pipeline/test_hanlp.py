"""HanLP's names, against the files that HanLP wrote."""

import math
import zipfile
from pathlib import Path

import pytest

from hancrf import HancrfError
from hancrf.downloads.store import store
from hancrf.hanlp import (
    HANLP_JAR_PATH,
    CRFLexicalAnalyzer,
    CRFSegmenter,
    CustomDictionary,
    CWSEvaluator,
    ensure_data,
    get_test_data_path,
)
from hancrf.interop.recognition import detect_format


@pytest.fixture
def folder(golden):
    return golden / "segmentation"


@pytest.fixture
def scores(folder):
    return dict(line.split(" ", 1) for line in (folder / "scores.txt").read_text().splitlines())


def test_the_textbooks_program(folder, scores, tmp_path):
    model_path, output = str(tmp_path / "crf-cws-model"), tmp_path / "output.txt"
    segmenter = CRFSegmenter(None)
    segmenter.train(folder / "train.txt", model_path)
    segment = CRFLexicalAnalyzer(segmenter)
    files = folder / "input.txt", output, folder / "gold.txt", folder / "words.txt"
    result = CWSEvaluator.evaluate(segment, *files)
    assert abs(result.F1 - float(scores["crfpp-in-hanlp.out"].split()[2][3:])) < 0.2
    assert detect_format(model_path) == "hanlp-bin"
    assert detect_format(f"{model_path}.txt") == "hanlp"
    first = output.read_text("utf-8").split("\n")[0].split("  ")
    assert CRFSegmenter(f"{model_path}.txt").segment("".join(first)) == first


def test_the_textbooks_way_through_crf_learn(folder, run, tmp_path, monkeypatch):
    monkeypatch.setenv("HANCRF_DATA", str(tmp_path))
    columns, template, model = (get_test_data_path() + name for name in ("/c.tsv", "/t", "/m"))
    blank = CRFSegmenter()
    blank.convertCorpus(str(folder / "train.txt"), columns)
    blank.dumpTemplate(template)
    assert HANLP_JAR_PATH.endswith(".jar")
    run("crf_learn", "-f", 3, "-c", 4.0, "-m", 30, template, columns, model, "-t")
    assert CRFSegmenter(model + ".txt").segment("这样的处理") == ["这样", "的", "处理"]


def test_with_no_argument_the_model_is_hanlps_own(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("HANCRF_DATA", str(tmp_path))
    analyzer = CRFLexicalAnalyzer().enableOffset(True)
    with pytest.raises(HancrfError, match="hancrf data reference"):
        analyzer.seg("这样的处理")
    files = {"hanlp-crf.bin": (folder / "hanlp-crf.bin").read_bytes()}
    store(tmp_path / "reference", files, {"source": "golden"})
    assert [term.offset for term in analyzer.seg("这样的处理")] == [0, 2, 3]
    with pytest.raises(HancrfError, match="not None"):
        analyzer.segment(None)


def test_index_mode_gives_the_words_inside_words(folder, monkeypatch):
    monkeypatch.setattr(CustomDictionary, "_words", set())
    for word in ("这样的处理", "样的处"):
        CustomDictionary.add(word)
    analyzer = CRFLexicalAnalyzer(folder / "hanlp-crf.bin")

    def terms(mode):
        return [
            (term.word, term.offset) for term in analyzer.enableIndexMode(mode).seg("，这样的处理")
        ]

    assert terms(False) == [("，", 0), ("这样的处理", 1)]
    assert terms(True) == [*terms(False), ("这样", 1), ("样的处", 2), ("处理", 4)]
    assert terms(3) == [*terms(False), ("样的处", 2)]
    with pytest.raises(HancrfError, match="1 or more"):
        terms(0)


def test_the_long_forms_of_train(folder, tmp_path):
    settings = 5, 2, 1e-4, 1.0, 1, 20, "CRF_L2"
    CRFSegmenter(None).train(folder / "train.txt", tmp_path / "a", *settings)
    CRFSegmenter(None).train(folder / "template", folder / "train.tsv", tmp_path / "b", *settings)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_corpus_and_template_are_hanlps_files(folder, tmp_path):
    CRFSegmenter(None).convertCorpus(folder / "train.txt", tmp_path / "train.tsv")
    CRFSegmenter(None).dumpTemplate(tmp_path / "template")
    for name in ("train.tsv", "template"):
        assert (tmp_path / name).read_bytes() == (folder / name).read_bytes()


def test_every_form_of_evaluate(folder, scores, tmp_path):
    gold, cut, words = (folder / name for name in ("gold.txt", "hanlp-crf.out", "words.txt"))
    analyzer, expected = CRFLexicalAnalyzer(folder / "hanlp-crf.bin"), scores["hanlp-crf.out"]
    assert str(CWSEvaluator.evaluate(gold, cut, words)) == expected
    assert str(CWSEvaluator.evaluate(analyzer, tmp_path / "out", gold, words)) == expected
    assert str(CWSEvaluator.evaluate(analyzer, "unused", tmp_path / "out", gold, words)) == expected
    assert (tmp_path / "out").read_text("utf-8").split() == cut.read_text("utf-8").split()
    bare = CWSEvaluator.evaluate(gold, cut)
    assert bare.OOV_R == bare.R and math.isnan(bare.IV_R)


def test_evaluating_line_by_line():
    evaluator = CWSEvaluator({"绿茶"})
    evaluator.compare("绿茶 很 好喝", "绿茶 很好 喝")
    assert str(evaluator.getResult()) == "P:33.33 R:33.33 F1:33.33 OOV-R:0.00 IV-R:100.00"
    assert pytest.approx(1 / 3) == evaluator.getResult(False).F1


def test_the_output_never_replaces_the_gold(folder, tmp_path):
    gold = tmp_path / "gold"
    gold.write_text("绿茶 很 香\n", "utf-8")
    with pytest.raises(HancrfError, match="also an input"):
        CWSEvaluator.evaluate(CRFLexicalAnalyzer(folder / "hanlp-crf.bin"), gold, gold, None)


def test_an_untrained_segmenter_says_so():
    with pytest.raises(HancrfError, match="call train"):
        CRFSegmenter(None).segment("绿茶")


def test_seg_merges_and_only_forcing_moves_a_boundary(folder, request):
    analyzer, text = CRFLexicalAnalyzer(folder / "hanlp-crf.bin"), "然而，这样的处理"
    assert analyzer.seg("") == analyzer.segment("") == []
    for word in ("这样的", "而，"):
        request.addfinalizer(lambda word=word: CustomDictionary.remove(word))
        assert CustomDictionary.add(word) and not CustomDictionary.add(word)
    terms = [(term.word, term.offset) for term in analyzer.seg(text)]
    assert terms == [("然而", 0), ("，", 2), ("这样的", 3), ("处理", 6)]
    assert analyzer.segment(text) == ["然", "而，", "这样的", "处理"]
    assert str(analyzer.enableCustomDictionaryForcing(True).seg(text)) == "[然, 而，, 这样的, 处理]"
    assert str(analyzer.enableCustomDictionary(False).seg(text)) == "[然而, ，, 这样, 的, 处理]"


def test_ensure_data_unpacks_once_and_only_inside_its_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HANCRF_DATA", str(tmp_path / "data"))
    archive = tmp_path / "corpus.zip"
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("corpus-main/training/a.txt", "绿茶")
        members.writestr("../corpus-main/b.txt", "红茶")
    found = Path(ensure_data("corpus", archive))
    assert sorted(tmp_path.rglob("*.txt")) == [found / "b.txt", found / "training" / "a.txt"]
    archive.write_bytes(b"PK")
    assert ensure_data("corpus", archive) == str(found)
    with pytest.raises(HancrfError, match=r"corpus\.zip .*zip file"):
        ensure_data("other", archive)
    assert list(found.parent.iterdir()) == [found]
