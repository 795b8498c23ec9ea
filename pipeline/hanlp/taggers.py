"""HanLP's three CRFs, which load and train alike."""

from __future__ import annotations

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from types import EllipsisType
from typing import Any, ClassVar, Generic, TypeVar

from hancrf.corpora.reading import read_corpus, read_tagged_corpus
from hancrf.corpora.tagged_corpus import TaggedCorpus
from hancrf.corpora.writing import bmes_columns
from hancrf.crf.model import Model
from hancrf.crf.support.errors import HancrfError
from hancrf.downloads.reference import stored_reference
from hancrf.interop.crfpp.crf_learn import Settings, learn
from hancrf.interop.files import PathLike, atomic_write, check_output, unused_name
from hancrf.interop.hanlp.char_table import hanlp_table, normalise
from hancrf.interop.models import read_model, write_as_hanlp_trains
from hancrf.interop.recognition import naming
from hancrf.interop.tasks import ENTITIES, PARTS_OF_SPEECH, SEGMENTATION, Task
from hancrf.segmenting.segmenter import Segmenter
from hancrf.tagging.cells import word_cells
from hancrf.tagging.entities import HANLP_TYPES, label_words, labels_for
from hancrf.tagging.taggers import EntityRecognizer, PosTagger
from hancrf.training.trainer import Interrupted, train

Own = TypeVar("Own")


class _CRFTagger(ABC, Generic[Own]):
    """Give a model in any format, or None and then `train`.

    With no argument the model is HanLP's own, which is needed only once there is text for it.
    """

    _task: ClassVar[Task]
    _reference: ClassVar[str]

    def __init__(self, modelPath: PathLike | EllipsisType | None = ...) -> None:
        self._has_default_model = modelPath is ...
        self._own = None if isinstance(modelPath, EllipsisType | None) else self._open(modelPath)

    def train(self, *arguments: Any) -> None:
        """Write a HanLP binary at modelPath and its text at modelPath.txt. The forms are HanLP's:

        train(corpus, modelPath)
        train(corpus, modelPath, maxitr, freq, eta, C, threadNum, shrinkingSize, algorithm)
        train(templateFile, columnFile, modelPath, maxitr, …, algorithm)
        """
        if len(arguments) not in (2, 9, 10):
            raise TypeError(f"train takes 2, 9 or 10 arguments, not {len(arguments)}")
        *inputs, path = arguments[:-7] or arguments
        for output in (path, f"{path}.txt"):
            check_output(output, *inputs)
        if len(arguments) == 2:
            try:
                model, finished = self._train_classic(inputs[0]), True
            except Interrupted as interruption:
                model, finished = interruption.tagger.model, False
        else:
            model, finished = self._learn(inputs, Settings(*arguments[-7:]))
        if not finished:
            write_as_hanlp_trains(model, unused_name(path, "interrupted"))
            raise KeyboardInterrupt
        write_as_hanlp_trains(model, path)
        self._own = self._of(model)

    def convertCorpus(self, pkuPath: PathLike, tsvPath: PathLike) -> None:
        """Write a corpus as the column file that crf_learn takes."""
        check_output(tsvPath, pkuPath)
        write_text(tsvPath, self._columns(pkuPath))

    def getTemplate(self) -> str:
        *states, transition = (template.text for template in self._task.templates)
        return "\n".join(["# Unigram", *states, "", "# Bigram", transition])

    def dumpTemplate(self, templatePath: PathLike) -> None:
        write_text(templatePath, self.getTemplate())

    def _learn(self, inputs: list[PathLike], settings: Settings) -> tuple[Model, bool]:
        with tempfile.TemporaryDirectory(prefix="hancrf-") as folder:
            template, columns = Path(folder, "template"), Path(folder, "train.tsv")
            if len(inputs) == 1:
                self.dumpTemplate(template)
                self.convertCorpus(inputs[0], columns)
            else:
                template, columns = map(Path, inputs)
            model, finished = learn(template, columns, settings, print)
        return replace(
            model, char_table=hanlp_table() if self._task.on_characters else None
        ), finished

    def _loaded(self) -> Own:
        if self._own is None:
            if not self._has_default_model:
                name = type(self).__name__
                raise HancrfError(f"this {name} has no model; give it one, or call train first")
            self._own = self._open(stored_reference(self._reference))
        return self._own

    def _open(self, path: PathLike) -> Own:
        model = read_model(path)
        with naming(path):
            return self._of(model)

    def _train_classic(self, corpus: PathLike) -> Model:
        return train(corpus, task=self._task.code, preset="classic").model

    @abstractmethod
    def _of(self, model: Model) -> Own: ...

    @abstractmethod
    def _columns(self, corpus: PathLike) -> str: ...


class CRFSegmenter(_CRFTagger[Segmenter]):
    _task, _reference = SEGMENTATION, "hanlp-crf"

    def segment(self, text: str) -> list[str]:
        return self._loaded().segment(text, exact=True)

    def _of(self, model: Model) -> Segmenter:
        return Segmenter(model)

    def _columns(self, corpus: PathLike) -> str:
        text = read_corpus(corpus)
        # HanLP normalises training text twice, which matters for a few characters such as 餘.
        characters = normalise(normalise(text.characters, hanlp_table()), hanlp_table())
        return bmes_columns(characters, text.begins_word, text.starts)


class CRFPOSTagger(_CRFTagger[PosTagger]):
    _task, _reference = PARTS_OF_SPEECH, "hanlp-pos"

    def tag(self, *words: Any) -> list[str]:
        """Give the words as arguments, or as one list."""
        is_list = len(words) == 1 and not isinstance(words[0], str)
        return self._loaded().tag(words[0] if is_list else words)

    def _of(self, model: Model) -> PosTagger:
        return PosTagger(model)

    def _columns(self, corpus: PathLike) -> str:
        text, count = read_tagged_corpus(corpus), self._task.columns
        cells = word_cells(text.words.characters, text.words.word_bounds()).tolist()
        return _rows(text, *(cells[column::count] for column in range(count)), text.tags.tolist())


@dataclass
class NERTagSet:
    nerLabels: set[str]  # the types of entity that training looks for


class CRFNERecognizer(_CRFTagger[EntityRecognizer]):
    _task, _reference = ENTITIES, "hanlp-ner"

    def __init__(
        self,
        modelPath: PathLike | EllipsisType | None = ...,
        customNERTags: Iterable[str] | None = None,
    ) -> None:
        super().__init__(modelPath)
        types = self._own.types if self._own else [*HANLP_TYPES, *(customNERTags or ())]
        self.tagSet = NERTagSet(set(types))

    def recognize(self, wordArray: Iterable[str], posArray: Iterable[str]) -> list[str]:
        return self._loaded().recognize(wordArray, posArray)

    def getNERTagSet(self) -> NERTagSet:
        return self.tagSet

    def addNERLabels(self, newNerTag: str) -> None:
        self.tagSet.nerLabels.add(newNerTag)

    def _of(self, model: Model) -> EntityRecognizer:
        return EntityRecognizer(model)

    def _train_classic(self, corpus: PathLike) -> Model:
        text = read_tagged_corpus(corpus)
        types = self.tagSet.nerLabels & {
            *text.tags.tolist(),
            *(each.type for each in text.compounds),
        }
        return train(text, task="ner", preset="classic", entities=types).model

    def _columns(self, corpus: PathLike) -> str:
        text, types = read_tagged_corpus(corpus), self.tagSet.nerLabels
        names = labels_for(types)
        labels = [names[label] for label in label_words(text, types).tolist()]
        return _rows(text, text.words.words(), text.tags.tolist(), labels)


def _rows(corpus: TaggedCorpus, *columns: list[str]) -> str:
    """A row for each word, and a blank line after each sentence."""
    rows = ["\t".join(row) + "\n" for row in zip(*columns, strict=True)]
    bounds = pairwise(corpus.words.first_words().tolist())
    return "".join("".join(rows[first:stop]) + "\n" for first, stop in bounds)


def write_text(path: PathLike, text: str) -> None:
    with atomic_write(path) as stream:
        stream.write(text.encode())
