"""The Makefile runs a stage when its inputs or settings change, and only then."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CORPUS = "绿茶 很 香\n我 爱 喝 红茶\n新茶 叶片 很 嫩\n他 用 电脑 记账\n" * 5
STAGES = ("data", "train", "eval", "export")
COMMANDS = ["data", "train", "eval", "convert"]


@pytest.fixture
def make(checkout, need, tmp_path, monkeypatch):
    """Run make over dummy sources, with the real hancrf and no real pip; return what it ran."""
    need(shutil.which("make"), "make is absent")
    monkeypatch.chdir(tmp_path)
    for name in ("MAKEFLAGS", "MAKELEVEL", "HANCRF_DATA"):
        monkeypatch.delenv(name, raising=False)
    shutil.copy(checkout / "Makefile", ".")
    for name in ("pyproject.toml", "crf/a.py", "interop/a.py", "pipeline/a.py"):
        write(name, "")
    write("my corpus.txt", CORPUS)
    hancrf = f'echo "$1" >> log; exec {shlex.quote(sys.executable)} -m hancrf "$@"'
    for name, script in (("pip", "echo pip >> log"), ("hancrf", hancrf)):
        write(f".venv/bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def run_make(*targets, source="my corpus.txt", status=0):
        log = write("log", "")
        command = ["make", *targets, "CORPUS=pku98", f"SOURCE={source}"]
        result = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert result.returncode == status, result.stderr
        # Age everything alike, so that what is written next is newer on any file system's clock.
        for path in tmp_path.rglob("*"):
            earlier = path.stat().st_mtime_ns - 10**10
            os.utime(path, ns=(earlier, earlier))
        return log.read_text("utf-8").split()

    return run_make


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def test_setup_installs_again_only_for_new_settings_or_another_set_of_files(make):
    assert make("setup") == ["pip"]
    write("crf/a.py", "edited = True")
    write("crf/__pycache__/a.pyc", "")
    assert make("setup") == []
    added = write("crf/b.py", "")
    assert make("setup") == ["pip"]
    added.unlink()
    assert make("setup") == ["pip"]
    write("pyproject.toml", "# edited")
    assert make("setup") == ["pip"]
    assert make("setup", "EXTRAS=hanlp") == ["pip"]
    assert make("setup", "EXTRAS=hanlp") == []


def test_a_model_is_remade_when_the_code_changes(make):
    make("train")
    write("crf/a.py", "edited = True")
    assert make("train") == ["train"]
    Path("interop/a.py").unlink()
    assert make("train") == ["pip", "train"]


def test_stages_rerun_only_with_cause(make):
    assert make("demo") == ["pip", *COMMANDS]
    assert "F1:100.00" in Path("data/pku98/standard/eval.txt").read_text("utf-8")
    assert make(*STAGES) == []
    assert make(*STAGES, source="") == []

    write("copy.txt", CORPUS)
    assert make(*STAGES, source="copy.txt") == ["data"]
    Path("data/pku98/gold.txt").unlink()
    assert make(*STAGES, source="copy.txt") == ["data", "eval"]
    Path("data/pku98/standard/cws.txt.bin").unlink()
    assert make(*STAGES, source="copy.txt") == ["convert"]

    write("copy.txt", "红茶 很 甜\n" + CORPUS)
    assert make("train", source="copy.txt") == ["data", "train"]
    assert make("train", "PRESET=classic", source="") == ["train"]
    assert make("train", source="") == []


def test_a_failed_stage_is_not_taken_for_done(make):
    make("data")
    for _ in range(2):
        assert make("train", source="absent.txt", status=2) == ["data"]
    write("data/pku98/standard/model.hancrf", "not a model")
    for _ in range(2):
        assert make("eval", status=2) == ["eval"]


def test_a_taught_model_is_remade_when_its_raw_text_or_teacher_changes(make):
    make("data")
    script = 'echo "$*" >> log; for last; do :; done; mkdir -p ${last%/*}; touch $last'
    write(".venv/bin/hancrf", f"#!/bin/sh\n{script}\n")
    write("raw/a.txt", "一")
    taught = ("train", "RAW=raw", "TEACHER=one/bert")
    assert " --raw raw --teacher one/bert " in " ".join(ran := make(*taught)) and "pip" in ran
    assert make(*taught) == []
    write("raw/b.txt", "二")
    assert "train" in make(*taught)
    assert "other/bert" in make(*taught, "TEACHER=other/bert")
    assert "--raw" not in (ran := make("train")) and "train" in ran


def test_a_tagger_has_stages_and_files_of_its_own(make):
    write("my corpus.txt", CORPUS.replace(" ", "/n ").replace("\n", "/v\n"))
    make("train")
    assert make("train", "eval", "export", "TASK=pos") == COMMANDS[1:]
    assert "100.00" in Path("data/pku98/pos-standard/eval.txt").read_text("utf-8")
    assert Path("data/pku98/pos-standard/pos.txt.bin").is_file()
    assert make("export", "TASK=pos") == make("train") == []
