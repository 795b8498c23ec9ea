"""Real CRF++ on what hancrf's crf_learn writes."""

import re
import subprocess

import pytest
from click.testing import CliRunner
from real_crfpp import crfpp_command

from hancrf.cli.app import app

PROBABILITY = re.compile(r"\b[01]\.\d{6}\b")


def ours(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def theirs(*arguments):
    return subprocess.run(
        crfpp_command(*arguments), capture_output=True, check=True
    ).stdout.decode()


@pytest.fixture(scope="module")
def model(golden, real_crfpp, tmp_path_factory):
    path, folder = tmp_path_factory.mktemp("crfpp") / "model", golden / "tagging"
    ours("crf_learn", "-t", "-f", 2, "-m", 30, folder / "template", folder / "train.tsv", path)
    return path


@pytest.mark.parametrize("options", ["", "-v1", "-v2 -c 0.5", "-n 2 -v 1"])
def test_crf_test_agrees_on_a_binary_written_here(options, model, golden):
    arguments = "crf_test", *options.split(), "-m", model, golden / "tagging" / "test.tsv"
    found, expected = ours(*arguments), theirs(*arguments)
    assert expected and PROBABILITY.sub("", found) == PROBABILITY.sub("", expected)
    numbers = (list(map(float, PROBABILITY.findall(text))) for text in (found, expected))
    assert next(numbers) == pytest.approx(next(numbers), abs=1e-4)


def test_crf_learn_converts_a_text_written_here(model, golden, tmp_path):
    theirs("crf_learn", "-C", f"{model}.txt", tmp_path / "model")
    test = golden / "tagging" / "test.tsv"
    outputs = [theirs("crf_test", "-v1", "-m", each, test) for each in (model, tmp_path / "model")]
    assert outputs[0] and outputs[0] == outputs[1]


def test_a_row_whose_token_is_a_space_ends_the_sentence_in_both(golden, real_crfpp, tmp_path):
    (tmp_path / "test").write_text("\n中\tB\n \tS\n国 E\n\u3000\tS\n\n\n人\n", "utf-8")
    arguments = "crf_test", "-m", golden / "segmentation" / "crfpp.model", tmp_path / "test"
    assert ours(*arguments) == theirs(*arguments)
