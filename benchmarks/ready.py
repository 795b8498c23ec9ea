"""Writes the ready model's scores into docs/accuracy.md.

Usage: python benchmarks/ready.py DATA, where DATA is ../shared/data
"""

import sys
import tempfile
import zipfile
from pathlib import Path

import rjieba
from page import ACCURACY, Rows, write_rows

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.evaluation.scoring import score

BAKEOFF = {
    "pku": "pku_test_gold.utf8",
    "msr": "msr_test_gold.utf8",
    "cityu": "cityu_test_gold.utf8",
    "as": "as_testing_gold.utf8",
}
OTHERS = {
    "GSDSimp": "ud/zh_gsdsimp-ud-test.conllu",
    "dermatology": "domains/dermatology/gold.txt",
    "novel": "domains/novel/gold.txt",
    "People's Daily": "entities/gold.txt.gz",
}


def scores(golds: dict[str, Corpus]) -> Rows:
    ready = hancrf.load()
    cutters = {
        "`ready`": ready.segment,
        "`ready`, as HanLP cuts": lambda text: ready.segment(text, exact=True),
        "rjieba": rjieba.cut,
    }
    yield ["F1", *cutters]
    for name, gold in golds.items():
        cuts = (Corpus.of_sentences(map(cut, gold.texts())) for cut in cutters.values())
        yield [name, *(score(gold, cut).printed()["F1"] for cut in cuts)]


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(data / "icwb2-data-standin.zip") as archive:
            archive.extractall(folder)
        bakeoff = Path(folder, "icwb2-data")
        golds = {name: read_corpus(bakeoff / "gold" / file) for name, file in BAKEOFF.items()}
        golds |= {name: read_corpus(data / file) for name, file in OTHERS.items()}
        write_rows(ACCURACY, "ready", scores(golds))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
