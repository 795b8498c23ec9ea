"""What a model file's name promises, and models that come through gzip or a pipe."""

import gzip
import os
import re
from dataclasses import replace

import numpy as np
import pytest

import hancrf
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.models import TARGETS, check_model_output, read_model, write_model
from hancrf.interop.recognition import detect_format

TEMPLATES = "U0:%x[-1,0] U1:%x[0,0] U2:%x[0,0]%x[1,0] B"


@pytest.fixture
def model(random_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return random_model(TEMPLATES, ["绿茶很香，买1杯"])


@pytest.mark.parametrize(
    ("name", "formats"),
    [
        ("cws.txt.bin", {"cws.txt.bin": "hanlp-bin"}),
        ("CWS.BIN", {"CWS.BIN": "hanlp-bin"}),
        ("cws.txt", {"cws.txt": "hanlp", "cws.txt.bin": "hanlp-bin"}),
        ("cws.txt.gz", {"cws.txt.gz": "hanlp"}),
        ("news.hancrf", {"news.hancrf": "native"}),
        ("model", {"model": "native"}),
    ],
)
def test_the_default_format_is_what_the_name_promises(name, formats, model, tmp_path):
    assert check_model_output(name) == formats[name]
    hancrf.Segmenter(model).save(name)
    assert {path.name: detect_format(path) for path in tmp_path.iterdir()} == formats


@pytest.mark.parametrize("to", sorted(set(TARGETS) - {"hanlp-bin"}))
def test_nothing_else_replaces_hanlps_binary(to, model):
    write_model(model, "cws.txt.bin")
    with pytest.raises(HancrfError, match="--to hanlp-bin"):
        write_model(model, "cws.txt.bin", to)
    assert detect_format("cws.txt.bin") == "hanlp-bin"


def test_the_bin_that_comes_with_a_text_may_not_be_an_input(model):
    write_model(model, "cws.txt.bin")
    with pytest.raises(HancrfError, match="also an input"):
        check_model_output("cws.txt", "cws.txt.bin")


def test_train_writes_hanlps_binary_under_its_name(model, run, tmp_path):
    (tmp_path / "corpus").write_text("绿茶 很 香\n我们 喝 绿茶\n" * 5, "utf-8")
    run("train", "corpus", "-o", "cws.txt.bin")
    assert detect_format("cws.txt.bin") == "hanlp-bin"


@pytest.mark.parametrize("to", TARGETS)
def test_gzip(to, model, weights_of, tmp_path):
    write_model(model, "m", to)
    assert write_model(model, "m.gz", to) == [(tmp_path / "m.gz").relative_to(tmp_path)]
    packed = (tmp_path / "m.gz").read_bytes()
    assert gzip.decompress(packed) == (tmp_path / "m").read_bytes()
    assert weights_of(read_model("m.gz")) == weights_of(read_model("m"))
    (tmp_path / "m.gz").write_bytes(packed[:-20])
    with pytest.raises(HancrfError, match=r"m\.gz: .*gzip"):
        read_model("m.gz")


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="pipes have no names")  # noqa: PTH112
@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        ("m.txt", "segment -m {} text", "茶"),
        ("m.gz", "inspect {}", "hancrf's own"),
        ("m.bin", "crf_test -m {} text", "茶"),
        ("m.txt", "eval -m {} gold", "F1"),
        ("m.txt", "convert {} out", ""),
    ],
)
def test_a_model_from_a_pipe(name, line, expected, model, run, tmp_path):
    (tmp_path / "text").write_text("茶\n", "utf-8")
    (tmp_path / "gold").write_text("绿茶 很 香\n", "utf-8")
    # With no table, the file fits in the pipe's buffer.
    write_model(replace(model, char_table=None) if name == "m.gz" else model, name)
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing, "wb") as stream:
        stream.write((tmp_path / name).read_bytes())
        stream.close()
        assert (
            expected in run(*line.format(f"/dev/fd/{reading}").split(), pass_fds=[reading]).stdout
        )


def test_a_text_beside_another_models_bin_says_which_hanlp_serves(model, random_model, run, caplog):
    for to in ("hanlp", "crfpp-text"):  # the second spells its table out, and its .bin does not
        write_model(model, "m.txt", to)
        read_model("m.txt")
    assert "would serve" not in caplog.text
    write_model(random_model(TEMPLATES, ["旧"]), "m.txt.bin")
    said = run("segment", "-m", "m.txt", input="绿茶\n").stderr
    assert said.count("HanLP would serve m.txt.bin") == 1


def test_a_text_model_with_no_maxid(model, weights_of, tmp_path):
    write_model(model, "m", "hanlp")
    text = re.sub(rb"maxid: \d+\n", b"", (tmp_path / "m").read_bytes())
    (tmp_path / "m").write_bytes(text)
    assert weights_of(read_model("m")) == weights_of(model)
    (tmp_path / "m").write_bytes(text.rstrip().rpartition(b"\n")[0])
    with pytest.raises(HancrfError, match=r"keys own [\d,]+ weights but it has"):
        read_model("m")


def test_a_native_file_with_a_repeated_key(model):
    twice = np.array([0, 1, 0])
    keys, weights = model.state_keys.take(twice), model.state_weights[twice]
    write_model(replace(model, state_keys=keys, state_weights=weights), "m")
    with pytest.raises(HancrfError, match="twice"):
        read_model("m")
