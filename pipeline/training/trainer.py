"""`hancrf.train`: from a corpus to a segmenter."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Literal, overload

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.raw_text import read_raw
from hancrf.corpora.reading import Report
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.threads import thread_count
from hancrf.crf.support.version import VERSION
from hancrf.downloads.catalogue import NamedCorpus
from hancrf.interop.files import PathLike
from hancrf.interop.hanlp.char_table import joint_table
from hancrf.interop.provenance import Provenance, TrainingData
from hancrf.interop.tasks import SEGMENTATION, task_named
from hancrf.segmenting.segmenter import Segmenter, load
from hancrf.tagging.taggers import EntityRecognizer, PosTagger, WordTagger
from hancrf.training.adaptation import table_after
from hancrf.training.course import Course
from hancrf.training.inputs import (
    CorpusSource,
    FixSource,
    LexiconSource,
    corpus_of,
    corrections_of,
    templates_of,
)
from hancrf.training.presets import Setting, preset_named
from hancrf.training.tagging.trainer import Options, train_tagger
from hancrf.training.teacher.asking import ask, request_of


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during training. `segmenter`, or for other tasks `tagger`, has the model so far."""

    def __init__(self, trained: Any) -> None:
        super().__init__()
        self.segmenter = self.tagger = trained


@overload
def train(
    corpus: CorpusSource | None = None, *, task: Literal["cws"] = "cws", **options: Any
) -> Segmenter: ...
@overload
def train(corpus: Any, *, task: Literal["pos"], **options: Any) -> PosTagger: ...
@overload
def train(corpus: Any, *, task: Literal["ner"], **options: Any) -> EntityRecognizer: ...
@overload
def train(corpus: Any, *, task: str, **options: Any) -> Segmenter | WordTagger: ...


def train(  # type: ignore[misc]
    corpus: CorpusSource | None = None,
    *,
    task: str = "cws",
    entities: str | Iterable[str] | None = None,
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
) -> Segmenter | WordTagger:
    """Learn from files, folders or lists of words. The options are those of `hancrf train`.

    `max_size` is in bytes of HanLP's .bin. `report` is given lines for the user to read.
    """
    report = report or (lambda line: None)
    progress = progress or (lambda step: None)
    threads = thread_count(threads)
    if entities is not None and task != "ner":
        raise HancrfError("--entities needs --task ner")
    if task_named(task) is not SEGMENTATION:
        for_segmenters = {
            "lexicon": lexicon,
            "fix": fix,
            "raw": raw,
            "teacher": teacher or teacher_minutes or teacher_layers or teacher_characters,
        }
        for option in (name for name, value in for_segmenters.items() if value is not None):
            raise HancrfError(f"--{option} is for segmenters; leave it out with --task {task}")
        options = Options(preset, template, init, dev, max_size, threads, seed, format, encoding)
        tagger, is_finished = train_tagger(
            task_named(task), corpus, entities, options, report, progress
        )
        if not is_finished:
            raise Interrupted(tagger)
        return tagger
    request = request_of(teacher, teacher_minutes, teacher_layers, teacher_characters)
    if request and (raw is None or corpus is None):
        raise HancrfError("--teacher learns from a corpus and labels the text of --raw; give both")
    if corpus is None and (init is None or all(each is None for each in (fix, lexicon, raw))):
        raise HancrfError("give a corpus, or a model as --init with --raw, --fix or --lexicon")
    if corpus is None and (template or dev):
        raise HancrfError("--template and --dev need a corpus; give one")

    templates = None if template is None else templates_of(template, encoding)
    method = preset_named(preset, templates)
    corrections = corrections_of(lexicon, fix, lexicon_encoding or encoding, encoding, report)
    start = init if init is None or isinstance(init, Segmenter) else load(init, None, encoding)
    base = start.model if start else None
    text = None if corpus is None else corpus_of(corpus, format, encoding, report)
    held_out = None if dev is None else corpus_of(dev, format, encoding, report)
    raw_text = None if raw is None else read_raw(raw, encoding, report)

    table = joint_table() if base is None else table_after(base)
    setting = Setting(table, corrections.as_evidence(), threads, seed)
    course = Course(method, setting, base, corrections, held_out, max_size, report, progress)
    taught = None
    if request and text and raw_text:
        asking = partial(ask, request, text, raw_text, threads, report)
        learnt, taught = course.from_teacher(text, asking)
    elif raw_text:
        learnt = course.from_raw(text, raw_text)
    else:
        learnt = course.from_base_alone() if text is None else course.from_corpus(text)

    made = Provenance(
        templates=len(templates) if templates else None,
        lexicon=corrections.lexicon_checksum(),
        fix=corrections.fix_checksum(),
        init=base is not None or None,
        dev=held_out.checksum() if held_out else None,
        raw=raw_text.checksum() if raw_text else None,
        teacher=taught.record if taught else None,
        max_size=None if max_size is None else int(max_size),
        temperature=learnt.temperature,
        interrupted=not learnt.is_finished or None,
    )
    if text is None:  # nothing was trained, so the model keeps the record of how it was
        assert base is not None
        metadata = base.metadata | made.as_metadata()
    else:
        data = _described(text, corpus)
        made = replace(made, preset=preset, version=VERSION, seed=seed, training=data)
        metadata = made.as_metadata()
    segmenter = Segmenter(replace(learnt.model, metadata=metadata))
    if not learnt.is_finished:
        raise Interrupted(segmenter)
    corrections.review(segmenter, report)
    return segmenter


def _described(text: Corpus, source: CorpusSource | None) -> TrainingData:
    words = int(np.count_nonzero(text.begins_word))
    data = TrainingData(len(text), words, len(text.characters), text.checksum())
    if isinstance(source, NamedCorpus):
        return replace(data, corpus=source.name, official=source.official)
    return data
