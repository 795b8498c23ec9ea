"""What a teacher adds: `teacher.py CORPUS RAW... --characters N...` prints a table.

Those of msr and cityu go into docs/accuracy.md.
The first run tunes the teacher and labels the text. Later ones find both in the store.
"""

import argparse
import tempfile
from pathlib import Path

from page import ACCURACY, Rows, write_rows

import hancrf
from hancrf.cli.terminal import say
from hancrf.corpora.reading import read_corpus
from hancrf.corpora.word_lists import read_words
from hancrf.crf.support.threads import thread_count
from hancrf.downloads.catalogue import prepare
from hancrf.evaluation.scoring import score
from hancrf.interop.java.bridge import run_hanlp
from hancrf.training.teacher.asking import Request, split, teacher_of

TEACHER = "google-bert/bert-base-chinese"
MAX_SIZE = 60_000_000


def rows(name: str, amounts: list[int], raw: list[str], threads: int) -> Rows:
    named = prepare(name)
    gold, words = read_corpus(named.gold), read_words(named.words)
    lines = gold.texts()

    def row(preset: str, taught: int) -> list[str]:
        options = {"raw": raw, "teacher": TEACHER, "teacher_characters": taught}
        options = {**options, "max_size": MAX_SIZE, "report": say} if taught else {}
        segmenter = hancrf.train(named, preset=preset, threads=threads, **options)
        with tempfile.TemporaryDirectory() as folder:
            binary = Path(folder, "model.bin")
            segmenter.save(binary, "hanlp-bin")
            (run,) = run_hanlp([binary], lines, gold=gold.spaced_text(), words=words)
            size = binary.stat().st_size / 1e6
        ours = segmenter.segment_batch(lines, exact=True)
        differing = sum(a != b for a, b in zip(run.cuts, ours, strict=True))
        return [f"`{preset}`", f"{taught:,}", f"`{run.score}`", str(differing), f"{size:.1f} MB"]

    yield [name, "Model-labelled characters", "HanLP's report", "Lines that differ", ".bin"]
    for taught in (0, *amounts):
        yield row("accurate", taught)
    for taught in (0, amounts[-1]):
        yield row("standard", taught)
    teacher = teacher_of(Request(TEACHER), split(read_corpus(named.train))[0], threads, say)
    yield ["The teacher itself", "", f"`F1:{score(gold, teacher.cut(gold)).f1:.2f}`", "", ""]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("raw", nargs="+")
    parser.add_argument("--characters", type=int, nargs="+", required=True)
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    page = ACCURACY if given.corpus in ("msr", "cityu") else None
    table = rows(given.corpus, given.characters, given.raw, thread_count(given.threads))
    write_rows(page, f"teacher-{given.corpus}", table)
