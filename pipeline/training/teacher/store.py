"""Keeps a tuned teacher and its labels, in a folder that is named for all that they depend on.

Each file appears whole or not at all. Labels are found by their clause's text, so they serve any
raw text that has the clause.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hancrf.corpora.corpus import Corpus, positions_in
from hancrf.crf.support.arrays import Reals
from hancrf.downloads.store import data_folder
from hancrf.interop.files import atomic_write

_METHOD = 1  # raise it with any change to how a teacher is tuned or reads text


@dataclass(frozen=True)
class Store:
    folder: Path

    @classmethod
    def of(cls, encoder: str, corpus: str, minutes: float | None = None) -> "Store":
        """From two checksums, and the cap if that cuts the tuning short."""
        cap = "" if minutes is None else f"-{minutes:g}min"
        return cls(data_folder() / "teachers" / f"v{_METHOD}-{encoder}-{corpus}{cap}")

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.pt"

    @property
    def weights(self) -> Path:
        return self.folder / "tuned.safetensors"

    def tuning_seconds(self) -> float:
        return float(json.loads((self.folder / "tuned.json").read_bytes())["seconds"])

    def keep_teacher(self, weights: bytes, seconds: float) -> None:
        for path in self.folder.glob("labels/*.npz"):  # of a teacher whose weights were deleted
            path.unlink()
        with atomic_write(self.folder / "tuned.json") as stream:
            stream.write(json.dumps({"seconds": seconds}).encode())
        with atomic_write(self.weights) as stream:
            stream.write(weights)
        self.checkpoint.unlink(missing_ok=True)

    def keep_labels(self, clauses: Corpus, odds: Reals, seconds: float) -> None:
        with atomic_write(self.folder / "labels" / f"{clauses.checksum()}.npz") as stream:
            np.savez(
                stream,
                characters=clauses.characters,
                starts=clauses.starts,
                odds=odds,
                seconds=seconds,
            )

    def labels(self, clauses: Corpus) -> tuple[Reals, Reals]:
        """Each character's odds, and the seconds that each clause took. Both are NaN if new."""
        texts = clauses.texts()
        index_of = {text: index for index, text in enumerate(texts)}
        lengths = np.diff(clauses.starts)
        odds = np.full(len(clauses.characters), np.nan, np.float32)
        seconds = np.full(len(clauses), np.nan)
        for path in sorted(self.folder.glob("labels/*.npz")):
            with np.load(path) as chunk:
                kept = Corpus(chunk["characters"], np.empty(0, np.bool_), chunk["starts"])
                indices = np.array([index_of.get(text, -1) for text in kept.texts()])
                found = indices[indices >= 0]
                sources = positions_in(kept.starts[:-1][indices >= 0], lengths[found])
                odds[positions_in(clauses.starts[found], lengths[found])] = chunk["odds"][sources]
                seconds[found] = chunk["seconds"] * lengths[found] / len(kept.characters)
        twins = np.array([index_of[text] for text in texts], np.int64)
        return odds[positions_in(clauses.starts[twins], lengths)], seconds[twins]
