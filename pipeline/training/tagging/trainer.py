"""`hancrf.train` for parts of speech and entities."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import Report, read_tagged_corpus
from hancrf.corpora.tagged_corpus import TaggedCorpus
from hancrf.crf.model import Model
from hancrf.crf.support.errors import HancrfError
from hancrf.downloads.catalogue import NamedCorpus, tagged_files
from hancrf.evaluation.tag_scoring import score_tagger
from hancrf.interop.provenance import TrainingData
from hancrf.interop.tasks import ENTITIES, Task
from hancrf.tagging.decoder import check_transitions
from hancrf.tagging.taggers import EntityRecognizer, PosTagger, WordTagger, tagger_of
from hancrf.training.adaptation import Base, correcting
from hancrf.training.inputs import is_path, templates_of
from hancrf.training.options import Options
from hancrf.training.run import Run
from hancrf.training.tagging.continuing import sum_of_taggers, with_labels
from hancrf.training.tagging.labels import entity_labels, tag_labels, with_whole_compounds
from hancrf.training.tagging.lesson import TaggingLesson
from hancrf.training.tagging.presets import Folded, preset_named


def train_tagger(
    options: Options, task: Task, entities: str | Iterable[str] | None
) -> tuple[WordTagger, bool]:
    """The tagger, and whether training ran to its end."""
    template, encoding, report = options.template, options.encoding, options.report
    templates = None if template is None else templates_of(template, encoding, task)
    check_transitions(templates or ())
    method = preset_named(task, options.preset, templates)
    kind = EntityRecognizer if task is ENTITIES else PosTagger
    base = None if options.init is None else kind.of(options.init, encoding).model
    read = partial(_tagged_corpus_of, format=options.format, encoding=encoding, report=report)
    text, held_out = read(options.corpus), None if options.dev is None else read(options.dev)

    labels = (
        entity_labels(text, entities, base, report) if task is ENTITIES else tag_labels(text, base)
    )
    lesson = TaggingLesson.of(text, task, *labels)
    recipe = method.recipe(lesson, options.seed)
    if base is not None:
        tokens = lesson.normalised if isinstance(method, Folded) else lesson.written
        start = Base.whole(with_labels(base, lesson.label_names))
        recipe = correcting(start, recipe, tokens, sum_of_taggers)
    run = Run(
        recipe, options.threads, max_size=options.max_size, report=report, progress=options.progress
    )
    if task is ENTITIES and isinstance(method, Folded):
        bonus = method.compound_bonus if base is None else 0.0  # or it would grow each time
        run = replace(run, finish=partial(with_whole_compounds, bonus))
    if held_out is not None:
        measure = "F1" if task is ENTITIES else "accuracy"
        run = replace(run, dev_score=partial(_dev_score, held_out), dev_measure=measure)
    model, is_finished = run.train()

    data = TrainingData(len(text), len(text.tags), len(text.words.characters), text.checksum())
    made = replace(
        options.provenance(data, is_finished),
        templates=len(templates) if templates else None,
        dev=held_out.checksum() if held_out else None,
    )
    return kind(replace(model, metadata=made.as_metadata())), is_finished


def _tagged_corpus_of(
    source: Any, format: str | None, encoding: str, report: Report
) -> TaggedCorpus:
    if isinstance(source, NamedCorpus):
        return read_tagged_corpus(tagged_files(source).train, report=report)
    if source is None or isinstance(source, Corpus):
        raise HancrfError(
            "a tagger learns from tagged text; give files, or sentences of (word, tag) pairs"
        )
    if not isinstance(source, TaggedCorpus):
        items: list[Any] = [source] if isinstance(source, str | os.PathLike) else list(source)
        if isinstance(source, str) or all(map(is_path, items)):
            return read_tagged_corpus(items, format, encoding, report)
        source = TaggedCorpus.of_sentences(items)
    if not len(source):
        raise HancrfError("the corpus is empty; give sentences of (word, tag) pairs")
    return source  # type: ignore[no-any-return]


def _dev_score(gold: TaggedCorpus, model: Model) -> float:
    return score_tagger(tagger_of(model), gold).headline
