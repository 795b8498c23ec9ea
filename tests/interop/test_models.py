"""Reading and writing each format, against the files that HanLP and CRF++ wrote."""

import errno
import json
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

import hancrf
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings
from hancrf.interop import native
from hancrf.interop.crfpp import binary_model as crfpp_binary
from hancrf.interop.crfpp import text_model as crfpp_text
from hancrf.interop.crfpp.flat_model import flatten
from hancrf.interop.hanlp import binary_model as hanlp_binary
from hancrf.interop.hanlp.char_table import hanlp_table, pack_table, portable_table
from hancrf.interop.models import TARGETS, export_obstacles, exported_size, read_model, write_model
from hancrf.interop.recognition import detect_format

GOLDEN = {
    "hanlp-crf.txt": ("hanlp", "hanlp-crf.out"),
    "hanlp-crf.bin": ("hanlp-bin", "hanlp-crf.out"),
    "hanlp-perceptron.bin": ("hanlp-perceptron", "hanlp-perceptron.out"),
    "crfpp.model": ("crfpp", "crfpp-in-hanlp.out"),
    "crfpp.model.txt": ("crfpp-text", "crfpp-in-hanlp.out"),
}
TEMPLATES = "U0:%x[-1,0] U1:%x[0,0] U2:%x[0,0]%x[1,0] B"


@pytest.fixture
def model(random_model):
    return random_model(TEMPLATES, ["绿茶很香，买1杯"])


@pytest.mark.parametrize("name", GOLDEN)
def test_each_golden_model_cuts_as_hanlp_did_in_every_format(name, golden, tmp_path):
    folder, (kind, cut) = golden / "segmentation", GOLDEN[name]
    lines = (folder / "input.txt").read_text("utf-8").splitlines()
    expected = [line.split() for line in (folder / cut).read_text("utf-8").splitlines()]
    path = shutil.copyfile(folder / name, tmp_path / "m.bin")
    assert detect_format(path) == kind
    original = hancrf.load(path)
    assert original.segment_batch(lines, exact=True) == expected
    for to in TARGETS:
        original.save(tmp_path / to, to)
        (tmp_path / to).replace(path)
        assert detect_format(path) == to
        assert hancrf.load(path).segment_batch(lines, exact=True) == expected, to


@pytest.mark.parametrize(
    ("binary", "text"),
    [
        ("segmentation/hanlp-crf.bin", "segmentation/hanlp-crf.txt"),
        ("segmentation/crfpp.model", "segmentation/crfpp.model.txt"),
        ("tagging/crfpp.model", "tagging/crfpp.model.txt"),
    ],
)
def test_a_lost_text_model_is_recovered_from_its_binary(binary, text, golden, tmp_path):
    def parse(path):
        _, labels, templates, keys, weights = path.read_text("utf-8").split("\n\n")
        weights, count = np.array(weights.split(), float).astype(np.float32), len(labels.split())
        rows = {
            key: weights[int(at) :][: count if key[0] == "U" else count * count].tolist()
            for at, key in (line.split(" ", 1) for line in keys.split("\n"))
        }
        return labels, templates, list(rows.items())

    write_model(read_model(golden / binary), tmp_path / "text", "crfpp-text")
    assert parse(tmp_path / "text") == parse(golden / text)


@pytest.mark.parametrize("to", TARGETS)
def test_weights_survive_exactly_and_bytes_repeat(to, model, weights_of, tmp_path):
    model = replace(model, char_table=None) if "crfpp" in to else model
    write_model(model, tmp_path / "a", to)
    write_model(model, tmp_path / "b", to)
    assert weights_of(read_model(tmp_path / "a")) == weights_of(model)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert exported_size(model, to) == (tmp_path / "a").stat().st_size


@pytest.mark.parametrize("to", TARGETS)
def test_a_model_with_no_keys(to, model, tmp_path):
    empty = replace(model, state_keys=Strings.of([]), state_weights=np.empty((0, 4)))
    write_model(empty, tmp_path / "m", to)
    assert len(read_model(tmp_path / "m").state_keys) == 0


@pytest.mark.parametrize(
    "metadata",
    [{"preset": 7}, {"training": "pku"}, {"training": {"corpus": []}}, ["seed"]],
    ids=str,
)
def test_a_record_of_training_with_wrong_types_is_refused(metadata, model, tmp_path):
    write_model(replace(model, metadata=metadata), tmp_path / "m")
    with pytest.raises(HancrfError, match="copy the file again"):
        read_model(tmp_path / "m")


def test_the_native_file_keeps_everything(random_model, weights_of, tmp_path):
    model = random_model("U:%x[0,0] B1:%x[0,0]", [["a b\n", "𠮷" * 99]], ["名", "动"], None, 3)
    model = replace(model, char_table=portable_table(), metadata={"seed": 1, "名": [0.5, None]})
    write_model(model, tmp_path / "m")
    read = read_model(tmp_path / "m")
    assert weights_of(read) == weights_of(model)
    assert (read.labels, read.templates, read.columns) == (model.labels, model.templates, 3)
    assert read.metadata == model.metadata
    assert np.array_equal(read.char_table, portable_table())
    assert "holds '\\n'" in export_obstacles(model)["crfpp-text"]


def test_a_newer_native_file_asks_for_an_upgrade(model, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(native, "FORMAT_VERSION", 2)
        write_model(model, tmp_path / "m")
    data = (tmp_path / "m").read_bytes()
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    assert json.loads(header["__metadata__"]["hancrf"])["format_version"] == 2
    with pytest.raises(HancrfError, match=r"version 2.*upgrade"):
        read_model(tmp_path / "m")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: text.rstrip(),
        lambda text: text + b"\n\n",
    ],
)
def test_a_text_model_as_editors_save_it(save, model, weights_of, tmp_path):
    (path, _) = write_model(model, tmp_path / "m.txt", "hanlp")
    path.write_bytes(save(path.read_bytes()))
    assert detect_format(path) == "hanlp"
    assert weights_of(read_model(path)) == weights_of(model)


def test_the_bin_stands_in_for_a_missing_text(model, weights_of, tmp_path):
    write_model(model, tmp_path / "m.txt.bin", "hanlp-bin")
    assert weights_of(read_model(tmp_path / "m.txt")) == weights_of(model)


@pytest.mark.parametrize("to", ["hanlp", "crfpp-text"])
def test_exporting_text_replaces_an_older_bin(to, model, random_model, weights_of, tmp_path):
    write_model(random_model(TEMPLATES, ["旧"]), tmp_path / "m.txt.bin", "hanlp-bin")
    write_model(model, tmp_path / "m.txt", to)
    assert weights_of(read_model(tmp_path / "m.txt.bin")) == weights_of(model)


def test_a_bin_that_is_not_hanlps_cache_is_left_alone(model, tmp_path):
    (tmp_path / "m.bin").write_bytes(b"mine")
    write_model(model, tmp_path / "m", "crfpp-text")
    assert (tmp_path / "m.bin").read_bytes() == b"mine"


def test_a_full_disk_leaves_both_earlier_files_whole(model, random_model, tmp_path, monkeypatch):
    paths = write_model(random_model(TEMPLATES, ["旧"]), tmp_path / "m.txt", "hanlp")
    before = {path: path.read_bytes() for path in paths}

    def fill_the_disk(model):
        yield b"partial"
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(hanlp_binary, "encode", fill_the_disk)
    with pytest.raises((OSError, HancrfError), match="No space"):
        write_model(model, tmp_path / "m.txt", "hanlp")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("绿茶,猛", pack_table()),
        ("绿茶,拾", hanlp_table()),
        ("绿茶,溜", hanlp_table()),
        ("绿茶,噼", pack_table()),
        ("绿茶,噼劈", hanlp_table()),
        ("绿茶,猛勐", pack_table()),
        ("绿茶,勐", portable_table()),
        ("绿茶，香", None),
        ("綠茶很香", None),
    ],
)
def test_a_crfpp_models_table_is_told_from_its_keys(text, table, random_model, tmp_path):
    write_model(random_model(TEMPLATES, [text], table=None), tmp_path / "m", "crfpp")
    assert np.array_equal(read_model(tmp_path / "m").char_table, table)


def test_keys_that_leave_the_table_in_doubt_are_refused(random_model, tmp_path):
    text = "我们喜欢在下午喝一杯很香的绿茶和吃点心也看书写字買"
    write_model(random_model(TEMPLATES, [text], table=None), tmp_path / "m", "crfpp")
    with pytest.raises(HancrfError, match=r"買.*--char-table"):
        read_model(tmp_path / "m")
    assert read_model(tmp_path / "m", "none").char_table is None
    assert np.array_equal(read_model(tmp_path / "m", "hanlp").char_table, hanlp_table())


@pytest.mark.parametrize("form", [crfpp_text, crfpp_binary])
def test_keys_in_a_legacy_encoding(form, random_model, weights_of, tmp_path, monkeypatch):
    model = random_model(TEMPLATES, ["绿茶很香，𠮷"], table=None)
    flat = flatten(model)
    keys = [key.encode("gb18030") for key in flat.keys.tolist()]
    data = np.frombuffer(bytearray().join(keys), np.uint8)
    legacy = replace(flat, keys=Strings(data, np.cumsum([0, *map(len, keys)])))
    monkeypatch.setattr(form, "flatten", lambda model: legacy)
    (tmp_path / "m").write_bytes(b"".join(form.encode(model)))
    with pytest.raises(HancrfError, match=r"m: .*--encoding"):
        read_model(tmp_path / "m")
    assert weights_of(read_model(tmp_path / "m", encoding="gb18030")) == weights_of(model)


def test_a_tagging_model_is_no_segmenter(golden):
    with pytest.raises(HancrfError, match=r"ADJ,? ADP"):
        hancrf.load(golden / "tagging" / "crfpp.model")
