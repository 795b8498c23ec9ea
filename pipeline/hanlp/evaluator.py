"""HanLP's CWSEvaluator."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.corpora.word_lists import read_words
from hancrf.evaluation.scoring import Score, score, score_files
from hancrf.hanlp.taggers import write_text
from hancrf.interop.files import PathLike, check_output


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
        write_text(output, text)
        return cls.Result(score(gold, Corpus.of_spaced_text(text), words))
