import shutil

import pytest
from click.testing import CliRunner

from hancrf.cli.app import app
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.models import read_model
from hancrf.interop.recognition import detect_format


@pytest.fixture
def convert(golden, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(golden / "segmentation" / "hanlp-crf.bin", "cws.txt.bin")
    shutil.copyfile(golden / "segmentation" / "hanlp-perceptron.bin", "cws.bin")
    return lambda line: CliRunner().invoke(app, ["convert", *line.split()], catch_exceptions=False)


def test_hanlp_gets_the_text_and_its_bin_in_a_new_folder(convert):
    assert convert("cws.bin out/m.txt --to hanlp").stderr.count("wrote") == 2
    assert [detect_format(path) for path in ("out/m.txt", "out/m.txt.bin")] == [
        "hanlp",
        "hanlp-bin",
    ]


@pytest.mark.parametrize("to", ["hanlp", "crfpp-text"])
def test_recovering_the_text_leaves_its_bin_as_it_was(to, convert, tmp_path):
    before = (tmp_path / "cws.txt.bin").read_bytes()
    assert convert(f"cws.txt cws.txt --to {to}").exit_code == 0
    assert detect_format("cws.txt") == to
    assert (tmp_path / "cws.txt.bin").read_bytes() == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cws.bin cws.bin --to native", "also an input"),
        ("cws.bin cws --to hanlp", "also an input"),
        ("cws.bin out --to onnx", "choose from native, hanlp"),
        ("cws.bin out --to hanlp --char-table none", "character table"),
    ],
)
def test_refusals_write_nothing(line, message, convert, tmp_path):
    with pytest.raises(HancrfError, match=message):
        convert(line)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cws.bin", "cws.txt.bin"]
    assert detect_format("cws.bin") == "hanlp-perceptron"


def test_another_releases_table_is_kept_and_exported_for(convert, tmp_path):
    (tmp_path / "table").write_text("國=国\nB=b\n", "utf-8")
    convert("cws.txt.bin m --char-table table")
    assert chr(read_model("m").char_table[ord("買")]) == "買"
    assert convert("m m.bin --to hanlp-bin --char-table table").exit_code == 0
    assert len(read_model("m.bin").state_keys) == len(read_model("m").state_keys)
