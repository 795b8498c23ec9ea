"""A model that tags words with parts of speech, and one that finds entities among tagged words.

Like HanLP's, they take words as they are given. The Analyzer normalises them first.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np

from hancrf.corpora.tagged_corpus import Compound, TaggedCorpus
from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Bytes, Offsets, code_points, offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings
from hancrf.interop.files import PathLike
from hancrf.interop.models import read_model, write_model
from hancrf.interop.recognition import naming
from hancrf.interop.tasks import ENTITIES, PARTS_OF_SPEECH, Task, check_tagger, task_of
from hancrf.tagging.cells import entity_cells, word_cells
from hancrf.tagging.decoder import Decoder, check_transitions
from hancrf.tagging.entities import CompoundReader, types_of

Own = TypeVar("Own", bound="WordTagger")


class WordTagger:
    """It never changes, so threads and processes can share it."""

    task: ClassVar[Task]

    def __init__(self, model: Model) -> None:
        check_tagger(model, self.task, "use `hancrf crf_test` to tag with it")
        check_transitions(model.templates)
        self.model = model

    @classmethod
    def load(cls: type[Own], path: PathLike, encoding: str = "utf-8") -> Own:
        """Open a model in any format. `encoding` is for CRF++'s files."""
        model = read_model(path, None, encoding)
        with naming(path):
            return cls(model)

    @classmethod
    def of(cls: type[Own], source: WordTagger | PathLike, encoding: str = "utf-8") -> Own:
        if isinstance(source, cls):
            return source
        if isinstance(source, str | os.PathLike):
            return cls.load(source, encoding)
        return cls(source.model)  # refused, with the reason

    def save(self, path: PathLike, to: str | None = None) -> None:
        """Write it as native, hanlp, hanlp-bin, crfpp or crfpp-text; by default, by its name."""
        write_model(self.model, path, to)

    def label_names(self, labels: Bytes) -> list[str]:
        return self._names.take(labels).tolist()  # type: ignore[no-any-return]

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(self.model, self.task.columns)

    @cached_property
    def _names(self) -> np.ndarray[Any, Any]:
        return np.array(self.model.labels, object)

    def __getstate__(self) -> dict[str, Any]:
        return {"model": self.model}


class PosTagger(WordTagger):
    task = PARTS_OF_SPEECH

    def tag(self, words: Iterable[str]) -> list[str]:
        """The part of speech of each word of one sentence."""
        cells = _cells_of(words)
        starts = np.array([0, len(cells) // self.task.columns])
        return self.label_names(self.decoder.best_labels(cells, starts))

    def label_corpus(self, corpus: TaggedCorpus) -> Bytes:
        cells = word_cells(corpus.words.characters, corpus.words.word_bounds())
        return self.decoder.best_labels(cells, corpus.words.first_words())


class EntityRecognizer(WordTagger):
    task = ENTITIES

    @property
    def types(self) -> list[str]:
        return types_of(self.model.labels)

    def recognize(self, words: Iterable[str], tags: Iterable[str]) -> list[str]:
        """The label of each word of one sentence, such as B-nt, M-nt, E-nt, S or O."""
        cells, listed = _cells_of(words), _listed(tags, "tags")
        if len(listed) * PARTS_OF_SPEECH.columns != len(cells):
            raise HancrfError("give one tag for each word")
        return self.label_names(self._labels(cells, Strings.of(listed), np.array([0, len(listed)])))

    def label_corpus(self, corpus: TaggedCorpus) -> Bytes:
        cells = word_cells(corpus.words.characters, corpus.words.word_bounds())
        return self._labels(cells, corpus.tags, corpus.words.first_words())

    def compounds(self, labels: Bytes, starts: Offsets) -> list[Compound]:
        return self._reader.compounds(labels, starts)

    def _labels(self, cells: Strings, tags: Strings, starts: Offsets) -> Bytes:
        paired = entity_cells(cells, tags, np.arange(len(tags), dtype=np.int32))
        return self.decoder.best_labels(paired, starts)

    @cached_property
    def _reader(self) -> CompoundReader:
        return CompoundReader(self.model.labels)


def tagger_of(model: Model) -> PosTagger | EntityRecognizer:
    return EntityRecognizer(model) if task_of(model) is ENTITIES else PosTagger(model)


def _cells_of(words: Iterable[str]) -> Strings:
    listed = _listed(words, "words")
    return word_cells(code_points("".join(listed)), offsets_of(list(map(len, listed))))


def _listed(texts: Iterable[str], what: str) -> Sequence[str]:
    listed = [] if isinstance(texts, str) else list(texts)
    if isinstance(texts, str) or not all(isinstance(each, str) and each for each in listed):
        raise HancrfError(f"the {what} must be a list of strings, none of them empty")
    return listed
