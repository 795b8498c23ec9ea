"""One segmenter in many threads and processes, and in a place that cannot be written."""

import copy
import gc
import multiprocessing
import os
import pickle
import random
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from hancrf import Segmenter
from hancrf.crf.support.heap import collector_paused


@pytest.fixture(scope="module")
def segmenter(tea):
    return tea.with_dictionary(["茶叶"])


@pytest.fixture(scope="module")
def texts():
    """Enough for several batches, with some too long for the short path."""
    choices = random.Random(0).choices
    return ["".join(choices("新茶叶片 a7🍵", k=n % 90 if n % 100 else 5000)) for n in range(2000)]


@pytest.fixture(scope="module")
def alone(segmenter, texts):
    return list(map(segmenter.segment, texts))


def test_threads_from_the_first_call_on(segmenter, texts, alone):
    unused, interval = copy.copy(segmenter), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(lambda _: list(map(unused.segment, texts)), range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert results == [alone] * 4


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_keeps_its_order(threads, segmenter, texts, alone):
    assert segmenter.segment_batch(iter(texts), threads=threads) == alone


def test_a_pickle_keeps_the_dictionary_and_not_the_compiled_tables(segmenter, texts, alone):
    data = pickle.dumps(segmenter)
    assert len(data) < 10_000
    assert list(map(pickle.loads(data).segment, texts)) == alone


def test_spawn(segmenter, texts, alone):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(Segmenter.segment_batch, segmenter, texts).result() == alone


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_fork_after_threads_have_run(segmenter, texts, alone):
    def cut_both_ways():
        sender.send((segmenter.segment_batch(texts, threads=2), segmenter.segment(texts[1])))

    segmenter.segment_batch(texts, threads=2)
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=cut_both_ways)
    child.start()
    sender.close()
    assert receiver.recv() == (alone, alone[1])
    child.join()


def test_an_install_with_nowhere_to_write(checkout, tea, tmp_path):
    package, no_caches = tmp_path / "hancrf", shutil.ignore_patterns("__pycache__")
    for source, target in (("pipeline", ""), ("crf", "crf"), ("interop", "interop")):
        shutil.copytree(checkout / source, package / target, ignore=no_caches)
    # A file where a folder is wanted stops root too, which permissions do not.
    for marker in list(package.rglob("__init__.py")):
        marker.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    (tmp_path / "model").write_bytes(pickle.dumps(tea))
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("NUMBA_", "XDG_"))}
    environment |= {"HOME": str(tmp_path / "home"), "PYTHONUTF8": "1"}
    before = set(tmp_path.rglob("*"))
    program = (
        "import pickle, hancrf.segmenting.decoder as decoder;"
        "print(decoder.__file__);"
        "print(*pickle.load(open('model', 'rb')).segment('新茶叶片'))"
    )
    result = subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    expected = [str(package / "segmenting" / "decoder.py"), "新茶 叶片"]
    assert result.stdout.splitlines() == expected, result.stderr
    assert set(tmp_path.rglob("*")) == before


def test_shared_words_are_the_right_ones_and_are_let_go(segmenter_of):
    pairs = segmenter_of("U", {"U": [1, 1, -9, 0]})
    draw = random.Random(0).randrange
    words = [chr(draw(0x4E00, 0x9000)) + chr(draw(0x4E00, 0x9000)) for _ in range(200_000)]
    kept, _ = pairs.segment("龘靐茶叶")
    assert pairs.segment("茶叶龘靐")[1] is kept
    for _ in range(2):
        assert pairs.segment_batch(["".join(words)]) == [words]
    alone = "".join(["龘", "靐"])
    assert sys.getrefcount(kept) == sys.getrefcount(alone)


@pytest.mark.parametrize("is_on", [True, False])
def test_calls_leave_the_garbage_collector_as_it_was(tea, is_on):
    (gc.enable if is_on else gc.disable)()
    try:
        tea.segment_batch(["新茶叶片"] * 40_000, threads=2)
        tea.index("新茶叶片")
        assert gc.isenabled() == is_on
    finally:
        gc.enable()


def test_a_pause_that_ends_as_another_begins_leaves_the_collector_on(monkeypatch):
    def look_and_lose_the_turn():
        monkeypatch.undo()
        seen = gc.isenabled()
        first.__exit__(None, None, None)
        return seen

    (first := collector_paused()).__enter__()
    monkeypatch.setattr(gc, "isenabled", look_and_lose_the_turn)
    try:
        with collector_paused():
            pass
        assert gc.isenabled()
    finally:
        gc.enable()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_child_forked_during_a_batch_collects_its_garbage():
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(not gc.isenabled()))
    with collector_paused():
        child.start()
    child.join()
    assert child.exitcode == 0
