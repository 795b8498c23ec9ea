"""The model that comes with hancrf, and its name."""

import os

import pytest

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.evaluation.scoring import score
from hancrf.interop import ready
from hancrf.interop.java.bridge import run_hanlp
from hancrf.interop.recognition import locate

TEXT, CUT = "我用支付宝扫二维码", "我 用 支付宝 扫 二维码"


@pytest.fixture(scope="module")
def segmenter():
    return hancrf.load()


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("word", "texts"),
    [
        ("二维码", ["请扫描二维码关注", "这个二维码已经过期了", "掃描二維碼即可入場"]),
        ("支付宝", ["可以用支付宝吗", "支付宝账户被冻结了", "用支付寶付款"]),
        ("性价比", ["这车性价比不高", "追求性价比的年轻人", "性價比很高"]),
        ("微信", ["加个微信吧", "他在微信上告诉我的", "微信群里没人说话"]),
        ("疫情", ["疫情期间学校停课", "做好疫情防控工作", "因为疫情没回家"]),
    ],
)
def test_keeps_modern_words_whole(segmenter, word, texts):
    for text in texts:
        words = segmenter.segment(text, exact=True)
        assert {word} & {each.translate(str.maketrans("維碼寶價", "维码宝价")) for each in words}


@pytest.mark.parametrize(
    "cut",
    [
        "科学家 在 2004年 5月 发现 了 它",
        "他 在 北京 大学 读 了 三 年 书",
        "王小明 也 是 一个 好 学生",
        "他們 在 臺北市 開 了 兩 家 書店",
    ],
)
def test_follows_its_standard(segmenter, cut):
    assert segmenter.segment(cut.replace(" ", "")) == cut.split()


def test_beats_rjieba_in_both_scripts(segmenter, standin):
    rjieba = pytest.importorskip("rjieba")
    for name, least in (("pku", 90), ("cityu", 88)):
        gold = read_corpus(standin / "gold" / f"{name}_test_gold.utf8")
        theirs = score(gold, Corpus.of_sentences(map(rjieba.cut, gold.texts()))).f1
        assert score(gold, segmenter.cut_corpus(gold)).f1 >= least > theirs


def test_commands_use_it_by_default_and_by_name(run, tmp_path):
    (tmp_path / "raw.txt").write_text(TEXT, "utf-8")
    assert run("segment", "raw.txt").stdout == f"{CUT}\n"
    assert run("segment", "-m", "ready", input=TEXT).stdout == f"{CUT}\n"
    assert run("explain", TEXT).stdout.startswith(CUT.replace(" ", " / "))
    assert run("discover", "raw.txt").stdout.startswith("# word")


def test_is_adapted_with_no_corpus(run, shared, segmenter):
    domain = shared / "data" / "domains" / "novel"
    run("train", "--init", "ready", "--raw", domain / "raw.txt.gz", "-o", "novel.hancrf")
    gold = read_corpus(domain / "dev.txt")
    before, after = (
        score(gold, each.cut_corpus(gold)).f1 for each in (segmenter, hancrf.load("novel.hancrf"))
    )
    assert after > before


def test_hanlp_serves_its_export(run, segmenter, real_hanlp, tmp_path):
    run("convert", "ready", "cws.bin")
    texts = [TEXT, "他們在臺北市開了兩家書店", "iPhone 15售价5999.5元😀"]
    (served,) = run_hanlp([tmp_path / "cws.bin"], texts)
    assert served.cuts == segmenter.segment_batch(texts, exact=True)


def test_a_users_file_of_that_name_comes_first_but_is_not_the_default(tmp_path):
    hancrf.train([list(TEXT), ["商品", "和", "服务"]] * 5).save("ready")
    assert hancrf.load("ready").segment(TEXT) == list(TEXT)
    assert hancrf.load().segment(TEXT) == CUT.split()


def test_only_the_bare_name_means_it(tmp_path):
    assert locate("ready") == ready.FILE
    with pytest.raises(FileNotFoundError):
        hancrf.load(f".{os.sep}ready")
    (tmp_path / "ready").mkdir()
    assert locate("ready") == ready.FILE


@pytest.mark.parametrize(
    "command", ["segment -m", "inspect", "eval gold.txt -m", "train --fix gold.txt -o out --init"]
)
def test_a_path_to_a_missing_file_is_not_it_on_the_command_line(run, tmp_path, command):
    (tmp_path / "gold.txt").write_text(CUT, "utf-8")
    assert "ready: No such file" in run(*command.split(), f".{os.sep}ready", status=1).stderr


def test_a_signature_names_its_data(run, tmp_path):
    (tmp_path / "gold.txt").write_text(CUT, "utf-8")
    assert "|data:ready|" in run("eval", "gold.txt").stdout
