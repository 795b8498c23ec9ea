"""crf_learn and crf_test, against what CRF++ printed."""

import re

import pytest
from click.testing import CliRunner

from hancrf.cli.app import app
from hancrf.crf.optimisers.lbfgs import Lbfgs
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.crfpp import crf_test
from hancrf.interop.models import read_model
from hancrf.interop.recognition import detect_format

PROBABILITY = re.compile(r"\b[01]\.\d{6}\b")
TRAIN = "绿 x B\n茶 y E\n\n茶 y S\n香 x S\n\u3000 z S\n"


def hancrf(*arguments, status=0, **options):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture
def learn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(
        *options, train=TRAIN, template="U0:%x[0,0]\nU1:%x[-1,1]\nB\n", save=str.encode, **rest
    ):
        (tmp_path / "template").write_bytes(save(template))
        (tmp_path / "train").write_bytes(save(train))
        return hancrf("crf_learn", *options, "template", "train", "model", **rest)

    return run


@pytest.mark.parametrize("model", ["crfpp.model", "crfpp.model.txt"])
@pytest.mark.parametrize(
    ("options", "name"), [((), "test.out"), (("-v2",), "test.v2.out"), (("-n", 5), "test.n5.out")]
)
def test_crf_test_prints_the_golden_output(model, options, name, golden, monkeypatch):
    monkeypatch.setattr(crf_test, "_BLOCK_BYTES", 5000)
    folder = golden / "tagging"
    found = hancrf("crf_test", *options, "-m", folder / model, folder / "test.tsv").stdout
    expected = (folder / name).read_text("utf-8")
    assert PROBABILITY.sub("", found) == PROBABILITY.sub("", expected)
    numbers = (list(map(float, PROBABILITY.findall(text))) for text in (found, expected))
    assert next(numbers) == pytest.approx(next(numbers), abs=1e-4)


@pytest.mark.parametrize(
    ("log", "options"),
    [
        ("segmentation/crfpp.log", ""),
        ("tagging/crfpp.log", "-f 2 -c 4"),
        ("tagging/crfpp-l1.log", "-f 2 -c 1 -a CRF-L1"),
    ],
)
def test_crf_learn_reaches_the_golden_objective(log, options, golden, tmp_path):
    folder, expected = (golden / log).parent, (golden / log).read_text()
    files = folder / "template", folder / "train.tsv", tmp_path / "model"
    found = hancrf("crf_learn", *options.split(), "-e", "0.0000001", "-t", *files).stdout
    assert expected.splitlines()[0] in found
    ours, theirs = (float(re.findall(r"obj=(\S+)", text)[-1]) for text in (found, expected))
    assert 0.999 * theirs <= ours <= theirs
    text = (tmp_path / "model.txt").read_text("utf-8")
    original = (folder / "crfpp.model.txt").read_text("utf-8")
    assert text.split("\n\n")[:3] == original.split("\n\n")[:3]


def test_the_command_that_hanlp_prints(learn, tmp_path):
    options = "-m 3 -f 1 -e 0.000100 -c 1.000000 -p 2 -H 20 -a CRF-L2 -t"
    assert re.findall(r"iter=(\d+)", learn(*options.split()).stdout) == ["0", "1", "2"]
    hancrf("crf_learn", "-C", "model.txt", "converted")
    assert (tmp_path / "converted").read_bytes() == (tmp_path / "model").read_bytes()


@pytest.mark.parametrize(
    ("save", "options"),
    [
        (lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(), ()),
        (lambda text: ("\n" + text.replace(" ", " \t").replace("\n\n", "\n \t\n\n")).encode(), ()),
        (lambda text: text.replace("\n茶", "\n  茶").rstrip("\n").encode(), ()),
        (lambda text: text.encode("gb18030"), ("--encoding", "gb18030")),
        (lambda text: text.encode("utf-16"), ("--encoding", "utf-16")),
    ],
)
def test_files_as_people_save_them_give_the_same_model(save, options, learn, tmp_path):
    learn()
    clean = (tmp_path / "model").read_bytes()
    learn(*options, save=save)
    assert (tmp_path / "model").read_bytes() == clean


def test_crf_test_answers_in_the_encoding_that_it_is_given(learn, tmp_path):
    learn()
    (tmp_path / "test").write_bytes("绿 x\n茶 y\n".encode("gb18030"))
    hancrf("crf_test", "-m", "model", "--encoding", "gb18030", "-o", "out", "test", "test")
    assert (tmp_path / "out").read_bytes() == "绿\tx\tB\n茶\ty\tE\n\n".encode("gb18030") * 2


def test_crf_test_reads_standard_input_and_places_a_short_row(learn):
    learn()
    assert hancrf("crf_test", "-m", "model", input="").stdout == ""
    assert hancrf("crf_test", "-m", "model", input="香 x\n").stdout == "香\tx\tS\n\n"
    with pytest.raises(HancrfError, match=r"standard input, line 3: 1 column.*reads 2"):
        hancrf("crf_test", "-m", "model", input="香 x\n\n茶\n")


def test_crf_test_normalises_for_a_model_that_says_it_does(golden):
    model = golden / "segmentation" / "hanlp-crf.bin"
    outputs = [hancrf("crf_test", "-v1", "-m", model, input=f"中\n{c}\n").stdout for c in "国國"]
    assert outputs[1] == outputs[0].replace("国", "國")


@pytest.mark.parametrize(
    ("options", "files", "message"),
    [
        (("-a", "MIRA"), {}, "MIRA is not supported"),
        (("-a", "SVM"), {}, "unknown algorithm"),
        (("-c", "0"), {}, "positive"),
        (("-f", "99"), {}, "lower -f"),
        (("extra",), {}, "TEMPLATE TRAIN MODEL"),
        ((), {"train": "\n"}, "train is empty"),
        ((), {"train": "绿 x B\n茶 E\n香 x S\n"}, "train, line 2: 2 column"),
        ((), {"train": "绿\n茶\n"}, "needs a label"),
        ((), {"template": "U0:%x[0,2]"}, "train: the templates read 3"),
        ((), {"template": "B\nU0:%y"}, "template, line 2"),
        ((), {"save": lambda text: text.encode("gb18030")}, "train.*--encoding"),
    ],
)
def test_faults_are_named(options, files, message, learn, tmp_path):
    with pytest.raises(HancrfError, match=message):
        learn(*options, **files)
    assert not (tmp_path / "model").exists()


def test_an_unwritable_model_fails_before_training(learn, tmp_path):
    (tmp_path / "model.txt").mkdir()
    with pytest.raises(HancrfError, match="is a folder"):
        learn("-t", train="")


def test_ctrl_c_keeps_the_model_so_far_beside_the_finished_one(learn, tmp_path, monkeypatch):
    learn()
    finished, steps = (tmp_path / "model").read_bytes(), Lbfgs.steps

    def interrupted(*arguments):
        yield next(steps(*arguments))
        raise KeyboardInterrupt

    monkeypatch.setattr(Lbfgs, "steps", interrupted)
    learn(status=130)
    assert (tmp_path / "model").read_bytes() == finished
    assert read_model(tmp_path / "model.interrupted").state_weights.any()


def test_training_again_replaces_the_bin_that_hanlp_would_prefer(learn, tmp_path):
    files = {"train": "绿 B\n茶 M\n叶 E\n香 S\n", "template": "U0:%x[0,0]\nB"}
    learn("-t", **files)
    hancrf("convert", "model.txt", "model.txt.bin", "--to", "hanlp-bin")
    learn("-t", "-c", 10, **files)
    assert detect_format("model.txt.bin") == "hanlp-bin"
    new, cached = read_model("model.txt"), read_model("model.txt.bin")
    assert cached.transition_weights.tolist() == new.transition_weights.tolist()
