"""A damaged model gives one clear error: never a crash, and never a large allocation."""

import random
import re
import struct
import tracemalloc
from dataclasses import replace

import pytest

from hancrf.crf.support.errors import HancrfError
from hancrf.interop.models import TARGETS, read_model, write_model

FORMATS = [*TARGETS[:1], *TARGETS[2:], "hanlp-perceptron"]
BINARIES = [kind for kind in FORMATS if kind != "crfpp-text"]
HUGE = [b"\x7f\xff\xff\xff", b"\xff\xff\xff\x7f", b"\xff" * 4, b"\x40\0\0\0", b"\0" * 4]


@pytest.fixture(scope="module")
def files(random_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("whole") / "m"
    contents = {}
    for to in FORMATS[:-1]:
        table = "hanlp" if to == "hanlp-bin" else None
        model = random_model("U0:%x[-1,0] U1:%x[0,0]/%x[1,0] B", ["绿茶很香a1"], table=table)
        write_model(model, path, to)
        contents[to] = path.read_bytes()
    # A perceptron is a CRF's file without its templates, and numbers its features from 1.
    model = random_model("U0:%x[-1,0] U1:%x[-1,0] U2:%x[0,0] B", ["绿茶很香"], "BMES")
    kept = [not key.startswith("U0") for key in model.state_keys.tolist()]
    keys, weights = model.state_keys.take(kept), model.state_weights[kept]
    write_model(replace(model, state_keys=keys, state_weights=weights), path, "hanlp-bin")
    contents["hanlp-perceptron"] = path.read_bytes().split(b"\0\0\0\3\0\x0bU0:")[0]
    return contents


@pytest.fixture
def read(tmp_path):
    def read_bytes(data):
        (tmp_path / "m").write_bytes(data)
        return read_model(tmp_path / "m")

    return read_bytes


def mutate(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at = rng.randrange(min(len(data), rng.choice([60, 200, len(data), len(data)])) + 1)
        size = rng.choice([1, 4, 4, 50])
        copied = data[(start := rng.randrange(len(data) + 1)) : start + size]
        data[at : at + size] = rng.choice(
            [rng.randbytes(size), rng.choice(HUGE), b"", b"\n", b"9" * size, copied, copied]
        )
    return bytes(data)


@pytest.mark.parametrize("kind", FORMATS)
def test_seeded_mutations(kind, files, read, weights_of):
    whole = weights_of(read(files[kind]))
    rng, refused = random.Random(kind), 0
    tracemalloc.start()
    try:
        for _ in range(300):
            data = mutate(files[kind], rng)
            try:
                model = read(data)
            except HancrfError as error:
                assert "m: " in str(error) and "\n" not in str(error)
                refused += 1
            else:
                assert kind != "native" or weights_of(model) == whole
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert refused > 100
    assert peak < 20e6


@pytest.mark.parametrize("kind", BINARIES)
@pytest.mark.parametrize("change", [-100, -1, 1, 100])
def test_a_binary_cut_short_or_padded_gives_both_sizes(kind, change, files, read):
    data = files[kind][:change] if change < 0 else files[kind] + b"\0" * change
    with pytest.raises(HancrfError, match=rf"expected .*[\d,]+ bytes but found {len(data):,}"):
        read(data)


@pytest.mark.parametrize(
    ("kind", "at", "layout"),
    [
        ("native", 0, "<I"),
        *(("crfpp", at, "<I") for at in (16, 24, 28)),
        *(("hanlp-bin", at, ">I") for at in (4, 20, 24)),
    ],
)
def test_a_huge_count_gives_both_sizes(kind, at, layout, files, read):
    data = bytearray(files[kind])
    struct.pack_into(layout, data, at, 2**31 - 1)
    with pytest.raises(HancrfError, match=rf"expected .*[\d,]{{13}} bytes but found {len(data):,}"):
        read(data)


def test_a_crf_cut_before_its_templates_is_not_taken_for_a_perceptron(files, read):
    with pytest.raises(HancrfError, match="templates"):
        read(files["hanlp-bin"].split(b"\0\0\0\2\0\x0bU0:")[0])


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (rb"maxid: \d+", b"maxid: 99999999999", "expected 99,999,999,999 weights but found"),
        (rb"\n[-.\d]+\n\Z", b"\n1,5\n", r"line \d+ is not a weight"),
        (rb"\n[-.\d]+\n\Z", b"\n1e99\n", r"line \d+ is not a weight"),
        (rb"\n0 B\n", b"\nB\n", "line 15 is not an ID and a key"),
        (rb"\n0 B\n", b"\n4 B\n", "same weights"),
        (rb"U0:a", b"U0:_B-1", "twice"),
        (rb"(?s)\n0 B.*", b"\n0 B", "ends within its keys"),
    ],
)
def test_faults_in_a_text_model_are_placed(pattern, replacement, message, files, read):
    with pytest.raises(HancrfError, match=message):
        read(re.sub(pattern, replacement, files["crfpp-text"]))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        ("绿茶 很 香\n".encode(), "not a hancrf, HanLP or CRF"),
        (b"\xac\xed\x00\x05sr", r"Java object stream.*m\.txt"),
    ],
)
def test_other_files_are_named_for_what_they_are(data, message, read):
    with pytest.raises(HancrfError, match=message):
        read(data)


@pytest.mark.parametrize(("task", "name"), [(1, "part-of-speech"), (3, "classifier")])
def test_hanlps_other_perceptrons_are_named(task, name, files, read):
    with pytest.raises(HancrfError, match=name):
        read(struct.pack(">i", task) + files["hanlp-perceptron"][4:])
