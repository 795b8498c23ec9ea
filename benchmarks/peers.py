"""Other segmenters, as the benchmarks run them."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import jieba
import numpy as np
import pycrfsuite
from inputs import bmes_sentences, write_columns
from real_crfpp import crfpp_command
from timing import process_cost

from hancrf.corpora.corpus import Corpus
from hancrf.crf.model import Model
from hancrf.interop.java.bridge import run_hanlp
from hancrf.interop.models import write_model

CRFSUITE_CHARACTERS, CRFSUITE_PASSES = 100_000, 3
JAVA_SECONDS = 3.0

Cut = Callable[[str], list[str]]


def jieba_cut(folder: Path) -> Cut:
    jieba.setLogLevel(logging.ERROR)
    tokenizer = jieba.Tokenizer()
    tokenizer.tmp_dir = str(folder)
    tokenizer.initialize()
    return tokenizer.lcut


def hanlp_rate(model: Model, lines: list[str], folder: Path) -> tuple[float, str]:
    """Characters a second in a JVM of its own, on one thread, and HanLP's version."""
    write_model(model, folder / "hanlp.bin", "hanlp-bin")
    [run] = run_hanlp([folder / "hanlp.bin"], lines, seconds=JAVA_SECONDS)
    assert run.characters_per_second
    return run.characters_per_second, run.jar.stem.removeprefix("hanlp-")


def crfpp_rate(model: Model, lines: list[str], folder: Path) -> float:
    """Characters a second of `crf_test`, on columns that are already normalised."""
    write_model(replace(model, char_table=None), folder / "crfpp", "crfpp")
    text = Corpus.of_spaced_text("\n".join(lines))
    columns = write_columns(folder / "columns", bmes_sentences(text))
    command = crfpp_command("crf_test", "-m", folder / "crfpp", "-o", folder / "out", columns)
    return len(text.characters) / process_cost(command, runs=2).seconds


def crfsuite_cut(corpus: Corpus, folder: Path) -> Cut:
    """HanLP's templates in python-crfsuite, trained briefly on the start of the corpus."""
    trainer = pycrfsuite.Trainer("ap", {"max_iterations": CRFSUITE_PASSES}, verbose=False)
    sentences = int(np.searchsorted(corpus.starts, CRFSUITE_CHARACTERS))
    for sentence in bmes_sentences(corpus.take(slice(sentences))):
        characters, labels = zip(*sentence, strict=True)
        trainer.append(_features("".join(characters)), labels)
    trainer.train(str(folder / "crfsuite"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(folder / "crfsuite"))

    def cut(text: str) -> list[str]:
        labelled = zip(text, tagger.tag(_features(text)), strict=True)
        return "".join(each + " " if label in "ES" else each for each, label in labelled).split()

    return cut


def _features(text: str) -> list[list[str]]:
    padded = f"^^{text}$$"
    return [
        [f"0{b}", f"1{c}", f"2{d}", f"3{a}{b}", f"4{b}{c}", f"5{c}{d}", f"6{d}{e}"]
        for a, b, c, d, e in zip(*(padded[shift:] for shift in range(5)), strict=False)
    ]
