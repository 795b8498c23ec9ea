"""Times reading and writing a model of a million keys in each format.

Usage: python benchmarks/formats.py [MODEL]

With no model, one is made from random n-grams in HanLP's templates. It writes into docs/speed.md.
"""

import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from page import PAGE, Table
from timing import best_seconds

from hancrf.crf.ngrams import Ngrams, bare_transitions, model_of_ngrams
from hancrf.interop.hanlp.char_table import hanlp_table
from hancrf.interop.models import TARGETS, read_model, write_model
from hancrf.interop.tasks import HANLP_TEMPLATES

CHARACTERS, PAIRS = 4_000, 250_000


def random_model():
    random = np.random.default_rng(0)
    alphabet = random.choice(np.unique(hanlp_table()[0x4E00:0x9FA6]), CHARACTERS, replace=False)
    pairs = np.column_stack(np.divmod(random.choice(CHARACTERS**2, PAIRS, False), CHARACTERS))
    grams = {1: alphabet[:, np.newaxis].astype(np.int32), 2: alphabet[pairs].astype(np.int32)}
    parts = [
        Ngrams(template, keys, random.normal(0, 0.2, (len(keys), 4)).astype(np.float32))
        for template in HANLP_TEMPLATES[:-1]
        for keys in [grams[len(template.cells)]]
    ]
    model = model_of_ngrams(tuple("BEMS"), [*parts, bare_transitions(np.zeros((4, 4), np.float32))])
    return replace(model, char_table=hanlp_table())


def main():
    model = replace(read_model(sys.argv[1]), metadata={}) if sys.argv[1:] else random_model()
    cases = [
        (to, to, replace(model, char_table=None) if "crfpp" in to else model) for to in TARGETS
    ]
    cases += [(f"{to}, table spelled out", to, model) for to in TARGETS if "crfpp" in to]
    caption = f"Model: {Path(sys.argv[1]).name if sys.argv[1:] else 'random n-grams'}."
    table = Table(PAGE, "formats", caption, "Format", "Keys", "MB", "Write, s", "Read, s")
    for name, to, written in cases:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model")
            writing = best_seconds(partial(write_model, written, path, to))
            reading = best_seconds(partial(read_model, path))
            keys, size = len(read_model(path).state_keys), path.stat().st_size / 1e6
        table.add(name, f"{keys:,}", f"{size:.0f}", f"{writing:.2f}", f"{reading:.2f}")


if __name__ == "__main__":
    main()
