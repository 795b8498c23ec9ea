"""`segment` and `crf_test` among other programs: pipes, redirections and their versions."""

import gzip
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import hancrf
from hancrf.interop.crfpp.column_files import whole_sentences
from hancrf.interop.streaming import Block

EXCHANGES = {
    "segment": ("绿茶很香\n", "绿茶 很 香\n"),
    "crf_test": ("绿\n茶\n\n", "绿\tB\n茶\tE\n\n"),
}
MAIN = "from hancrf.cli.app import main; main()"
# There a pipe says that it can seek, and select refuses it.
AS_ON_WINDOWS = """
import io, select, sys
class Pipe(io.FileIO):
    def seekable(self): return True
    def tell(self): return 0
def refuse(*arguments): raise OSError("not a socket")
sys.stdin, select.select = io.TextIOWrapper(io.BufferedReader(Pipe(0))), refuse
"""

either_command = pytest.mark.parametrize("command", EXCHANGES)


@pytest.fixture(autouse=True)
def model(checkout, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(checkout / "tests" / "interop" / "released" / "version-1.hancrf", "m")


@either_command
@pytest.mark.parametrize("prelude", ["", AS_ON_WINDOWS], ids=["posix", "windows"])
def test_a_sentence_is_answered_at_once_and_so_is_a_fault(command, prelude):
    question, answer = (text.encode() for text in EXCHANGES[command])
    arguments = [sys.executable, "-c", prelude + MAIN, command, "-m", "m"]
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(arguments, env=environment, **pipes) as child:
        deadlock = threading.Timer(120, child.kill)
        deadlock.start()
        try:
            # The second write stops in the middle of a character of the next sentence.
            for sent in (question, question + question[:2], question[2:]):
                os.write(child.stdin.fileno(), sent)
                assert child.stdout.read(len(answer)) == answer
            os.write(child.stdin.fileno(), b"\xff\n\n")
            assert child.wait() == 1
        finally:
            deadlock.cancel()
        assert b"is not utf-8" in child.stderr.read()


def test_sentences_are_whole_and_numbered_wherever_a_block_ends():
    lines = ["a\n", "b\n", " \t\n", "c\n", "\n", "\n", "d\n"]
    for cut in range(1, len(lines)):
        blocks = [Block("".join(lines[:cut]), 1), None, Block("".join(lines[cut:]), cut + 1)]
        found = list(filter(None, whole_sentences(blocks)))
        assert "".join(block.text for block in found) == "".join(lines)
        for text, first_line in found:
            assert "".join(lines[first_line - 1 :]).startswith(text)
            assert first_line == 1 or lines[first_line - 2].isspace()


@either_command
def test_output_to_gzip_and_to_a_log(command, run):
    question, answer = EXCHANGES[command]
    run(command, "-m", "m", "-o", "out.txt.gz", input=question)
    assert gzip.decompress(Path("out.txt.gz").read_bytes()).decode() == answer
    Path("log").write_text("earlier\n")
    with Path("log").open("ab") as log:
        arguments = [sys.executable, "-c", MAIN, command, "-m", "m", "-o", "/dev/stdout"]
        subprocess.run(arguments, input=question.encode(), stdout=log, check=True)
    assert Path("log").read_text("utf-8") == "earlier\n" + answer


@either_command
@pytest.mark.parametrize("has_text", [False, True])
def test_the_binary_that_a_text_model_stands_for_is_an_input(command, has_text, run):
    before = Path("m").read_bytes()
    for name in ["m.txt.bin", "m.txt"][: 1 + has_text]:
        shutil.copy("m", name)
    refused = run(command, "-m", "m.txt", "-o", "m.txt.bin", input="茶\n", status=1)
    assert "m.txt.bin is also an input" in refused.stderr
    assert Path("m.txt.bin").read_bytes() == before


def test_a_model_cannot_replace_a_file_of_its_corpus_folder(run):
    Path("corpus").mkdir()
    Path("corpus/a.txt").write_text("绿茶 很 香\n", "utf-8")
    assert "input folder" in run("train", "corpus", "-o", "corpus/a.txt", status=1).stderr
    assert Path("corpus/a.txt").read_text("utf-8") == "绿茶 很 香\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has a disk that is full")
@pytest.mark.parametrize(("output", "name"), [("-", "standard output"), ("/dev/full", "/dev/full")])
def test_a_full_disk_is_one_line_that_names_the_output(output, name):
    arguments = [sys.executable, "-c", MAIN, "segment", "-m", "m", "-o", output]
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"}
    with Path("/dev/full").open("wb") as full:
        options = {"stdout": full, "stderr": subprocess.PIPE, "env": environment}
        result = subprocess.run(arguments, input=b"tea\n", **options)
    assert result.returncode == 1
    assert result.stderr.decode().endswith(f"hancrf: error: {name}: No space left on device\n")


@pytest.mark.parametrize(
    "arguments", ["--version", "crf_learn --version", "crf_learn -v", "crf_test --version"]
)
def test_version(arguments, run):
    assert run(*arguments.split()).stdout == f"hancrf {hancrf.__version__}\n"
