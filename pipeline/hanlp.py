"""HanLP's names for its CRF segmenter, with no JVM: change the import and keep the program."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations
from pathlib import Path
from types import EllipsisType
from typing import Any, ClassVar

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.corpora.word_lists import read_words
from hancrf.corpora.writing import bmes_columns
from hancrf.crf.model import Model
from hancrf.crf.support.errors import HancrfError
from hancrf.downloads.reference import stored_reference
from hancrf.downloads.unpacking import ensure_data, get_test_data_path
from hancrf.evaluation.scoring import Score, score, score_files
from hancrf.interop.crfpp.crf_learn import Settings, learn
from hancrf.interop.files import PathLike, atomic_write, check_output
from hancrf.interop.hanlp.char_table import hanlp_table, normalise
from hancrf.interop.models import write_as_hanlp_trains
from hancrf.interop.tasks import HANLP_TEMPLATES
from hancrf.segmenting.index import LONGEST_SPLIT, spans_inside
from hancrf.segmenting.segmenter import Segmenter, load
from hancrf.segmenting.texts import check_text
from hancrf.training.trainer import train

__all__ = [
    "HANLP_JAR_PATH",
    "CRFLexicalAnalyzer",
    "CRFSegmenter",
    "CWSEvaluator",
    "CustomDictionary",
    "Term",
    "ensure_data",
    "get_test_data_path",
]

# Programs print it in commands for Java. Nothing here opens it.
HANLP_JAR_PATH = os.environ.get("HANLP_JAR_PATH", "hanlp.jar")


class CRFSegmenter:
    """Give a model in any format, or None and then `train`.

    With no argument the model is HanLP's own, which is needed only once there is text to cut.
    """

    def __init__(self, modelPath: PathLike | EllipsisType | None = ...) -> None:
        self._has_default_model = modelPath is ...
        self._segmenter = None if isinstance(modelPath, EllipsisType | None) else load(modelPath)

    def segment(self, text: str) -> list[str]:
        return self._loaded().segment(text, exact=True)

    def _loaded(self) -> Segmenter:
        if self._segmenter is None:
            if not self._has_default_model:
                raise HancrfError(
                    "this CRFSegmenter has no model; give it one, or call train first"
                )
            self._segmenter = load(stored_reference("hanlp-crf"))
        return self._segmenter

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
            model = train(inputs[0], preset="classic").model
        else:
            model, finished = self._learn(inputs, Settings(*arguments[-7:]))
            if not finished:
                write_as_hanlp_trains(model, f"{path}.interrupted")
                raise KeyboardInterrupt
        write_as_hanlp_trains(model, path)
        self._segmenter = Segmenter(model)

    def convertCorpus(self, pkuPath: PathLike, tsvPath: PathLike) -> None:
        """Write a corpus as the column file that crf_learn takes."""
        check_output(tsvPath, pkuPath)
        corpus = read_corpus(pkuPath)
        # HanLP normalises training text twice, which matters for a few characters such as 餘.
        characters = normalise(normalise(corpus.characters, hanlp_table()), hanlp_table())
        _write(tsvPath, bmes_columns(characters, corpus.begins_word, corpus.starts))

    def getTemplate(self) -> str:
        *states, transition = (template.text for template in HANLP_TEMPLATES)
        return "\n".join(["# Unigram", *states, "", "# Bigram", transition])

    def dumpTemplate(self, templatePath: PathLike) -> None:
        _write(templatePath, self.getTemplate())

    def _learn(self, inputs: list[PathLike], settings: Settings) -> tuple[Model, bool]:
        with tempfile.TemporaryDirectory(prefix="hancrf-") as folder:
            template, columns = Path(folder, "template"), Path(folder, "train.tsv")
            if len(inputs) == 1:
                self.dumpTemplate(template)
                self.convertCorpus(inputs[0], columns)
            else:
                template, columns = map(Path, inputs)
            model, finished = learn(template, columns, settings, print)
        return replace(model, char_table=hanlp_table()), finished


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    offset: int
    nature: None = None  # parts of speech take another model

    def length(self) -> int:
        return len(self.word)

    def __repr__(self) -> str:
        return self.word


class CustomDictionary:
    """Words for every CRFLexicalAnalyzer in the process, as in HanLP. It starts empty."""

    _words: ClassVar[set[str]] = set()
    _longest: ClassVar[dict[str, int]] = {}  # by first character; never shrinks

    @classmethod
    def add(cls, word: str, natureWithFrequency: str | None = None) -> bool:
        """False if the word is already there."""
        return not cls.contains(word) and cls.insert(word)

    @classmethod
    def insert(cls, word: str, natureWithFrequency: str | None = None) -> bool:
        if word:
            cls._words.add(word)
            cls._longest[word[0]] = max(len(word), cls._longest.get(word[0], 0))
        return bool(word)

    @classmethod
    def contains(cls, word: str) -> bool:
        return word in cls._words

    @classmethod
    def remove(cls, word: str) -> None:
        cls._words.discard(word)

    @classmethod
    def _longest_run(cls, pieces: Sequence[str], first: int) -> int:
        """How many pieces from `first` on spell the longest entry; 0 if none does."""
        most, spelled, count = cls._longest.get(pieces[first][0], 0), "", 0
        for taken, piece in enumerate(pieces[first : first + most], 1):
            spelled += piece
            if spelled in cls._words:
                count = taken
        return count

    @classmethod
    def _split(cls, pieces: Sequence[str], others: Callable[[Any], Iterable[str]]) -> list[str]:
        """The longest entries from left to right, and `others` of the pieces between them."""
        if not cls._words:
            return list(others(pieces))
        words: list[str] = []
        done = at = 0
        while at < len(pieces):
            if count := cls._longest_run(pieces, at):
                words += [*others(pieces[done:at]), "".join(pieces[at : at + count])]
                done = at + count
            at += count or 1
        return [*words, *others(pieces[done:])]


class CRFLexicalAnalyzer:
    """A CRFSegmenter, or its model's path, together with the CustomDictionary."""

    def __init__(self, segmenter: CRFSegmenter | PathLike | EllipsisType = ...) -> None:
        self.segmenter = (
            segmenter if isinstance(segmenter, CRFSegmenter) else CRFSegmenter(segmenter)
        )
        self._uses_dictionary, self._forces_dictionary = True, False
        self._shortest_indexed = 0

    def enableCustomDictionary(self, enable: bool) -> CRFLexicalAnalyzer:
        self._uses_dictionary = enable
        return self

    def enableCustomDictionaryForcing(self, enable: bool) -> CRFLexicalAnalyzer:
        self._uses_dictionary |= enable
        self._forces_dictionary = enable
        return self

    def enableIndexMode(self, enable: bool | int) -> CRFLexicalAnalyzer:
        """`seg` also gives the words inside each word. A number is the least length of those."""
        if not isinstance(enable, bool) and enable < 1:
            raise HancrfError(f"enableIndexMode takes a length of 1 or more, not {enable}")
        self._shortest_indexed = 2 if enable is True else int(enable)
        return self

    def enableOffset(self, enable: bool) -> CRFLexicalAnalyzer:
        """Terms always have their offsets."""
        return self

    def segment(self, text: str) -> list[str]:
        """Entries are cut out first, and the rest is segmented piece by piece."""
        check_text(text)
        if self._uses_dictionary:
            return CustomDictionary._split(text, self.segmenter.segment)
        return self.segmenter.segment(text)

    def seg(self, text: str) -> list[Term]:
        """Adjacent words that spell an entry are merged, unless entries are forced."""
        if self._uses_dictionary and not self._forces_dictionary:
            words = CustomDictionary._split(self.segmenter.segment(text), list)
        else:
            words = self.segment(text)
        terms = list(map(Term, words, accumulate(map(len, words), initial=0)))
        if self._shortest_indexed:
            return [each for term in terms for each in (term, *self._terms_inside(term))]
        return terms

    def _terms_inside(self, term: Term) -> list[Term]:
        word, shortest = term.word, self._shortest_indexed
        if not shortest < len(word) <= LONGEST_SPLIT:
            return []
        spans = set(spans_inside(self.segmenter._loaded().cutter, word, shortest))
        if self._uses_dictionary:
            spans.update(
                (start, end)
                for start, end in combinations(range(len(word) + 1), 2)
                if shortest <= end - start < len(word)
                and CustomDictionary.contains(word[start:end])
            )
        in_order = sorted(spans, key=lambda span: (span[0], -span[1]))
        return [Term(word[start:end], term.offset + start) for start, end in in_order]


class CWSEvaluator:
    """Use `evaluate` on files, or `compare` line by line and then `getResult`."""

    class Result:
        """Percentages, unless `getResult(False)` made it."""

        def __init__(self, found: Score, percentage: bool = True) -> None:
            rates = found.precision, found.recall, found.f1, found.oov_recall, found.iv_recall
            scaled = [rate if percentage else rate / 100 for rate in rates]
            self.P, self.R, self.F1, self.OOV_R, self.IV_R = scaled
            fields = zip(found.printed(), scaled, strict=True)
            self._line = str(found) if percentage else " ".join(f"{a}:{b:.2f}" for a, b in fields)

        def __repr__(self) -> str:
            return self._line

        toString = __repr__

    def __init__(self, dic: PathLike | Iterable[str] | None = None) -> None:
        self._words = set(read_words(dic) if isinstance(dic, str | os.PathLike) else dic or ())
        self._gold: list[list[str]] = []
        self._output: list[list[str]] = []

    def compare(self, gold: str, pred: str) -> None:
        self._gold.append([gold])
        self._output.append([pred])

    def getResult(self, percentage: bool = True) -> Result:
        gold, output = Corpus.of_sentences(self._gold), Corpus.of_sentences(self._output)
        return self.Result(score(gold, output, self._words), percentage)

    @classmethod
    def evaluate(cls, *arguments: Any) -> Result:
        """The forms are HanLP's. With a segmenter, the gold's own text is cut, as there.

        evaluate(goldFile, predFile[, dictPath])
        evaluate(segment, [testFile,] outputPath, goldFile, dictPath)
        """
        if len(arguments) in (2, 3):
            return cls.Result(score_files(*arguments))
        if len(arguments) not in (4, 5):
            raise TypeError(f"evaluate takes 2 to 5 arguments, not {len(arguments)}")
        analyzer, *test_file, output, gold_file, word_list = arguments
        check_output(output, *filter(None, (*test_file, gold_file, word_list)))
        gold = read_corpus(gold_file)
        words = None if word_list is None else read_words(word_list)
        cuts = ("  ".join([term.word for term in analyzer.seg(text)]) for text in gold.texts())
        text = "".join(f"{line}\n" for line in cuts)
        _write(output, text)
        return cls.Result(score(gold, Corpus.of_spaced_text(text), words))


def _write(path: PathLike, text: str) -> None:
    with atomic_write(path) as stream:
        stream.write(text.encode())
