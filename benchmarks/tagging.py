"""The taggers' accuracy, size and speed on pku98, as real HanLP finds them.

python benchmarks/tagging.py ENTITY_TRAIN ENTITY_GOLD [--preset classic]

The figures of `standard` go into docs/accuracy.md and docs/speed.md; others are only printed.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from page import ACCURACY, PAGE, Table, times, write_rows
from timing import Cost, hancrf_command, process_cost

import hancrf
from hancrf.corpora.reading import read_tagged_corpus
from hancrf.downloads.catalogue import DEMO, prepare, tagged_files
from hancrf.experiments.agreement import best_speed
from hancrf.interop.java.bridge import run_analyzer, run_tagger

TIMED_LINES = 400
SECONDS = 5.0


def hanlps_scores(model: Path, gold: Path) -> dict[str, list[float]]:
    """From HanLP's own evaluator."""
    corpus = read_tagged_corpus(gold).without_one_word_compounds()
    return run_tagger(model, model.stem, [], "\n".join(corpus.lines())).scores


def measure(folder: Path, entity_train: Path, entity_gold: Path, preset: str) -> None:
    corpus = prepare(DEMO)
    files = tagged_files(corpus)
    models = cws, pos, ner = [folder / f"{task}.bin" for task in ("cws", "pos", "ner")]
    hancrf.train(corpus).save(cws)
    hancrf.train(entity_train, task="ner", preset=preset).save(ner)
    # The first run of two compiles the kernels for this number of tags.
    command = hancrf_command("train", files.train, "--task", "pos", "--preset", preset, "-o", pos)
    training = process_cost(command, runs=2 if preset == "standard" else 1)

    analyzer, lines = hancrf.Analyzer(*models), read_tagged_corpus(files.gold).words.texts()
    pairs = zip(
        analyzer.analyze_batch(lines, True), run_analyzer(models, lines).analyses, strict=True
    )
    differing = sum(str(ours) != theirs for ours, theirs in pairs)
    right, entities = hanlps_scores(pos, files.gold), hanlps_scores(ner, entity_gold)
    rows = [
        ["", f"`{preset}`"],
        ["Tags right on `pku98`, gold words", f"{right['accuracy'][0]:.2f}"],
        ["That model's `.bin`", f"{pos.stat().st_size / 1e6:.1f} MB"],
        ["F1 on entities of several words, gold words and tags", f"{entities['avg.'][2]:.2f}"],
        ["Lines of `pku98` on which Java's `analyze` differs", f"{differing:,} of {len(lines):,}"],
    ]
    write_rows(ACCURACY if preset == "standard" else None, "taggers", iter(rows))
    if preset == "standard":
        write_speeds(training, models, lines[:TIMED_LINES])


def write_speeds(training: Cost, models: list[Path], lines: list[str]) -> None:
    theirs = run_analyzer(models, lines, SECONDS).characters_per_second
    analyze = partial(hancrf.Analyzer(*models).analyze, exact=True)
    ours = max(best_speed(analyze, lines) for _ in range(10))  # for about as long
    assert theirs is not None
    table = Table(PAGE, "taggers", "Corpus: `pku98`.", "", "`standard`")
    table.add("`train --task pos`", f"{training.seconds:.1f} s, {training.megabytes:,.0f} MB")
    rate = f"{ours / 1e6:.2f} M chars/s: {times(ours / theirs)} HanLP"
    table.add("`analyze`, line by line on one thread", rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entity_train", type=Path, help="tagged text with compounds")
    parser.add_argument("entity_gold", type=Path)
    parser.add_argument("--preset", default="standard", help="classic takes minutes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="hancrf-") as folder:
        measure(Path(folder), options.entity_train, options.entity_gold, options.preset)


if __name__ == "__main__":
    main()
