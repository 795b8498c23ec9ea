"""The taggers' accuracy, size and speed on pku98, as real HanLP finds them.

python benchmarks/tagging.py ENTITY_TRAIN ENTITY_GOLD [--preset classic]
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from timing import hancrf_command, process_cost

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


def measure(folder: Path, entity_train: Path, entity_gold: Path, preset: str) -> dict[str, str]:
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
    theirs = run_analyzer(models, lines[:TIMED_LINES], SECONDS).characters_per_second
    analyze = partial(analyzer.analyze, exact=True)
    ours = max(best_speed(analyze, lines[:TIMED_LINES]) for _ in range(10))  # for about as long
    assert theirs is not None
    return {
        "Tags right on `pku98`, gold words": f"{hanlps_scores(pos, files.gold)['accuracy'][0]:.2f}",
        "That model's `.bin`": f"{pos.stat().st_size / 1e6:.1f} MB",
        "Training it": f"{training.seconds:.1f} s, {training.megabytes:,.0f} MB",
        "F1 on entities of several words": f"{hanlps_scores(ner, entity_gold)['avg.'][2]:.2f}",
        "Lines on which Java's `analyze` differs": f"{differing:,} of {len(lines):,}",
        "`analyze`, characters a second": f"{ours:,.0f}; HanLP {theirs:,.0f}: {ours / theirs:.0f}×",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entity_train", type=Path, help="tagged text with compounds")
    parser.add_argument("entity_gold", type=Path)
    parser.add_argument("--preset", default="standard", help="classic takes minutes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="hancrf-") as folder:
        rows = measure(Path(folder), options.entity_train, options.entity_gold, options.preset)
    print(f"| | `{options.preset}` |\n|---|---|")
    for name, figure in rows.items():
        print(f"| {name} | {figure} |")


if __name__ == "__main__":
    main()
