import json
import os
import shutil
import unicodedata
from threading import Thread

import pytest
from click.testing import CliRunner

import hancrf
from hancrf.cli.app import app
from hancrf.cli.printing import aligned

CRF_LINE = "P:82.30 R:81.42 F1:81.85 OOV-R:70.22 IV-R:86.50"


@pytest.fixture
def command(golden, tmp_path, monkeypatch):
    """Runs a command line among copies of the golden files, and gives its output."""
    for name in ("gold.txt", "words.txt", "train.txt", "input.txt", "hanlp-crf.out"):
        shutil.copyfile(golden / "segmentation" / name, tmp_path / name)
    for kind in ("crf", "perceptron"):
        shutil.copyfile(golden / "segmentation" / f"hanlp-{kind}.bin", tmp_path / f"{kind}.bin")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HANCRF_DATA", str(tmp_path / "data"))

    def invoke(line, *more):
        result = CliRunner().invoke(app, [*line.split(), *map(str, more)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke


def test_eval_ends_with_hanlp_s_line(command):
    assert command("eval -m crf.bin gold.txt --words words.txt").splitlines()[-1] == CRF_LINE


def test_eval_compares_models_with_the_first(command, tmp_path):
    line = "eval -m crf.bin -m perceptron.bin -m crf.bin gold.txt --words words.txt"
    first, second, same = json.loads(command(line, "--json"))["results"]
    assert (first["line"], first["against_first"]) == (CRF_LINE, None)
    assert first["f1_interval"][0] < first["f1"] < first["f1_interval"][1]
    assert first["bytes"] == (tmp_path / "crf.bin").stat().st_size
    assert second["against_first"]["f1"] == pytest.approx(81.14 - 81.85, abs=0.01)
    assert same["against_first"] == {"f1": 0, "interval": [0, 0], "p_value": 1}
    row = next(row for row in command(line).splitlines() if row.startswith("perceptron.bin"))
    assert row.split()[1:4] == ["80.97", "81.31", "81.14"]


def test_eval_can_score_the_default_cut(command, tmp_path):
    command("segment -m crf.bin input.txt -o default.out")
    (result,) = json.loads(command("eval -m crf.bin gold.txt --safeguards --json"))["results"]
    assert result["line"] + "\n" == command("score gold.txt default.out")
    assert "|cut:safeguards|" in result["signature"]


def test_a_model_and_a_gold_in_gb18030(command, golden, tmp_path):
    shutil.copyfile(golden / "segmentation" / "crfpp.model.txt", "model.txt")
    for name in ("model.txt", "gold.txt"):
        (tmp_path / f"gb-{name}").write_text((tmp_path / name).read_text("utf-8"), "gb18030")
    line = command("eval -m model.txt gold.txt").splitlines()[-1]
    both = command("eval -m gb-model.txt -m model.txt gb-gold.txt --encoding gb18030")
    assert both.splitlines()[-2:] == [line, line]
    explained = command("explain -m model.txt 商品和服务")
    assert command("explain -m gb-model.txt --encoding gb18030 商品和服务") == explained


def test_score_prints_only_the_line_and_names_other_text(command, run, tmp_path):
    assert command("score gold.txt hanlp-crf.out --words words.txt") == CRF_LINE + "\n"
    lines = (tmp_path / "hanlp-crf.out").read_text("utf-8").splitlines()
    lines[4] += " 了"
    result = run("score", "gold.txt", "-", "--json", input="\n".join(lines))
    assert json.loads(result.stdout)["other_text"] == ["line 5"]
    assert json.loads(result.stdout)["iv_recall"] is None
    assert "other text" in result.stderr


def test_outputs_get_the_paired_tests_that_their_models_get(command):
    command("segment -m perceptron.bin input.txt --exact -o other.out")
    line = "score gold.txt hanlp-crf.out other.out --words words.txt"
    outputs = json.loads(command(line, "--json"))["results"]
    models = command("eval -m crf.bin -m perceptron.bin gold.txt --words words.txt --json")
    for output, model in zip(outputs, json.loads(models)["results"], strict=True):
        for name in ("line", "f1_interval", "against_first"):
            assert output[name] == model[name]
        assert output["bytes"] is output["characters_per_second"] is None
    lines = command(line).splitlines()
    assert lines[-2:] == [CRF_LINE, outputs[1]["line"]]
    assert lines[2].split()[-6:] == ["first", "p", "OOV", "rate", "OOV-R", "IV-R"]
    assert lines[4].split()[:4] == ["other.out", "80.97", "81.31", "81.14"]


@pytest.mark.parametrize(
    "line", ["score gold.txt gold.txt", "score gold.txt gold.txt gold.txt", "eval gold.txt"]
)
def test_nan_is_explained_where_there_is_no_word_list(command, line):
    assert command(line).endswith(" IV-R:NaN\n")
    assert "nothing to count" in CliRunner().invoke(app, line.split()).output
    assert "NaN" not in CliRunner().invoke(app, [*line.split(), "--words", "words.txt"]).output


def test_with_no_model_named_the_ready_one_is_used(command):
    assert command("eval gold.txt").split()[-5:] == command("eval -m ready gold.txt").split()[-5:]
    assert json.loads(command("eval gold.txt --json"))["results"][0]["name"] == "ready"
    assert command("analyze input.txt") == command("segment input.txt")


def test_a_piped_model_has_its_size(command, tmp_path):
    model = (tmp_path / "crf.bin").read_bytes()
    os.mkfifo("pipe")
    Thread(target=(tmp_path / "pipe").write_bytes, args=[model], daemon=True).start()
    (result,) = json.loads(command("eval -m pipe gold.txt --words words.txt --json"))["results"]
    assert (result["bytes"], result["line"]) == (len(model), CRF_LINE)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eval -m crf.bin", "give a GOLD file or --corpus"),
        ("eval -m crf.bin input.txt", "input.txt is not segmented"),
        ("eval -m crf.bin gold.txt --corpus pku98", "leave out GOLD"),
        ("eval -m crf.bin --corpus pku99", "unknown corpus 'pku99'"),
        ("eval -m crf.bin gold.txt --report gold.txt", "also an input"),
        ("eval -m crf.bin gold.txt --report gold.txt/r.html", "cannot write"),
        ("eval -m gold.txt crf.bin", "gold.txt: this is not a hancrf"),
        ("eval -m crf.bin gold.txt --errors gold.txt", "also an input"),
        ("eval -m crf.bin gold.txt --errors r.html --report r.html", "write to another file"),
        ("eval -m crf.bin gold.txt --errors -", "give --errors a file"),
        ("eval -m crf.bin -m crf.bin gold.txt --errors e.tsv", "only that model"),
        ("score gold.txt - -", "both be standard input"),
        ("score gold.txt gold.txt train.txt", "train.txt, line 1: other text"),
        ("baselines gold.txt", "--train FILE or --corpus"),
        ("score - -", "both be standard input"),
    ],
)
def test_refusals(command, line, message):
    with pytest.raises(hancrf.HancrfError, match=message):
        command(line)


def test_baselines_and_their_report(command, tmp_path):
    results = json.loads(command("baselines gold.txt --train train.txt --json --report r.html"))
    f1 = {result["name"]: result["f1"] for result in results["results"]}
    assert f1.keys() == {"CRF", "maximum matching", "HMM", "perceptron"}
    assert f1["CRF"] > f1["perceptron"] > f1["HMM"] > f1["maximum matching"] > 50
    assert len({result["provenance"]["train"] for result in results["results"]}) == 1
    assert (tmp_path / "r.html").read_text("utf-8").count("<polyline") == 4


def test_every_output_calls_a_stand_in_so(command, shared, tmp_path):
    command("data cityu --source", shared / "data" / "icwb2-data-standin.zip")
    command("train --corpus cityu -o m.hancrf")
    shutil.copy("data/cityu/gold.txt", "copy.txt")
    for gold in ("--corpus cityu", "copy.txt"):
        text = command(f"eval -m m.hancrf {gold} --report r.html")
        page = (tmp_path / "r.html").read_text("utf-8")
        for output in (text, page, command(f"eval -m m.hancrf {gold} --json")):
            assert "|data:stand-in|" in output
            assert "not SIGHAN 2005 scores" in output
        assert "<polyline" in page
    assert "cityu stand-in" in command("inspect m.hancrf")


def test_a_model_with_a_lexicon_is_not_passed_off_as_its_preset(command, tmp_path):
    command("train train.txt --lexicon words.txt -o m.hancrf")
    assert "+lexicon|" in command("eval -m m.hancrf gold.txt --train train.txt --report r.html")
    assert "<polyline" not in (tmp_path / "r.html").read_text("utf-8")


def test_explain_shows_the_cut_and_keeps_controls_out_of_the_terminal(command):
    text = "商品和服务\x1b[2J"
    lines = command("explain -m crf.bin", text).splitlines()
    assert lines[0] == " / ".join(hancrf.load("crf.bin").segment(text)).replace("\x1b", r"\x1b")
    assert "\x1b" not in "".join(lines)
    assert sum(map(float, lines[3].split()[2:])) == pytest.approx(1, abs=0.002)
    assert "a safeguard" in command("explain -m crf.bin USB")


def test_inspect(command, golden):
    lines = [line.split() for line in command("inspect crf.bin").splitlines()]
    assert ["format", "HanLP", "CRF", "binary"] in lines
    assert ["labels", "B", "E", "M", "S"] in lines
    assert ["crfpp", "yes"] in lines
    from_b = hancrf.load("crf.bin").model.transition_weights[0, 0]
    assert ["B", *(f"{weight:.2f}" for weight in from_b)] in lines
    tagging = [
        line.split() for line in command("inspect", golden / "tagging" / "crfpp.model").splitlines()
    ]
    assert ["hanlp", "no:"] in [line[:2] for line in tagging]


def test_wide_characters_line_up():
    def width(line):
        marks = sum(map(bool, map(unicodedata.combining, line)))
        return len(line) + sum(unicodedata.east_asian_width(each) in "WF" for each in line) - marks

    lines = aligned([["绿茶", "1"], ["tea", "茶"], ["ＵＳＢ", "22"], ["e\u0301\t", "🍵"]])
    assert set(map(width, lines)) == {10}


def test_a_gb18030_gold_is_scored_with_what_segment_wrote(command, tmp_path):
    for name in ("gold.txt", "input.txt", "words.txt"):
        (tmp_path / f"gb-{name}").write_text((tmp_path / name).read_text("utf-8"), "gb18030")
    command("segment -m crf.bin gb-input.txt --encoding gb18030 --exact -o out.txt")
    line = "score gb-gold.txt out.txt --encoding gb18030"
    with pytest.raises(hancrf.HancrfError, match=r"out\.txt.*--output-encoding"):
        command(line)
    line += " --output-encoding utf-8 --words"
    assert command(line, "gb-words.txt") == CRF_LINE + "\n"
    with pytest.raises(hancrf.HancrfError, match=r"words\.txt.*--words-encoding"):
        command(line, "words.txt")
    assert command(line, "words.txt", "--words-encoding", "utf-8") == CRF_LINE + "\n"
    line = "eval -m crf.bin gb-gold.txt --encoding gb18030 --words words.txt --words-encoding utf-8"
    assert command(line).splitlines()[-1] == CRF_LINE


def test_an_output_that_is_valid_in_the_wrong_encoding_is_explained(command, tmp_path):
    (tmp_path / "gold.txt").write_text("绿茶 好喝\n", "gb18030")
    (tmp_path / "out.txt").write_text("绿茶 好喝\n", "utf-8")
    with pytest.raises(hancrf.HancrfError, match=r"other text.*--output-encoding utf-8"):
        command("score gold.txt out.txt --encoding gb18030")


def test_json_lines_from_segment_read_back(command):
    command("segment -m crf.bin input.txt --exact --format jsonl --confidence -o out.jsonl")
    assert command("score gold.txt out.jsonl --words words.txt") == CRF_LINE + "\n"
    assert "F1:100.00" in command("score out.jsonl hanlp-crf.out")


@pytest.mark.parametrize("line", ["score gold.txt hanlp-crf.out", "eval -m crf.bin gold.txt"])
def test_commands_say_how_many_entries_they_read(command, tmp_path, line):
    (tmp_path / "two.txt").write_text("词语,词频\n绿茶,3\nGreen Tea,2\n", "utf-8")
    result = CliRunner().invoke(app, [*line.split(), "--words", "two.txt"])
    assert "two.txt: 2 entries" in result.stderr


def test_a_report_never_replaces_a_file_in_an_input_folder(command, tmp_path):
    (tmp_path / "golds").mkdir()
    shutil.copy("gold.txt", "golds/a.txt")
    for inputs in ("golds", "gold.txt --train golds"):
        with pytest.raises(hancrf.HancrfError, match="input"):
            command(f"eval -m crf.bin {inputs} --report golds/a.txt")
    assert (tmp_path / "golds/a.txt").read_bytes() == (tmp_path / "gold.txt").read_bytes()
