"""How many wrong joins and splits, planted at random in a corpus, `hancrf audit` ranks early.

Usage: python benchmarks/audit.py [--corpus NAME] [--page FILE]

The ranking was fitted on errors planted with seeds above 1,000; these are others.
"""

import tempfile
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from statistics import mean

import numpy as np
from page import PAGE, Table, parser_of
from timing import hancrf_command, process_cost

from hancrf.corpora.reading import read_corpus
from hancrf.downloads.catalogue import prepare
from hancrf.experiments.audit import audit

PLANTED, FIRST_ROWS, SEEDS = 100, (100, 300), range(5)


def plant(corpus, is_allowed, seed):
    """Half are joins and half are splits. Also gives the offset after each changed gap."""
    generator, begins_word = np.random.default_rng(seed), corpus.begins_word.copy()
    kinds = (np.flatnonzero(is_allowed & (begins_word == is_cut)) for is_cut in (True, False))
    gaps = np.concatenate([generator.choice(each, PLANTED // 2, replace=False) for each in kinds])
    begins_word[gaps] ^= True
    return replace(corpus, begins_word=begins_word), set(gaps.tolist())


def disputed_gaps(suspects):
    gaps = set()
    for mistake, *_ in suspects:
        own, other = (set(accumulate(map(len, cut))) for cut in mistake.stretch)
        gaps |= {mistake.start + gap for gap in own ^ other}
    return gaps


def found_early(corpus, is_allowed, seed):
    damaged, planted = plant(corpus, is_allowed, seed)
    suspects = audit(damaged).suspects
    return [len(planted & disputed_gaps(suspects[:rows])) for rows in FIRST_ROWS]


def main():
    parser = parser_of(__doc__)
    parser.set_defaults(page=PAGE.with_name("evaluation.md"))
    arguments = parser.parse_args()
    named = prepare(arguments.corpus)
    corpus = read_corpus(named.train)
    with tempfile.TemporaryDirectory() as folder:
        command = hancrf_command("audit", named.train, "-o", Path(folder, "rows.tsv"))
        cost = process_cost(command, runs=2)

    is_inner = np.ones(len(corpus.characters), np.bool_)
    is_inner[corpus.starts[:-1]] = False
    is_chinese = (corpus.characters >= 0x4E00) & (corpus.characters <= 0x9FFF)
    places = {
        "Any gap": is_inner,
        "Between two Chinese characters": is_inner & is_chinese & np.roll(is_chinese, 1),
    }
    caption = (
        f"From `python benchmarks/audit.py`: {PLANTED} errors, half joins and half splits, planted "
        f"at random in the training text of {named.title}; the mean and range of {len(SEEDS)} "
        f"draws. The whole command takes {cost.seconds:.0f} s."
    )
    header = (f"Found in the first {rows} rows" for rows in FIRST_ROWS)
    table = Table(arguments.page, "audit", caption, "Planted at", *header)
    for name, is_allowed in places.items():
        draws = zip(*(found_early(corpus, is_allowed, seed) for seed in SEEDS), strict=True)
        table.add(name, *(f"{mean(each):.0f} ({min(each)}–{max(each)})" for each in draws))


if __name__ == "__main__":
    main()
