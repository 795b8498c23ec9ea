"""Fixtures for the reference material and the real peers, which a checkout may not have."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import settings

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
