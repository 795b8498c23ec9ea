"""Shows how time and memory grow with ten times the corpus, and with a line ten times as long.

It also trains on a large real text, as cut by the first model, and writes its tables into
docs/speed.md.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from inputs import NEWS, unseen_lines, write_lines, write_shuffled, write_warm_up
from page import Table, parser_of, times
from timing import Cost, hancrf_command, process_cost

from hancrf import HancrfError, load
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.downloads.catalogue import prepare
from hancrf.evaluation.scoring import score

FACTOR, KEPT_CHARACTERS, HELD_OUT_ONE_IN = 10, 500, 20


def write_variants(path: Path, corpus: Corpus, copies: int) -> Path:
    """The corpus, then copies in which the rarer Han characters trade places, making new words."""
    points, counts = np.unique(corpus.characters, return_counts=True)
    ranked = points[np.argsort(-counts, kind="stable")]
    rare = ranked[(ranked >= ord("一")) & (ranked <= ord("龥"))][KEPT_CHARACTERS:]
    random, table = np.random.default_rng(0), np.arange(points[-1] + 1, dtype=np.int32)
    with path.open("w", encoding="utf-8") as stream:
        for _ in range(copies):
            stream.write(replace(corpus, characters=table[corpus.characters]).spaced_text())
            table[rare] = random.permutation(rare)
    return path


def time_real_text(page: Path, raw: Path, model: Path, title: str, folder: Path) -> None:
    cut = folder / "cut"
    process_cost(hancrf_command("segment", "-m", model, raw, "-o", cut))
    cost = process_cost(hancrf_command("train", cut, "-o", folder / "out"))
    text = read_corpus(cut)
    characters = len(text.characters)
    caption = f"Preset `standard`; `{raw.name}`, as cut by a model of this corpus: {title}."
    table = Table(page, "large-corpus", caption, "Characters", "s", "Peak MB", "Bytes a character")
    each = cost.megabytes * 1e6 / characters
    table.add(f"{characters:,}", f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}", f"{each:.0f}")
    compare_shards(page, text, folder)


def compare_shards(page: Path, text: Corpus, folder: Path) -> None:
    kept = len(text) - len(text) // HELD_OUT_ONE_IN
    source, model, held_out = folder / "most", folder / "out", text.take(slice(kept, None))
    source.write_text(text.take(slice(kept)).spaced_text(), "utf-8")
    caption = f"Trained on {kept / len(text):.0%} of that text, and scored on the rest."
    table = Table(page, "shards", caption, "`--threads`", "F1, model-labelled", "Peak MB")
    for threads in (2, 4, 8):
        cost = process_cost(hancrf_command("train", source, "-o", model, "--threads", threads))
        f1 = score(held_out, load(model).cut_corpus(held_out)).printed()["F1"]
        table.add(str(threads), f1, f"{cost.megabytes:.0f}")


def main(folder: Path) -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--megabytes", type=float, default=100, help="the size of the long line")
    parser.add_argument("--raw", type=Path, default=NEWS, help="a large unsegmented text")
    options = parser.parse_args()
    corpus = prepare(options.corpus)
    text, (lines, _) = read_corpus(corpus.train), unseen_lines(corpus)
    header = ("Command", "Input", "s", "Growth", "Peak MB", "Growth")
    table = Table(options.page, "scaling", f"Preset `standard`; corpus: {corpus.title}.", *header)
    smaller: dict[str, Cost] = {}

    def add(command: str, size: str, cost: Cost) -> None:
        first = smaller.setdefault(command, cost)
        seconds = f"{cost.seconds:.1f}", times(cost.seconds / first.seconds)
        memory = f"{cost.megabytes:.0f}", times(cost.megabytes / first.megabytes)
        table.add(f"`hancrf {command}`", size, *seconds, *memory)

    def train(copies: int) -> Path:
        source, model = write_variants(folder / "train", text, copies), folder / f"model{copies}"
        cost = process_cost(hancrf_command("train", source, "-o", model))
        with source.open(encoding="utf-8") as stream:
            words = len({word for sentence in stream for word in sentence.split()})
        add(
            "train", f"{copies * len(text.characters):,} characters; {words:,} distinct words", cost
        )
        return model

    process_cost(hancrf_command("train", write_warm_up(folder / "few", text), "-o", folder / "out"))
    model = train(1)
    train(FACTOR)
    line = write_lines(folder / "line", lines[:1])
    segment = hancrf_command("segment", "-m", model, line, "-o", folder / "out")
    process_cost(segment)  # fills Numba's cache
    for megabytes in (options.megabytes / FACTOR, options.megabytes):
        write_shuffled(line, lines, megabytes, line_end="")
        add("segment", f"one line of {megabytes:g} MB", process_cost(segment))
    if options.raw.exists():
        time_real_text(options.page, options.raw, model, corpus.title, folder)
    else:
        print(f"\nThere is no {options.raw}, so no real text was trained on; give one as --raw.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try:
            main(Path(scratch))
        except HancrfError as error:
            sys.exit(str(error))
