"""`hancrf.train` for segmenters: reads what the user gave, learns it, and records how."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.raw_text import read_raw
from hancrf.crf.model import Model
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.files import PathLike
from hancrf.interop.hanlp.char_table import joint_table
from hancrf.interop.provenance import Provenance, TeacherRecord, TrainingData
from hancrf.segmenting.segmenter import Segmenter, load
from hancrf.training.adaptation import table_after
from hancrf.training.corrections import Corrections
from hancrf.training.course import Course
from hancrf.training.inputs import corpus_of, templates_of
from hancrf.training.options import Options
from hancrf.training.presets import Setting, preset_named
from hancrf.training.teacher.asking import Request, ask


def train_segmenter(
    options: Options,
    corrections: Corrections,
    raw: PathLike | Iterable[PathLike] | None,
    request: Request | None,
) -> tuple[Segmenter, bool]:
    """The segmenter, and whether training ran to its end. `request` is for a teacher."""
    _check_enough(options, bool(corrections), raw is not None, request is not None)
    encoding, report, init = options.encoding, options.report, options.init
    templates = None if options.template is None else templates_of(options.template, encoding)
    method = preset_named(options.preset, templates)
    start = init if init is None or isinstance(init, Segmenter) else load(init, None, encoding)
    base = start.model if start else None
    text, held_out = (
        None if source is None else corpus_of(source, options.format, encoding, report)
        for source in (options.corpus, options.dev)
    )
    raw_text = None if raw is None else read_raw(raw, encoding, report)

    table = joint_table() if base is None else table_after(base)
    setting = Setting(table, corrections.as_evidence(), options.threads, options.seed)
    if options.given_threads:  # by default, the model must not depend on the machine's cores
        setting = setting._replace(pass_threads=options.given_threads)
    plain = Segmenter(base) if base else None  # without any dictionary that `start` has
    course = Course(
        method, setting, plain, corrections, held_out, options.max_size, report, options.progress
    )
    if text or raw_text:
        course.report_missing_rules()
    taught = None
    if request and text and raw_text:
        asking = partial(ask, request, text, raw_text, options.threads, report)
        learnt, taught = course.from_teacher(text, asking)
    elif raw_text:
        learnt = course.from_raw(text, raw_text)
    else:
        learnt = course.from_base_alone() if text is None else course.from_corpus(text)

    made = replace(
        options.provenance(_described(text) if text else None, learnt.is_finished),
        templates=len(templates) if templates else None,
        lexicon=corrections.lexicon_checksum(),
        fix=corrections.fix_checksum(),
        dev=held_out.checksum() if held_out else None,
        raw=raw_text.checksum() if raw_text else None,
        teacher=taught.record if taught else _teacher_of(base),
        temperature=learnt.temperature,
        shards=learnt.shards if learnt.shards > 1 else None,
    )
    earlier = base.metadata if base and text is None else {}  # how its weights were trained
    segmenter = Segmenter(replace(learnt.model, metadata=earlier | made.as_metadata()))
    if learnt.is_finished:
        corrections.review(segmenter, report)
    return segmenter, learnt.is_finished


def _check_enough(options: Options, corrects: bool, has_raw: bool, has_teacher: bool) -> None:
    has_corpus = options.corpus is not None
    if has_teacher and not (has_raw and has_corpus):
        raise HancrfError("--teacher learns from a corpus and labels the text of --raw; give both")
    if not has_corpus and (options.init is None or not (corrects or has_raw)):
        raise HancrfError("give a corpus, or a model as --init with --raw, --fix or --lexicon")
    if not has_corpus and (options.template or options.dev):
        raise HancrfError("--template and --dev need a corpus; give one")


def _teacher_of(base: Model | None) -> TeacherRecord | None:
    """What a teacher gave stays in a model that is continued, so its scores stay open-track."""
    return Provenance.of(base.metadata).teacher if base else None


def _described(text: Corpus) -> TrainingData:
    words = int(np.count_nonzero(text.begins_word))
    return TrainingData(len(text), words, len(text.characters), text.checksum())
