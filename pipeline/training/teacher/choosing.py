"""Puts the clauses that the student would learn most from first."""

from dataclasses import replace

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.support.arrays import Offsets, Reals
from hancrf.interop.hanlp.char_table import joint_table, normalise
from hancrf.segmenting.segmenter import Segmenter
from hancrf.training.lesson import Lesson
from hancrf.training.presets import PRESETS, Setting
from hancrf.training.run import Run

_SURE = 0.003  # the student's doubt of a word, below which it counts for nothing
_DOUBT_POWER = 0.5  # many small doubts teach more than one large one
_OVERHEAD = 2  # the tokens that the encoder reads around each clause


def student_of(corpus: Corpus, threads: int) -> Segmenter:
    """It is the same whatever preset is being trained, so that all of them share the labels."""
    preset, table = PRESETS["standard"], joint_table()
    recipe = preset.recipe(Lesson.of(preset.lines(corpus)), Setting(table, threads=threads))
    model, is_finished = Run(recipe, threads).train()
    if not is_finished:
        raise KeyboardInterrupt
    return Segmenter(replace(model, char_table=table))


def hardest_first(clauses: Corpus, student: Segmenter) -> Offsets:
    """The clauses' indices, by what each is worth for the time that it takes. Repeats go."""
    first_of = {text: index for index, text in reversed(list(enumerate(clauses.texts())))}
    distinct = np.sort(np.fromiter(first_of.values(), np.int64))
    del first_of
    clauses = clauses.take(distinct)
    doubts = _doubts(clauses, student)
    places = np.flatnonzero(doubts > _SURE)
    symbols = normalise(clauses.characters, student.model.char_table)
    pairs = symbols[places].astype(np.int64) << 32 | symbols[places - 1]
    worth = doubts[places] ** _DOUBT_POWER * _novelty(pairs)
    owners = np.searchsorted(clauses.starts, places, "right") - 1
    scores = np.bincount(owners, worth, len(clauses)) / (np.diff(clauses.starts) + _OVERHEAD)
    return distinct[np.argsort(-scores, kind="stable")]


def _doubts(clauses: Corpus, student: Segmenter) -> Reals:
    """For each character, the probability that the student's word around it is wrong."""
    points = np.require(clauses.characters, np.int32, ["C", "W"])
    cuts = student.cutter.cut_ranges(points, clauses.starts[:-1], clauses.starts[1:], False)
    doubts = 1 - student.cutter.word_probabilities(cuts, False)
    return np.repeat(doubts.astype(np.float32), cuts.spans[:, 1] - cuts.spans[:, 0])


def _novelty(pairs: Offsets) -> Reals:
    """A frequent pair of characters matters more, but each repeat of it teaches less."""
    order = np.argsort(pairs, kind="stable")
    firsts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    counts = np.diff(firsts, append=len(pairs))
    repeats = np.arange(len(pairs)) - np.repeat(firsts, counts)
    novelty = np.empty(len(pairs), np.float32)
    novelty[order] = np.repeat(counts**0.25, counts) / np.sqrt(1 + repeats)
    return novelty
