"""From a corpus and raw text to model-labelled text: tune the teacher, choose, and ask."""

import importlib.util
import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus, positions_in
from hancrf.corpora.reading import Report
from hancrf.crf.support.arrays import Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.evaluation.scoring import score
from hancrf.interop.files import PathLike
from hancrf.interop.provenance import TeacherRecord
from hancrf.training.teacher.choosing import hardest_first, student_of
from hancrf.training.teacher.clauses import clauses_of

if TYPE_CHECKING:
    from hancrf.training.teacher.teacher import Teacher

_LAYERS = 8
_CHARACTERS = 8_000_000
_PACKAGES = ("onnx", "onnxruntime", "torch", "transformers")
_HELD_OUT_SHARE, _MOST_HELD_OUT = 20, 30_000  # one part in so many, and characters


class Request(NamedTuple):
    """Which teacher, and the most that it may spend."""

    name: str
    minutes: float | None = None
    layers: int = _LAYERS
    characters: int = _CHARACTERS


class Taught(NamedTuple):
    clauses: Corpus  # in the raw text's order, with the teacher's words
    odds: Reals  # the log odds that a word begins at each character
    record: TeacherRecord


def request_of(
    teacher: PathLike | None, minutes: float | None, layers: int | None, characters: int | None
) -> Request | None:
    """Check the options of `hancrf train`."""
    for name, limit in (("minutes", minutes), ("layers", layers), ("characters", characters)):
        if limit is not None and teacher is None:
            raise HancrfError(f"--teacher-{name} needs a --teacher")
        if limit is not None and not 0 < limit < math.inf:
            raise HancrfError(f"--teacher-{name} must be a number above 0, not {limit}")
    if teacher is None:
        return None
    if not all(map(importlib.util.find_spec, _PACKAGES)):
        raise HancrfError("--teacher needs PyTorch and more; run: pip install 'hancrf[teacher]'")
    return Request(os.fspath(teacher), minutes, layers or _LAYERS, characters or _CHARACTERS)


def ask(request: Request, corpus: Corpus, raw: Corpus, threads: int, report: Report) -> Taught:
    tuned_on, held_out = split(corpus)
    teacher = teacher_of(request, tuned_on, threads, report)
    teacher.tune(min(len(raw.characters), request.characters))
    f1 = None
    if len(held_out):
        f1 = round(score(held_out, teacher.cut(held_out)).f1, 2)
        report(f"teacher: F1 {f1:.2f} on the corpus's last {len(held_out):,} sentences, held out")

    clauses = clauses_of(raw)
    order = hardest_first(clauses, student_of(tuned_on, threads))
    lengths = np.diff(clauses.starts)[order]
    order = order[np.cumsum(lengths) - lengths < request.characters]
    labelled, odds = teacher.label(clauses.take(order))
    report(f"teacher: {len(odds):,} characters of the raw text are model-labelled, hardest first")

    # Back in the text's order, since a fold of the lexicon must be a block of neighbours.
    back = np.argsort(order[: len(labelled)])
    odds = odds[positions_in(labelled.starts[back], lengths[back])]
    # A model is for sharing, so it does not say where a folder was.
    name = Path(request.name).resolve().name if Path(request.name).is_dir() else request.name
    encoder = teacher.encoder
    record = TeacherRecord(name, encoder.checksum, encoder.layers, f1, len(odds))
    return Taught(labelled.take(back), odds, record)


def split(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """What the teacher is tuned on, and the block at the end that scores it."""
    length = len(corpus.characters)
    is_held_out = corpus.starts[:-1] >= length - min(length // _HELD_OUT_SHARE, _MOST_HELD_OUT)
    return corpus.take(~is_held_out), corpus.take(is_held_out)


def teacher_of(request: Request, corpus: Corpus, threads: int, report: Report) -> "Teacher":
    from hancrf.training.teacher.encoder import Encoder
    from hancrf.training.teacher.teacher import Teacher

    return Teacher(Encoder(request.name, request.layers), corpus, request.minutes, threads, report)
