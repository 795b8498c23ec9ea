"""`hancrf compare`, with real HanLP and without."""

import shutil
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import hancrf
from hancrf.cli.app import app
from hancrf.crf.support.errors import HancrfError
from hancrf.downloads.catalogue import prepare
from hancrf.downloads.reference import prepare_reference
from hancrf.experiments import agreement
from hancrf.interop.java import install


@pytest.fixture
def compare(golden, tmp_path, monkeypatch):
    shutil.copytree(golden / "segmentation", tmp_path / "work", copy_function=shutil.copyfile)
    (tmp_path / "work").chmod(0o700)
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("HANCRF_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(agreement, "SECONDS", 0.01)

    def run(line, status=0):
        result = CliRunner().invoke(app, ["compare", *line.split()], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def no_hanlp(tmp_path, monkeypatch):
    monkeypatch.delenv("HANLP_JAR_PATH", raising=False)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(Path, "glob", lambda *_: [])


@pytest.fixture
def references(compare, tmp_path):
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as pack:
        pack.write("hanlp-crf.bin", "data/model/crf/pku199801/cws.txt.bin")
        pack.write("hanlp-perceptron.bin", "data/model/perceptron/large/cws.bin")
    prepare_reference(tmp_path / "pack.zip")


def test_a_gold_gets_both_evaluators_and_the_dictionarys_effect(compare, real_hanlp):
    lines = compare("-m crfpp.model gold.txt --words words.txt").splitlines()
    assert "Lines cut alike: 497 of 497 (100.00%)" in lines
    ours, theirs, with_dictionary = (line.split(": ", 1)[1].strip() for line in lines[-3:])
    assert ours == theirs == "P:82.26 R:81.39 F1:81.82 OOV-R:70.17 IV-R:86.49" != with_dictionary


def test_a_stale_bin_is_caught(compare, real_hanlp):
    shutil.copyfile("hanlp-crf.bin", "crfpp.model.txt.bin")
    output = compare("-m crfpp.model.txt input.txt", status=1)
    assert "crfpp.model.txt.bin, which it prefers" in output
    cuts = [
        Path(name).read_text("utf-8").splitlines()
        for name in ("hanlp-crf.out", "crfpp-in-hanlp.out")
    ]
    differing = [at for at, (one, other) in enumerate(zip(*cuts, strict=True), 1) if one != other]
    assert f"Lines cut alike: {497 - len(differing)} of 497" in output
    assert f"Line {differing[0]}:" in output


def test_another_table_is_reported_and_emoji_are_counted_apart(compare, real_hanlp):
    Path("text").write_text("茶🍵和\n\n然而这样的处理也衍生了一些问题\n", "utf-8")
    output = compare("-m hanlp-crf.bin text --char-table none")
    assert "Character tables differ in" in output
    assert "Lines cut alike: 1 of 1" in output and "counted apart: 0 of 1" in output


def test_without_hanlp_it_says_how_to_get_one(compare, no_hanlp):
    with pytest.raises(HancrfError, match=r"mvn dependency:get|pip install"):
        compare("-m crfpp.model gold.txt")


def test_without_java_it_says_so(compare, real_hanlp, tmp_path, monkeypatch):
    (tmp_path / "jpype.py").write_text(
        "JVMNotFoundException = JVMNotSupportedException = OSError\n"
        "def getDefaultJVMPath(): raise OSError\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(install.HanlpMissing, match="no Java"):
        compare("-m crfpp.model gold.txt")


def test_a_file_that_is_no_jar_is_named_and_kept(compare, real_hanlp, monkeypatch):
    monkeypatch.setenv("HANLP_JAR_PATH", "words.txt")
    with pytest.raises(HancrfError, match=r"words\.txt is not a HanLP jar"):
        compare("-m crfpp.model gold.txt")
    assert Path("words.txt").exists()


def test_references_share_one_table_without_java(compare, references, no_hanlp):
    rows = [line.split() for line in compare("-m crfpp.model gold.txt --reference").splitlines()]
    assert ["hanlp-crf", "82.30", "81.42", "81.85"] in [row[:4] for row in rows]
    assert ["hanlp-perceptron", "80.97", "81.31", "81.14"] in [row[:4] for row in rows]


def test_any_model_file_can_be_the_reference(compare, no_hanlp):
    assert "81.14" in compare("-m crfpp.model --reference hanlp-perceptron.bin gold.txt")
    with pytest.raises(HancrfError, match="hancrf data reference"):
        compare("-m crfpp.model gold.txt --reference")
    with pytest.raises(HancrfError, match="needs a gold"):
        compare("-m crfpp.model input.txt --reference hanlp-crf.bin")


def test_a_gold_that_a_reference_was_trained_on_is_refused(compare, references):
    hancrf.train("gold.txt").save("seen")
    with pytest.raises(HancrfError, match=r"seen was trained on gold\.txt"):
        compare("-m crfpp.model gold.txt --reference seen")
    month = prepare("pku98", "train.txt")
    with pytest.raises(HancrfError, match="January 1998"):
        compare(f"-m crfpp.model {month.gold} --reference")
