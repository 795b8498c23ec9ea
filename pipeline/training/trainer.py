"""`hancrf.train`: from a corpus to a segmenter."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.raw_text import read_raw
from hancrf.corpora.reading import Report
from hancrf.crf.model import CharTable, Model
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.threads import thread_count
from hancrf.crf.support.version import VERSION
from hancrf.downloads.catalogue import NamedCorpus
from hancrf.evaluation.scoring import score
from hancrf.interop.files import PathLike
from hancrf.interop.hanlp.char_table import joint_table
from hancrf.interop.models import exported_size
from hancrf.interop.provenance import Provenance, TrainingData
from hancrf.segmenting.segmenter import Segmenter, load
from hancrf.training.adaptation import continuing_from, table_after
from hancrf.training.corrections import Corrections
from hancrf.training.inputs import (
    CorpusSource,
    FixSource,
    LexiconSource,
    corpus_of,
    corrections_of,
    templates_of,
)
from hancrf.training.lesson import Lesson
from hancrf.training.presets import Folded, Preset, Setting, preset_named
from hancrf.training.recipe import Recipe
from hancrf.training.rules import LEAST_MAX_SIZE, has_rules, with_rules
from hancrf.training.run import Run
from hancrf.training.teacher.asking import ask, request_of
from hancrf.training.teacher.distilling import after_teaching


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during training. `segmenter` has the model so far."""

    def __init__(self, segmenter: Segmenter) -> None:
        super().__init__()
        self.segmenter = segmenter


def train(
    corpus: CorpusSource | None = None,
    *,
    preset: str = "standard",
    template: PathLike | None = None,
    lexicon: LexiconSource | None = None,
    fix: FixSource | None = None,
    init: PathLike | Segmenter | None = None,
    raw: PathLike | Iterable[PathLike] | None = None,
    teacher: PathLike | None = None,
    teacher_minutes: float | None = None,
    teacher_layers: int | None = None,
    teacher_characters: int | None = None,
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
    progress = progress or (lambda step: None)
    threads = thread_count(threads)
    request = request_of(teacher, teacher_minutes, teacher_layers, teacher_characters)
    if (request is None) != (raw is None):
        raise HancrfError("--teacher labels the text of --raw; give both")
    templates = None if template is None else templates_of(template, encoding)
    method = preset_named(preset, templates)
    corrections = corrections_of(lexicon, fix, lexicon_encoding or encoding, encoding, report)
    base = init if init is None or isinstance(init, Segmenter) else load(init, None, encoding)
    if corpus is None:
        if base is None or not corrections:
            raise HancrfError(
                "give a corpus, or a model as --init together with --fix or --lexicon"
            )
        if template or raw or dev:
            raise HancrfError("--template, --raw and --dev need a corpus; give one")
        return _corrected(base.model, corrections, max_size, report)
    text = corpus_of(corpus, format, encoding, report)
    held_out = None if dev is None else corpus_of(dev, format, encoding, report)
    raw_text = None if raw is None else read_raw(raw, encoding, report)

    table = joint_table() if base is None else table_after(base.model)
    setting = Setting(table, corrections.as_evidence(), threads, seed)

    def first_recipe(lesson: Lesson) -> Recipe:
        recipe = method.recipe(lesson, setting)
        return recipe if base is None else continuing_from(base.model, recipe, lesson.text, table)

    lesson, taught = Lesson.of(method.lines(text)), None
    if request and raw_text:
        recipe = method.recipe(lesson, setting)  # its refusals come before the teacher's hours
        taught = ask(request, text, raw_text, threads, report)
        recipe = after_teaching(taught, first_recipe, recipe, lesson.text, setting, progress)
    else:
        recipe = first_recipe(lesson)
    model, is_finished = Run(
        recipe,
        threads,
        partial(_finished, table, _takes_rules(method, base, max_size, report), corrections),
        max_size,
        None if held_out is None else partial(_f1, held_out),
        report,
        progress,
    ).train()

    made = Provenance(
        preset,
        VERSION,
        seed,
        _described(text, corpus),
        templates=len(templates) if templates else None,
        lexicon=corrections.lexicon_checksum(),
        fix=corrections.fix_checksum(),
        init=base is not None or None,
        dev=held_out.checksum() if held_out else None,
        raw=raw_text.checksum() if raw_text else None,
        teacher=taught.record if taught else None,
        max_size=None if max_size is None else int(max_size),
        temperature=recipe.temperature,
        interrupted=not is_finished or None,
    )
    segmenter = Segmenter(replace(model, metadata=made.as_metadata()))
    if not is_finished:
        raise Interrupted(segmenter)
    corrections.review(segmenter, report)
    return segmenter


def _corrected(
    base: Model, corrections: Corrections, max_size: int | None, report: Report
) -> Segmenter:
    """With no corpus nothing is trained, and the model keeps the record of how it was."""
    model, before = corrections.applied_to(base), Provenance.of(base.metadata)
    if max_size is not None and (size := exported_size(model)) > max_size:
        raise HancrfError(
            f"this model needs {size:,} bytes, and keys cannot be dropped without the corpus that "
            "they came from; raise --max-size, or train anew"
        )
    made = replace(
        before,
        lexicon=corrections.lexicon_checksum() or before.lexicon,
        fix=corrections.fix_checksum() or before.fix,
        init=True,
    )
    segmenter = Segmenter(replace(model, metadata=base.metadata | made.as_metadata()))
    corrections.review(segmenter, report)
    return segmenter


def _takes_rules(
    method: Preset, base: Segmenter | None, max_size: int | None, report: Report
) -> bool:
    if base is not None and has_rules(base.model):
        return True
    if isinstance(method, Folded) and max_size is not None and max_size < LEAST_MAX_SIZE:
        report(f"the rules for messy text are left out below {LEAST_MAX_SIZE:,} bytes")
        return False
    return isinstance(method, Folded)


def _finished(
    table: CharTable | None, takes_rules: bool, corrections: Corrections, model: Model
) -> Model:
    model = replace(model, char_table=table)
    return corrections.applied_to(with_rules(model) if takes_rules else model)


def _f1(gold: Corpus, model: Model) -> float:
    return score(gold, Segmenter(model).cut_corpus(gold)).f1


def _described(text: Corpus, source: CorpusSource) -> TrainingData:
    words = int(np.count_nonzero(text.begins_word))
    data = TrainingData(len(text), words, len(text.characters), text.checksum())
    if isinstance(source, NamedCorpus):
        return replace(data, corpus=source.name, official=source.official)
    return data
