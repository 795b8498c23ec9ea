import re

import pytest
from click.testing import CliRunner

import hancrf
from hancrf.cli.app import app
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.experiments.audit import audit


def command(line, **options):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False, **options)


@pytest.fixture(scope="module")
def small(golden):
    return read_corpus(golden / "segmentation" / "train.txt").take(slice(100))


def test_planted_errors_come_first_with_their_places(pku98, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = pku98[0].take(slice(1500)).spaced_text().splitlines()
    files = {"a.txt": ["", *lines[:700]], "=b.txt": lines[700:]}
    files["a.txt"][300:300] = ["", "这 是 我们 的工作 。"]
    files["=b.txt"][40:40] = ["他 说 ， 经 济 在 发展 。"]
    for name, own in files.items():
        (tmp_path / name).write_text("\n".join(own), "utf-8")
    printed = command("audit a.txt =b.txt --folds 3 -o rows.tsv").stdout
    assert 88 < float(re.match(r"Cross-validated F1 ([0-9.]+), ", printed)[1]) < 96
    header, *rows = (tmp_path / "rows.tsv").read_text("utf-8-sig").splitlines()
    assert header.startswith("# place\t")
    assert f"{len(rows):,} places" in printed
    first = {cells[0]: cells[1:] for cells in (row.split("\t") for row in rows[:5])}
    assert first["a.txt:302"][:2] == ["「的工作」", "「的 工作」"]
    *cuts, context, alike, otherwise, where = first["./=b.txt:41"]
    assert (cuts, context) == (["「经 济」", "「经济」"], "…他 说 ， 「经 济」 在 发展 。…")
    assert (alike, int(otherwise)) == ("0", " ".join(lines).split().count("经济"))
    name, number = where.split("; ")[0].split(":")
    assert "经济" in files[name][int(number) - 1].split()
    assert "a.txt:302" in printed


def test_copies_of_a_sentence_do_not_raise_the_score(small):
    once, thrice = (audit(Corpus.concatenate([small] * times), 2).fold_f1s for times in (1, 3))
    assert max(thrice) < max(once) + 3 < 90


def test_one_long_line_on_standard_input_with_controls(small):
    text = small.spaced_text().replace("\n", " ").replace("的", "的\x1b")
    result = command("audit - --folds 2 -o -", input=text)
    _, *rows = result.stdout.splitlines()
    assert {row.split("\t")[0] for row in rows} == {"standard input:1"}
    assert "\x1b" not in result.stdout
    assert "Cross-validated" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("", "2 different sentences into 5 folds"), ("-o c.txt", "also an input")],
)
def test_refusals(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.txt").write_text("绿茶 很 香\n我 爱 喝 茶\n" * 9, "utf-8")
    with pytest.raises(hancrf.HancrfError, match=message):
        command(f"audit c.txt {arguments}")


def test_the_smallest_corpus():
    assert len(audit(Corpus.of_spaced_text("𠮷 很 香\n茶"), 2).fold_f1s) == 2
