"""`hancrf segment`. Only what needs real pipes runs in a child process."""

import gzip
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from hancrf import Segmenter
from hancrf.cli.app import main
from hancrf.crf.model import Model
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import parse_templates
from hancrf.segmenting import cutter, stream

COMMAND = [sys.executable, "-m", "hancrf", "segment", "-m", "m"]
TEXT, WORDS = "新茶叶片\n\n 上ab 🍵\n", "新茶 叶片\n\n上 ab 🍵\n"


@pytest.fixture(autouse=True)
def tea(tmp_path, monkeypatch):
    """The model `m` cuts 新茶/叶片, and prefers every other character alone."""
    keys = Strings.of(["U", "U:新", "U:茶", "U:叶", "U:片"])
    weights = np.array([[0, 0, -1, 0.5], *[[2, 0, 0, 0], [0, 2, 0, 0]] * 2])
    templates, none = parse_templates(["U", "U:%x[0,0]"]), np.empty((0, 4, 4))
    segmenter = Segmenter(Model(tuple("BEMS"), templates, keys, weights, Strings.of([]), none))
    monkeypatch.chdir(tmp_path)
    segmenter.save("m")
    Path("in.txt").write_bytes(TEXT.encode())
    return segmenter


@pytest.fixture
def segment(monkeypatch, capfd):
    """The output, or with `fails` the one line of error."""

    def call(*arguments, stdin=b"", fails=False):
        model = [] if "-m" in arguments else ["-m", "m"]
        monkeypatch.setattr(sys, "argv", ["hancrf", "segment", *model, *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stopped:
            main()
        output, errors = capfd.readouterr()
        assert stopped.value.code == int(fails), errors
        if fails:
            (output,) = [line for line in errors.splitlines() if "compiling" not in line]
        return output

    return call


def test_a_line_out_for_each_line_in(segment):
    Path("more.gz").write_bytes(gzip.compress("叶片".encode()))
    assert segment(stdin=TEXT.encode()) == WORDS
    assert segment("more.gz", "-", "in.txt", stdin="新茶".encode()) == "叶片\n新茶\n" + WORDS


@pytest.mark.parametrize(("format", "blank"), [("text", "\n"), ("bmes", "\n"), ("jsonl", None)])
def test_no_lines_and_only_blank_lines(format, blank, segment):
    assert segment("--format", format) == segment("--format", format, stdin=b"\xef\xbb\xbf") == ""
    blank = blank or '{"words":[],"starts":[],"ends":[]}\n'
    assert segment("--format", format, stdin=b"\n \n") == blank * 2


def test_only_line_ends_end_a_line(segment):
    assert segment(stdin="上\u2028上\x0c上\x85上\n".encode()) == "上 上 上 上\n"


def test_json_lines(segment):
    assert list(map(json.loads, segment("in.txt", "--format", "jsonl").splitlines())) == [
        {"words": ["新茶", "叶片"], "starts": [0, 2], "ends": [2, 4]},
        {"words": [], "starts": [], "ends": []},
        {"words": ["上", "ab", "🍵"], "starts": [1, 2, 5], "ends": [2, 4, 6]},
    ]


def test_confidences_and_best_cuts_are_the_librarys(segment, tea):
    output = segment("in.txt", "--format", "jsonl", "--confidence", "--nbest", 2)
    for line, record in zip(TEXT.splitlines(), map(json.loads, output.splitlines()), strict=True):
        expected = [probability for _, probability in tea.confidences(line)]
        assert record["confidences"] == pytest.approx(expected, abs=1e-6)
        assert [(cut["words"], cut["probability"]) for cut in record["nbest"]] == tea.nbest(line, 2)


def test_bmes_columns(segment):
    output = segment("--format", "bmes", stdin="新茶 abc\n\n🍵\n".encode())
    assert output == "新\tB\n茶\tE\na\tB\nb\tM\nc\tE\n\n\n🍵\tS\n\n"


def test_dictionaries_and_exact(segment):
    Path("one").write_text("茶叶 3 n\n", "utf-8-sig")
    Path("two").write_text("上ab\n", "utf-8")
    assert segment("in.txt", "--dict", "one", "--dict", "two") == "新 茶叶 片\n\n上ab 🍵\n"
    assert segment("--exact", stdin=b"ab\n") == "a b\n"


def test_an_entry_is_a_rule_only_when_forced(segment):
    Path("d").write_text("茶", "utf-8")
    assert segment("--dict", "d", stdin="新茶".encode()) == "新茶\n"
    assert segment("--dict", "d", "--force-dict", stdin="新茶".encode()) == "新 茶\n"
    assert "--dict" in segment("--force-dict", fails=True)


def test_a_space_inside_a_word_is_told_from_one_that_ends_it(segment):
    Path("d").write_text("Green Tea 5 nz", "utf-8")
    options = {"stdin": "上Green Tea Pot".encode()}
    assert segment("--dict", "d", **options) == "上 Green▁Tea Pot\n"
    assert "▁\tM" in segment("--dict", "d", "--format", "bmes", **options)
    assert (
        "Green Tea" in json.loads(segment("--dict", "d", "--format", "jsonl", **options))["words"]
    )


def test_an_index_has_the_words_inside_words(segment):
    Path("d").write_text("新茶叶片", "utf-8")
    options = "--dict", "d", "--force-dict", "--index"
    text = "\n上新茶叶片\n".encode()
    assert segment(*options, stdin=text) == "\n上 新茶叶片 新茶 叶片\n"
    record = json.loads(segment(*options, "--format", "jsonl", stdin=text).splitlines()[1])
    assert (record["starts"], record["ends"]) == ([0, 1, 1, 3], [1, 5, 3, 5])
    assert "overlap" in segment(*options, "--format", "bmes", fails=True)


def test_a_utf8_dictionary_beside_gb18030_text(segment, run):
    Path("gb.txt").write_text("新茶叶片\n", "gb18030")
    Path("marked").write_text("茶叶\n上\n", "utf-8-sig")
    Path("plain").write_text("茶叶\n上\n", "utf-8")
    arguments = "gb.txt", "--encoding", "gb18030", "--dict"
    assert segment(*arguments, "marked") == "新 茶叶 片\n"
    assert "--dict-encoding" in segment(*arguments, "plain", fails=True)
    result = run("segment", "-m", "m", *arguments, "plain", "--dict-encoding", "utf-8")
    assert result.stdout == "新 茶叶 片\n"
    assert "plain: 2 entries" in result.stderr


def test_exact_writes_the_golden_cut(segment, golden):
    folder = golden / "segmentation"
    segment("-m", folder / "hanlp-crf.bin", folder / "input.txt", "--exact", "-o", "new/out")
    expected = (folder / "hanlp-crf.out").read_bytes()
    assert Path("new/out").read_bytes() == expected.replace(b"  ", b" ")


@pytest.mark.parametrize("block", [1, 5, 1 << 19])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("utf-8", "\ufeff"), ("gb18030", "\ufeff"), ("gb18030", ""), ("utf-16", "")],
)
def test_marks_line_ends_and_encodings_wherever_a_block_ends(
    encoding, mark, block, segment, monkeypatch
):
    monkeypatch.setattr(stream, "_BLOCK_BYTES", block)
    Path("saved").write_bytes((mark + TEXT.replace("\n", "\r\n") * 5).encode(encoding))
    assert segment("saved", "--encoding", encoding, "--threads", 2) == WORDS * 5


def test_big5(segment):
    assert segment("--encoding", "big5", stdin="新茶燈\n".encode("big5")) == "新茶 燈\n"


@pytest.mark.parametrize("block", [4, 1 << 19])
@pytest.mark.parametrize(("encoding", "fault"), [("utf-8", b"\xb2\xe8"), ("utf-16", b"\xdc\xdc")])
def test_a_bad_byte_is_placed_and_the_earlier_output_kept(
    encoding, fault, block, segment, monkeypatch
):
    monkeypatch.setattr(stream, "_BLOCK_BYTES", block)
    Path("bad.txt").write_bytes(TEXT.encode(encoding) + fault + b"\n\n")
    Path("out").write_text("earlier")
    error = segment("bad.txt", "--encoding", encoding, "-o", "out", fails=True)
    assert f"bad.txt, line 4 is not {encoding} text" in error
    assert "--encoding" in error
    assert Path("out").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.txt absent.txt", "absent.txt: No such file"),
        ("in.txt .", ". is a folder"),
        ("-m absent", "absent"),
        ("-m in.txt", "in.txt"),
        ("--dict absent", "absent: No such file"),
        ("in.txt -o in.txt", "also an input"),
        ("in.txt -o m", "also an input"),
        ("in.txt -o in.txt/out", "cannot write"),
        ("in.txt --encoding klingon", "unknown --encoding"),
        ("in.txt --encoding utf-16", "in.txt, line 1 is not utf-16"),
        ("--confidence", "need --format jsonl"),
        ("--nbest 2", "need --format jsonl"),
    ],
)
def test_a_users_error_is_one_line(arguments, message, segment):
    assert message in segment(*arguments.split(), fails=True)
    assert sorted(path.name for path in Path().iterdir()) == ["in.txt", "m"]


def test_a_tagging_model_is_refused_by_its_labels(segment, golden):
    error = segment("-m", golden / "tagging" / "crfpp.model", fails=True)
    assert "crfpp.model: the model's labels are ADJ ADP" in error


def test_a_line_over_the_limit_is_placed(segment, monkeypatch):
    monkeypatch.setattr(cutter, "MAX_TEXT_LENGTH", 10)
    monkeypatch.setattr(stream, "_BLOCK_BYTES", 4)
    assert segment(stdin=b"a" * 10 + b"\n") == "a" * 10 + "\n"
    error = segment(stdin=b"a\n" + b"a" * 11 + b"\n", fails=True)
    assert "standard input, line 2 is over the limit of 10 characters" in error


def test_each_line_is_answered_before_the_next_whatever_the_locale():
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    ascii_locale.pop("PYTHONUNBUFFERED", None)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "--threads", "2"], env=ascii_locale, **pipes) as child:
        for line, words in zip(TEXT.splitlines(True), WORDS.splitlines(True), strict=True):
            child.stdin.write(line.encode())
            child.stdin.flush()
            assert child.stdout.readline().decode() == words
    assert child.returncode == 0


def test_a_reader_that_leaves_early_causes_no_complaint():
    Path("long.txt").write_text(TEXT * 100_000, "utf-8")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "long.txt"], **pipes) as child:
        assert child.stdout.readline().decode() == "新茶 叶片\n"
        child.stdout.close()
        assert [line for line in child.stderr if b"compiling" not in line] == []


def test_a_usage_error_shows_control_characters_as_text(run):
    assert "(\\x1b]0;茶)" in run("explain", "茶", "\x1b]0;茶", status=2).stderr
