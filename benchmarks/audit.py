"""How many wrong joins and splits, planted at random in a corpus, `hancrf audit` ranks early.

Usage: python benchmarks/audit.py [--corpus NAME] [--page FILE]

The ranking was fitted on errors planted with seeds above 1,000; these are others.
"""

from dataclasses import replace
from itertools import accumulate
from statistics import mean

import numpy as np
from page import ACCURACY, parser_of, write_rows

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


def found_rows(named):
    corpus = read_corpus(named.train)
    is_inner = np.ones(len(corpus.characters), np.bool_)
    is_inner[corpus.starts[:-1]] = False
    is_chinese = (corpus.characters >= 0x4E00) & (corpus.characters <= 0x9FFF)
    places = {
        "Any gap": is_inner,
        "Between two Chinese characters": is_inner & is_chinese & np.roll(is_chinese, 1),
    }
    header = (f"Found in the first {rows} rows" for rows in FIRST_ROWS)
    yield [f"Planted in `{named.name}`, at", *header]
    for name, is_allowed in places.items():
        draws = zip(*(found_early(corpus, is_allowed, seed) for seed in SEEDS), strict=True)
        yield [name, *(f"{mean(each):.0f} ({min(each)}–{max(each)})" for each in draws)]


if __name__ == "__main__":
    parser = parser_of(__doc__)
    parser.set_defaults(page=ACCURACY)
    options = parser.parse_args()
    write_rows(options.page, "audit", found_rows(prepare(options.corpus)))
