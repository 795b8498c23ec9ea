"""The text, dictionaries and column files that the benchmarks run on. All draws are seeded."""

import random
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.crf.support.arrays import text_of
from hancrf.downloads.bakeoff import TRACKS
from hancrf.downloads.catalogue import NamedCorpus, prepared
from hancrf.interop.bmes import LABELS, labels_of
from hancrf.interop.hanlp.char_table import hanlp_table, normalise

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
NEWS = DATA / "raw" / "news.txt.gz"
CLAUSES_PER_LINE = 8
WARM_UP_SENTENCES = 500

Tagged = list[tuple[str, str]]  # a sentence, as each token and its label


def unseen_lines(corpus: NamedCorpus) -> tuple[list[str], list[str]]:
    """The distinct test lines of the prepared corpora that `corpus` lacks, and whose they are."""
    others = (prepared(name) for name in TRACKS if name != corpus.name)
    sources = [corpus, *filter(None, others)]
    seen = set(read_corpus(corpus.train).texts())
    lines = dict.fromkeys(line for each in sources for line in read_corpus(each.gold).texts())
    return [line for line in lines if line not in seen], [each.name for each in sources]


def queries_of(lines: list[str], length: int) -> list[str]:
    starts = ((line, at) for line in lines for at in range(0, len(line) - length + 1, length))
    return list(dict.fromkeys(line[at : at + length] for line, at in starts))


def write_shuffled(path: Path, lines: list[str], megabytes: float, line_end: str = "\n") -> int:
    """Write lines of clauses drawn at random, and return the number of characters in them."""
    clauses = re.findall(r"[^，。；！？\n]+[，。；！？]*", "\n".join(lines))
    draw, characters = random.Random(0).choices, 0
    with path.open("wb") as stream:
        while stream.tell() < megabytes * 1e6:
            block = ["".join(draw(clauses, k=CLAUSES_PER_LINE)) for _ in range(100)]
            characters += sum(map(len, block))
            stream.write((line_end.join(block) + line_end).encode())
    return characters


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def write_warm_up(path: Path, corpus: Corpus) -> Path:
    """A corpus to train on first, so that Numba's cache holds the kernels."""
    path.write_text(corpus.take(slice(WARM_UP_SENTENCES)).spaced_text(), "utf-8")
    return path


def dictionary_words(count: int) -> list[str]:
    """jieba's most frequent words of two or more characters; beyond those, pairs of them."""
    rows = [row.split() for row in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]
    listed = [row[0] for row in sorted(rows, key=lambda row: -int(row[1])) if len(row[0]) > 1]
    words, draw = dict.fromkeys(listed), random.Random(0).choice
    while len(words) < count:
        words[draw(listed) + draw(listed)] = None
    return list(words)[:count]


def bmes_sentences(corpus: Corpus) -> Iterator[Tagged]:
    """Characters through HanLP's table, with their labels: what HanLP gives to a trainer."""
    text = text_of(normalise(corpus.characters, hanlp_table()))
    labels = np.array(LABELS)[labels_of(corpus.begins_word)].tolist()
    for start, stop in pairwise(corpus.starts.tolist()):
        yield list(zip(text[start:stop], labels[start:stop], strict=True))


def write_columns(path: Path, sentences: Iterable[Tagged]) -> Path:
    blocks = ("".join(f"{token}\t{label}\n" for token, label in each) for each in sentences)
    return write_lines(path, blocks)
