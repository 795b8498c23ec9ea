"""Each of HanLP's traps: an export cuts in its real target as it does here, or is refused."""

import random
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from real_crfpp import crfpp_command

import hancrf
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.hanlp import binary_model as hanlp_binary
from hancrf.interop.hanlp import respelling as normalisation
from hancrf.interop.hanlp.char_table import hanlp_table, joint_table, portable_table
from hancrf.interop.java.bridge import run_hanlp
from hancrf.interop.models import export_obstacles, read_model, write_model

PLAIN = "U0:%x[-1,0] U1:%x[0,0] U2:%x[0,0]%x[1,0]"
# Template 1 has one more macro than template 11, so 茶1 + 1 would meet 茶 + 11.
TWELVE = " ".join(
    [
        "Ua:%x[0,0]%x[1,0] Ub:%x[-1,0]%x[0,0]",
        *(f"U{row}:%x[{row},0]" for row in range(-4, 6)),
        "B",
    ]
)
TRAPS = {
    "plain": f"{PLAIN} B",
    "no macro": "U1:%x[0,0] Ubias B",
    "no macro, and a template for the start": f"{PLAIN} U9:bias B",
    "no macro at all": "Ubias B",
    "no B": PLAIN,
    "B by other names": f"{PLAIN} B0 B1:both",
    "text after the last macro": "U0:%x[-1,0]! U1:%x[0,0]/%x[1,0]1 B",
    "one name starts another": "U1%x[-1,0] U11%x[0,0] U1%x[1,0]%x[2,0] B",
    "shared keys": "U0:%x[-2,0] U0:%x[2,0] U1:%x[0,0] U1:%x[0,0] B",
    "separators and far rows": "U0:%x[-8,0]/%x[0,0] U1:%x[0,0]1%x[8,0] B",
    "names beyond ASCII": "U字𠮷:%x[0,0] U1:%x[0,0]之%x[1,0] B",
    "twelve templates": TWELVE,
    "twelve templates and no macro": f"{TWELVE} Ubias",
}


def texts(alphabet, count=150):
    rng = random.Random(alphabet)
    return ["".join(rng.choices(alphabet, k=rng.randint(1, 12))) for _ in range(count)]


CONTESTED = "猛勐拾十乾干衊蔑糸丝草艹茶"  # the two builds of HanLP 1.8.6 fold these differently
LINES = texts("茶叶綠绿01１_Bb-+/! \u3000") + texts("茶01")


@pytest.fixture(scope="module")
def models(random_model):
    made = {name: random_model(templates, LINES[::2]) for name, templates in TRAPS.items()}
    made["labels in another order"] = random_model(TRAPS["plain"], LINES, labels="SMBE")
    made["keys that Java never meets"] = random_model(TRAPS["plain"], [*LINES, "茶𠮷\0叶"])
    coarser = hanlp_table().copy()
    coarser[coarser == ord("1")] = ord("0")
    made["a coarser table"] = random_model(TRAPS["plain"], LINES, table=coarser)
    return made


def cuts_of(model, lines=LINES):
    return hancrf.Segmenter(model).segment_batch(lines, exact=True)


def test_rewritten_models_read_back_with_the_same_cut(models, tmp_path):
    for name, model in models.items():
        for path in write_model(model, tmp_path / "m.txt", "hanlp"):
            assert cuts_of(read_model(path)) == cuts_of(model), (name, path)


def test_real_hanlp_cuts_every_export_as_here(models, random_model, real_hanlp, tmp_path):
    lines = LINES + texts(CONTESTED)
    models = models | {"both builds": random_model(TRAPS["plain"], lines, table=joint_table())}
    paths, expected = [], []
    for number, (name, model) in enumerate(models.items()):
        text, binary = write_model(model, tmp_path / f"{number}.txt", "hanlp")
        paths += [text, binary.rename(tmp_path / f"{number}.bin")]
        expected += [(name, cuts_of(model, lines))] * 2
    runs = run_hanlp(paths, lines)
    assert any(np.array_equal(runs[0].char_table, own) for own in (hanlp_table(), portable_table()))
    for path, run, (name, cuts) in zip(paths, runs, expected, strict=True):
        assert run.cuts == cuts, (name, path)
    assert not list(tmp_path.glob("*.txt.bin"))


def test_the_joint_table_holds_in_a_release_with_its_data_folder(
    random_model, real_hanlp, shared, tmp_path, monkeypatch
):
    lines = texts(CONTESTED)
    model = random_model(TRAPS["plain"], lines, table=joint_table())
    write_model(model, tmp_path / "m.bin", "hanlp-bin")
    (tmp_path / "data/dictionary/other").mkdir(parents=True)
    shutil.copyfile(shared / "data/CharTable.txt", tmp_path / "data/dictionary/other/CharTable.txt")
    monkeypatch.setenv("HANLP_JAR_PATH", str(shutil.copyfile(real_hanlp.jar, tmp_path / "h.jar")))
    monkeypatch.delenv("HANLP_STATIC_ROOT", raising=False)
    (run,) = run_hanlp([tmp_path / "m.bin"], lines)
    assert np.array_equal(run.char_table, hanlp_table())
    assert run.cuts == cuts_of(model, lines)


def test_a_bin_that_fell_into_the_traps_is_read_as_hanlp_runs_it(
    models, random_model, real_hanlp, tmp_path
):
    models = models | {"twelve templates": random_model(TWELVE, texts("茶叶绿"))}
    names = ["twelve templates", "text after the last macro", "labels in another order"]
    paths = [tmp_path / f"{number}.bin" for number in range(len(names))]
    for name, path in zip(names, paths, strict=True):
        path.write_bytes(b"".join(hanlp_binary.encode(models[name])))
    for name, path, run in zip(names, paths, run_hanlp(paths, LINES), strict=True):
        assert run.cuts == cuts_of(read_model(path)), name
        assert run.cuts != cuts_of(models[name]), name


def test_a_perceptron_reads_spaces_as_hanlps_does_in_every_form(golden, real_hanlp, tmp_path):
    path = golden / "segmentation" / "hanlp-perceptron.bin"
    model, lines = read_model(path), texts("中国人民的& \t\x01a1", 300)
    write_model(model, tmp_path / "crf.bin", "hanlp-bin")
    lines = [line.replace("\x01", "") for line in lines] + ["中\x01国\x02人", "中\u3000国"]
    perceptron, crf = run_hanlp([path, tmp_path / "crf.bin"], lines)
    assert perceptron.cuts == cuts_of(model, lines)
    assert crf.cuts[:-1] == perceptron.cuts[:-1]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"templates": f"{PLAIN} B B1:%x[0,0]"}, r"B1:%x\[0,0\].*bare B"),
        ({"templates": "U0:%x[0,1] B", "columns": 2}, r"U0:%x\[0,1\].*column"),
        ({"templates": "U0:%x[0,0] B", "labels": "BIO"}, "B I O"),
        ({"templates": "U0:%x[0,0] B", "table": None}, "tells . from .*--char-table"),
    ],
)
def test_what_hanlp_cannot_run_is_refused(settings, reason, random_model, tmp_path):
    model = random_model(texts=["綠茶"], **settings)
    for to in ("hanlp", "hanlp-bin"):
        with pytest.raises(HancrfError, match=reason) as refusal:
            write_model(model, tmp_path / "m", to)
        assert export_obstacles(model)[to] in str(refusal.value)
    assert export_obstacles(model)["crfpp"] is None
    assert not list(tmp_path.iterdir())


def test_text_is_not_written_where_hanlp_expects_a_binary(models, tmp_path):
    with pytest.raises(HancrfError, match="hanlp-bin"):
        write_model(models["plain"], tmp_path / "m.bin", "hanlp")


def test_real_crf_test_labels_raw_text_as_here(models, random_model, real_crfpp, tmp_path):
    lines = ["".join(line.split(" ")) or "茶" for line in LINES]
    columns = "".join("\n".join(line) + "\n\n" for line in lines)
    varying = random_model(f"{PLAIN} B B1:%x[0,0]", LINES)
    for model in (models["plain"], models["shared keys"], models["no macro"], varying):
        write_model(model, tmp_path / "m", "crfpp")
        command = crfpp_command("crf_test", "-m", tmp_path / "m")
        output = subprocess.run(command, input=columns.encode(), capture_output=True, check=True)
        rows = [sentence.split("\n") for sentence in output.stdout.decode().split("\n\n")[:-1]]
        cuts = ["".join(" " * (row[-1] in "BS") + row[0] for row in each) for each in rows]
        assert [cut.strip(" ").split(" ") for cut in cuts] == cuts_of(model, lines)


def test_spelling_out_a_table_has_a_limit(models, monkeypatch):
    monkeypatch.setattr(normalisation, "MAX_SPELLED_KEYS", 10)
    assert "--char-table none" in export_obstacles(models["plain"])["crfpp"]
    assert export_obstacles(replace(models["plain"], char_table=None))["crfpp"] is None
