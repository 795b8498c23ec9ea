import signal
import subprocess
import sys

import pytest

import hancrf


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text("商品 和 服务\n和服 很 美\n", "utf-8")
    return path


def test_piped_training_gives_plain_lines_and_the_reason_it_stopped(run, corpus, tmp_path):
    model = tmp_path / "new folder" / "m.hancrf"
    log = run("train", "-", "-o", model, input=corpus.read_text("utf-8")).stderr
    assert "space-separated words, 2 sentences" in log
    assert "pass 5: loss" in log
    assert "stopped: all 5 passes are done" in log
    assert "\x1b" not in log
    assert hancrf.load(model).segment("商品和服务") == ["商品", "和", "服务"]


def test_a_bad_output_fails_before_training(run, corpus):
    log = run("train", corpus, "-o", corpus / "m.hancrf", status=1).stderr
    assert log.startswith("hancrf: error: cannot write")
    assert len(log.splitlines()) == 1


def test_the_corpus_is_never_overwritten(run, corpus):
    assert "also an input" in run("train", corpus, "-o", corpus, status=1).stderr
    assert corpus.read_text("utf-8").startswith("商品")


def test_a_corpus_must_be_given(run, tmp_path):
    assert "--corpus NAME" in run("train", "-o", tmp_path / "m", status=1).stderr


def test_a_model_that_its_format_cannot_hold_is_not_lost(run, corpus, tmp_path):
    (tmp_path / "template").write_text("U0:%x[0,0]\nB1:%x[0,0]")
    options = ["--preset", "classic", "--template", tmp_path / "template"]
    log = run("train", corpus, "-o", tmp_path / "cws.bin", *options, status=1).stderr
    assert "one transition matrix" in log
    assert hancrf.load(tmp_path / "cws.unexported.hancrf").segment("很美") == ["很", "美"]


def test_a_second_corpus_does_not_replace_the_first(run, tmp_path):
    # Neither name is known, so nothing could be downloaded.
    log = run("train", "--corpus", "one", "--corpus", "two", "-o", tmp_path / "m", status=1).stderr
    assert "--corpus takes one value" in log


def test_ctrl_c_keeps_the_model_so_far_and_the_finished_one(standin, tmp_path):
    model, corpus = tmp_path / "m.hancrf", standin / "training" / "msr_training.utf8"
    model.write_text("finished")
    command = [sys.executable, "-m", "hancrf", "train", corpus, "-o", model, "--preset", "classic"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A background job inherits "ignore Ctrl-C".
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        next(line for line in process.stderr if line.startswith("iteration 10"))
        process.send_signal(signal.SIGINT)
        assert "stopped: interrupted" in process.stderr.read()
    assert process.returncode == 130
    assert model.read_text() == "finished"
    assert hancrf.load(tmp_path / "m.interrupted.hancrf").model.metadata["interrupted"]


def test_raw_text_as_a_corpus_is_pointed_to_raw(run, tmp_path):
    (tmp_path / "reviews.txt").write_text("这款手机的性价比很高，送货也很快\n" * 3, "utf-8")
    refusal = run("train", tmp_path / "reviews.txt", "-o", tmp_path / "m", status=1).stderr
    assert "is not segmented" in refusal
    assert "put --raw before each file" in refusal
