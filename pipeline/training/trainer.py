"""`hancrf.train`: from a corpus to a segmenter."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import Report
from hancrf.crf.model import Model
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.threads import thread_count
from hancrf.crf.support.version import VERSION
from hancrf.downloads.catalogue import NamedCorpus
from hancrf.evaluation.scoring import score
from hancrf.interop.files import PathLike
from hancrf.interop.hanlp.char_table import joint_table
from hancrf.interop.provenance import Provenance, TrainingData
from hancrf.segmenting.segmenter import Segmenter, load
from hancrf.training.adaptation import continuing_from, table_after
from hancrf.training.inputs import CorpusSource, corpus_of, entries_of, templates_of
from hancrf.training.lesson import Lesson
from hancrf.training.presets import Setting, preset_named
from hancrf.training.run import Run


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during training. `segmenter` has the model so far."""

    def __init__(self, segmenter: Segmenter) -> None:
        super().__init__()
        self.segmenter = segmenter


def train(
    corpus: CorpusSource,
    *,
    preset: str = "standard",
    template: PathLike | None = None,
    lexicon: PathLike | Iterable[str] | None = None,
    init: PathLike | Segmenter | None = None,
    dev: CorpusSource | None = None,
    max_size: int | None = None,
    threads: int | None = None,
    seed: int = 0,
    format: str | None = None,
    encoding: str = "utf-8",
    lexicon_encoding: str | None = None,
    report: Report | None = None,
    progress: Callable[[Step], None] | None = None,
) -> Segmenter:
    """Learn from files, folders or lists of words. The options are those of `hancrf train`.

    `max_size` is in bytes of HanLP's .bin. `report` is given lines for the user to read.
    """
    report = report or (lambda line: None)
    threads = thread_count(threads)
    templates = None if template is None else templates_of(template, encoding)
    method = preset_named(preset, templates)
    entries = entries_of(lexicon, lexicon_encoding or encoding, report)
    base = init if init is None or isinstance(init, Segmenter) else load(init, None, encoding)
    text = corpus_of(corpus, format, encoding, report)
    held_out = None if dev is None else corpus_of(dev, format, encoding, report)

    table = joint_table() if base is None else table_after(base.model)
    lesson = Lesson.of(method.lines(text))
    recipe = method.recipe(lesson, Setting(table, entries, threads, seed))
    if base is not None:
        recipe = continuing_from(base.model, recipe, lesson.text, table)
    model, is_finished = Run(
        recipe,
        threads,
        partial(replace, char_table=table),
        max_size,
        None if held_out is None else partial(_f1, held_out),
        report,
        progress or (lambda step: None),
    ).train()

    made = Provenance(
        preset,
        VERSION,
        seed,
        _described(text, corpus),
        templates=len(templates) if templates else None,
        lexicon=entries.checksum() if len(entries) else None,
        init=base is not None or None,
        dev=held_out.checksum() if held_out else None,
        max_size=None if max_size is None else int(max_size),
        temperature=recipe.temperature,
        interrupted=not is_finished or None,
    )
    segmenter = Segmenter(replace(model, metadata=made.as_metadata()))
    if not is_finished:
        raise Interrupted(segmenter)
    return segmenter


def _f1(gold: Corpus, model: Model) -> float:
    return score(gold, Segmenter(model).cut_corpus(gold)).f1


def _described(text: Corpus, source: CorpusSource) -> TrainingData:
    words = int(np.count_nonzero(text.begins_word))
    data = TrainingData(len(text), words, len(text.characters), text.checksum())
    if isinstance(source, NamedCorpus):
        return replace(data, corpus=source.name, official=source.official)
    return data
