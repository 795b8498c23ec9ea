"""Fixtures for the reference material and the real peers, which a checkout may not have."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import settings

import hancrf
from hancrf.corpora.reading import read_corpus
from hancrf.downloads.catalogue import installed_demo

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

CHECKOUT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def need():
    """Skip for want of something, unless HANCRF_REQUIRE (as in CI) says that it must be there."""

    def check(present, reason):
        if not present:
            (pytest.fail if os.environ.get("HANCRF_REQUIRE") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def checkout():
    return CHECKOUT


@pytest.fixture(scope="session")
def shared(need):
    folder = CHECKOUT.parent / "shared"
    need((folder / "golden").is_dir(), "the reference material in ../shared is absent")
    return folder


@pytest.fixture(scope="session")
def golden(shared):
    return shared / "golden"


@pytest.fixture(scope="session")
def standin(shared, tmp_path_factory):
    """The unpacked icwb2-data folder, whose training files are stand-ins."""
    folder = tmp_path_factory.mktemp("standin")
    with zipfile.ZipFile(shared / "data" / "icwb2-data-standin.zip") as archive:
        archive.extractall(folder)
    return folder / "icwb2-data"


@pytest.fixture(scope="session")
def pku98():
    """People's Daily from the demo extra, which every clone has: its training text and gold."""
    corpus = read_corpus(installed_demo())
    split = len(corpus) * 9 // 10
    return corpus.take(slice(split)), corpus.take(slice(split, None))


@pytest.fixture(scope="session")
def run():
    """Run the hancrf command in a child process; `status` is the exit status to insist on."""

    def run_hancrf(*arguments, status=0, **options):
        command = [sys.executable, "-m", "hancrf", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run_hancrf


@pytest.fixture(scope="session")
def toy_tagged(tmp_path_factory):
    """A file of tagged sentences with compounds."""
    lines = [
        "[中央/n 电台/n]nt 说/v 北京/ns 很/d 好/a",
        "北京/ns 说/v [绿茶/n 研究/v 中心/n]nt 好/a",
        "绿茶/n 很/d 香/a",
        "研究/v 绿茶/n 很/d 好/a",
    ]
    path = tmp_path_factory.mktemp("toy") / "tagged.txt"
    path.write_text("\n".join(lines * 5), "utf-8")
    return path


@pytest.fixture(scope="session")
def toy_models(toy_tagged):
    """The files of a segmenter and both taggers."""
    paths = [toy_tagged.with_name(f"{task}.hancrf") for task in ("cws", "pos", "ner")]
    for path in paths:
        hancrf.train(toy_tagged, task=path.stem).save(path)
    return paths
