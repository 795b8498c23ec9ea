"""The tables of docs/teacher.md: `teacher.py CORPUS RAW... --characters N...` prints one.

The first run tunes the teacher and labels the text. Later ones find both in the store.
"""

import argparse
import tempfile
from pathlib import Path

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


def main(name: str, amounts: list[int], raw: list[str], threads: int) -> None:
    named = prepare(name)
    gold, words = read_corpus(named.gold), read_words(named.words)
    lines = gold.texts()

    def row(preset: str, taught: int) -> None:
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
        print(
            f"| `{preset}` | {taught:,} | `{run.score}` | {differing} | {size:.1f} MB |", flush=True
        )

    print(f"| {name} | Model-labelled characters | HanLP's report | Lines that differ | .bin |")
    print("|---|---|---|---|---|")
    for taught in (0, *amounts):
        row("accurate", taught)
    for taught in (0, amounts[-1]):
        row("standard", taught)
    teacher = teacher_of(Request(TEACHER), split(read_corpus(named.train))[0], threads, say)
    print(f"\nThe teacher itself: F1 {score(gold, teacher.cut(gold)).f1:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("raw", nargs="+")
    parser.add_argument("--characters", type=int, nargs="+", required=True)
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    main(given.corpus, given.characters, given.raw, thread_count(given.threads))
