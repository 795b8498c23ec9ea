"""Outputs harm no input and leave nothing behind; inputs are answered as they arrive."""

import gzip
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from hancrf import HancrfError
from hancrf.interop.files import atomic_write, check_output, open_text, read_text
from hancrf.interop.streaming import answer_blocks, line_blocks


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("out").write_text("earlier")


def python(program, **options):
    prelude = "import os, signal\nfrom hancrf.interop.files import atomic_write\n"
    return subprocess.run([sys.executable, "-c", prelude + program], **options)


def assert_untouched():
    assert [path.name for path in Path().iterdir()] == ["out"]
    assert Path("out").read_text() == "earlier"


@pytest.mark.parametrize("name", ["list", "list.gz"])
@pytest.mark.parametrize("encoding", ["gb18030", "big5", "utf-16"])
def test_a_utf8_mark_outranks_the_encoding(name, encoding):
    for saved_as in ("utf-8-sig", encoding):
        with atomic_write(name) as stream:
            stream.write("茶葉\r\n".encode(saved_as))
        assert read_text(name, encoding) == "茶葉\n"


@pytest.mark.parametrize(
    "output", ["corpus/a", "corpus/new/model", "other/../corpus/a", "alias/a", "out", "hard"]
)
def test_an_output_in_an_input_folder_is_refused(output):
    Path("corpus").mkdir()
    Path("corpus/a").write_text("绿茶", "utf-8")
    Path("corpus/linked").symlink_to("../out")
    Path("alias").symlink_to("corpus")
    Path("hard").hardlink_to("corpus/a")
    with pytest.raises(HancrfError, match=r"inside the input folder|also an input"):
        check_output(output, "corpus")
    assert sorted(path.name for path in Path("corpus").iterdir()) == ["a", "linked"]
    check_output("corpus.model", "corpus")
    check_output("/dev/null", "/dev/null", "corpus")


def test_a_redirected_stream_counts_as_its_file(monkeypatch):
    with Path("out").open("r+") as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        monkeypatch.setattr(sys, "stdout", stream)
        for output, source in (("out", "-"), ("-", "out"), (f"/dev/fd/{stream.fileno()}", "out")):
            with pytest.raises(HancrfError, match="also an input"):
                check_output(output, source)


def test_a_read_only_file_is_not_replaced(monkeypatch):
    Path("out").chmod(0o444)
    if os.geteuid() == 0:  # root may write anything
        monkeypatch.setattr(os, "access", lambda path, mode: path.stat().st_mode & 0o200)
    with pytest.raises(HancrfError, match="read-only"):
        check_output("out")


def test_a_name_tells_the_truth_about_compression():
    with atomic_write("out.txt.gz") as stream:
        stream.write(b"tea")
    assert gzip.decompress(Path("out.txt.gz").read_bytes()) == b"tea"
    with pytest.raises(HancrfError, match=r"would not be a \.zip"):
        check_output("out.zip")


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "-"])
def test_a_log_that_the_shell_appends_to_keeps_its_lines(name):
    with Path("out").open("ab") as log:
        python(f"with atomic_write({name!r}) as s: s.write(b', later')", stdout=log, check=True)
    assert Path("out").read_text() == "earlier, later"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_kill_while_writing_leaves_nothing(number):
    killed = python(
        f"signal.signal({number:d}, signal.SIG_DFL)\n"
        "with atomic_write('out') as a, atomic_write('new') as b:\n"
        f"    a.write(bytes(100_000)); os.kill(os.getpid(), {number:d})"
    )
    assert killed.returncode == -number
    assert_untouched()


@pytest.mark.parametrize("handler", [signal.SIG_DFL, lambda number, frame: None])
def test_a_programs_signal_handler_is_left_as_it_was(handler, request):
    earlier = signal.signal(signal.SIGTERM, handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGTERM, earlier))
    with atomic_write("out"):
        assert (signal.getsignal(signal.SIGTERM) is handler) == callable(handler)
    assert signal.getsignal(signal.SIGTERM) is handler


@pytest.mark.parametrize(("name", "size"), [("out", 2000), ("out", 200_000), ("out.gz", 2000)])
def test_running_out_of_room_names_the_output_and_leaves_nothing(name, size):
    failed = python(
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        f"with atomic_write({name!r}) as stream: stream.write(os.urandom({size}))",
        capture_output=True,
        text=True,
    )
    assert failed.stderr.endswith(f"File too large: {name!r}\n")
    assert_untouched()


def test_a_flowing_pipe_gets_several_threads():
    both_at_work = threading.Barrier(2, timeout=30)

    def work(block):
        both_at_work.wait()
        return block

    reader, writer = os.pipe()
    os.write(writer, b"one\ntwo\n")
    os.close(writer)
    with open_text(f"/dev/fd/{reader}") as source:
        answers = list(answer_blocks(work, line_blocks(source, "pipe", 4), threads=2))
    os.close(reader)
    assert answers == [("one\n", 1), ("two\n", 2)]
