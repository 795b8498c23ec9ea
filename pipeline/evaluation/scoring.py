"""Precision and recall of words, as HanLP's CWSEvaluator counts them."""

from __future__ import annotations

import codecs
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus, positions_in
from hancrf.corpora.reading import Report, read_corpus, read_file
from hancrf.corpora.word_lists import read_words
from hancrf.crf.support.arrays import Flags, Offsets
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.files import STANDARD_STREAM, PathLike, display_name

# MSR's own test file differs from its gold on 0.4% of the lines.
MAX_SHARE_OF_OTHER_TEXT = 0.01
WHY_NAN = (
    "With no --words, every word is OOV, so IV-R has nothing to count and is NaN, as in HanLP:"
)


@dataclass(frozen=True, eq=False)
class Score:
    """Rates are percentages, and NaN when there is no word to count."""

    is_right: Flags  # for each gold word
    is_oov: Flags  # for each gold word
    sentence_counts: Offsets  # [sentence, (gold words, output words, right words)]
    other_text: tuple[str, ...] = ()  # the places where the output's text is not the gold's

    @property
    def gold_words(self) -> int:
        return len(self.is_right)

    @property
    def output_words(self) -> int:
        return int(self.sentence_counts[:, 1].sum())

    @property
    def right_words(self) -> int:
        return int(np.count_nonzero(self.is_right))

    @property
    def precision(self) -> float:
        return _percent(self.right_words, self.output_words)

    @property
    def recall(self) -> float:
        return _percent(self.right_words, self.gold_words)

    @property
    def f1(self) -> float:
        return _percent(2 * self.right_words, self.gold_words + self.output_words)

    @property
    def oov_rate(self) -> float:
        return _percent(int(self.is_oov.sum()), self.gold_words)

    @property
    def oov_recall(self) -> float:
        return _percent(*self._right_of(self.is_oov))

    @property
    def iv_recall(self) -> float:
        return _percent(*self._right_of(~self.is_oov))

    def _right_of(self, words: Flags) -> tuple[int, int]:
        return int(np.count_nonzero(self.is_right & words)), int(np.count_nonzero(words))

    def printed(self) -> dict[str, str]:
        """CWSEvaluator's five figures. It works in float32, which can change the last digit."""
        counts = [
            (self.right_words, self.output_words),
            (self.right_words, self.gold_words),
            self._right_of(self.is_oov),
            self._right_of(~self.is_oov),
        ]
        parts, wholes = np.array(counts, np.float32).T
        with np.errstate(invalid="ignore"):
            precision, recall, oov, iv = parts / wholes * np.float32(100)
            f1 = np.float32(2) * precision * recall / (precision + recall)
        rates = {"P": precision, "R": recall, "F1": f1, "OOV-R": oov, "IV-R": iv}
        return {
            name: str(Decimal(float(rate)).quantize(Decimal("0.01"), ROUND_HALF_UP))
            for name, rate in rates.items()
        }

    def as_json(self) -> dict[str, Any]:
        """Every count and rate, with None for NaN."""
        names = ("precision", "recall", "f1", "oov_rate", "oov_recall", "iv_recall")
        rates = {name: getattr(self, name) for name in names}
        return {
            **{name: None if math.isnan(rate) else rate for name, rate in rates.items()},
            "gold_words": self.gold_words,
            "output_words": self.output_words,
            "right_words": self.right_words,
            "line": str(self),
            "other_text": list(self.other_text),
        }

    def __str__(self) -> str:
        return " ".join(f"{name}:{rate}" for name, rate in self.printed().items())

    def __repr__(self) -> str:
        return f"<Score {self}>"


class ScoredOutput(NamedTuple):
    name: str
    output: Corpus
    score: Score


def score(
    gold: Corpus,
    output: Corpus,
    words: Iterable[str] | None = None,
    names: tuple[str, str] = ("the gold", "the output"),
) -> Score:
    """A word is right when both have it at the same offset. Any not in `words` is OOV."""
    if np.array_equal(gold.starts, output.starts) and np.array_equal(
        gold.characters, output.characters
    ):
        differs = gold.begins_word != output.begins_word
        differs |= _ends_word(gold) != _ends_word(output)
        other_text: tuple[str, ...] = ()
    else:
        differs, other_text = _compare_other_text(gold, output, *names)
    bounds, first_words = gold.word_bounds(), gold.first_words()
    is_right = _count_in(differs, bounds) == 0
    counts = [np.diff(first_words), np.diff(output.first_words()), _count_in(is_right, first_words)]
    is_oov = np.ones(len(is_right), np.bool_)
    if words is not None:
        known = words if isinstance(words, set | frozenset) else set(words)
        is_oov = ~np.fromiter(map(known.__contains__, gold.words()), np.bool_, len(is_right))
    return Score(is_right, is_oov, np.stack(counts, axis=1), other_text)


def score_files(
    gold: PathLike,
    output: PathLike,
    words: PathLike | None = None,
    encoding: str = "utf-8",
    format: str | None = None,
    report: Report | None = None,
    output_encoding: str | None = None,
    words_encoding: str | None = None,
) -> Score:
    """Score any segmenter's output file. `format` is the gold's, and `encoding` the default."""
    check_one_standard_input(gold, output)
    expected = read_corpus(gold, format, encoding, report)
    known = None if words is None else read_known_words(words, words_encoding or encoding, report)
    reading = encoding, format, report, output_encoding
    return score_output(expected, display_name(gold), known, output, *reading).score


def check_one_standard_input(*paths: PathLike) -> None:
    if paths.count(STANDARD_STREAM) > 1:
        raise HancrfError("two files cannot both be standard input; name one of them")


def score_output(
    gold: Corpus,
    gold_name: str,
    words: frozenset[str] | None,
    path: PathLike,
    encoding: str,
    gold_format: str | None,
    report: Report | None,
    own_encoding: str | None,
) -> ScoredOutput:
    name, format = display_name(path), "words" if gold_format == "words" else None
    with _encoding_set_by("--output-encoding"):
        output = read_file(path, format, own_encoding or encoding, report)
    try:
        return ScoredOutput(name, output, score(gold, output, words, (gold_name, name)))
    except HancrfError as error:
        if own_encoding or codecs.lookup(encoding).name == "utf-8":
            raise
        # UTF-8 may also be valid GB18030, of other text.
        raise HancrfError(f"{error}; or, if it is UTF-8, set --output-encoding utf-8") from error


def read_known_words(path: PathLike, encoding: str, report: Report | None) -> frozenset[str]:
    with _encoding_set_by("--words-encoding"):
        return frozenset(read_words(path, encoding, report))


@contextmanager
def _encoding_set_by(option: str) -> Iterator[None]:
    """Make an error about a file's encoding name the option that sets it for that file alone."""
    try:
        yield
    except HancrfError as error:
        message = str(error).replace("--encoding, such as ", f"{option}, such as utf-8, ")
        raise HancrfError(message.replace("--encoding", option)) from error


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else math.nan


def _ends_word(corpus: Corpus) -> Flags:
    return np.roll(corpus.begins_word, -1)


def _count_in(flags: Flags, bounds: Offsets) -> Offsets:
    """How many flags are set between each bound and the next."""
    return np.diff(np.concatenate([[0], np.cumsum(flags)]).take(bounds))


def _compare_other_text(
    gold: Corpus, output: Corpus, gold_name: str, output_name: str
) -> tuple[Flags, tuple[str, ...]]:
    """Which gold characters the output lacks or cuts otherwise, and which lines have other text."""
    pairs = enumerate(zip(gold.texts(), output.texts(), strict=False))
    others = [sentence for sentence, (expected, found) in pairs if expected != found]
    if others and (len(gold) != len(output) or len(others) > MAX_SHARE_OF_OTHER_TEXT * len(gold)):
        extent = (
            f"{len(others):,} of {len(gold):,} sentences differ"
            if len(gold) == len(output)
            else f"it has {len(output):,} sentences, the gold {len(gold):,}"
        )
        raise HancrfError(
            f"{output_name}, {output.place(others[0])}: other text than {gold_name}, "
            f"{gold.place(others[0])} ({extent}); segment the gold's own text, line for line"
        )
    if len(gold) != len(output):
        (_, short_name), (long, long_name) = sorted(
            [(gold, gold_name), (output, output_name)], key=lambda named: len(named[0])
        )
        raise HancrfError(
            f"{short_name} ends before {long_name}, {long.place(min(len(gold), len(output)))}; "
            "segment the gold's own text, line for line"
        )
    shared = np.minimum(np.diff(gold.starts), np.diff(output.starts))
    here, there = positions_in(gold.starts[:-1], shared), positions_in(output.starts[:-1], shared)
    differs = np.ones(len(gold.characters), np.bool_)
    differs[here] = (
        (gold.characters[here] != output.characters[there])
        | (gold.begins_word[here] != output.begins_word[there])
        | (_ends_word(gold)[here] != _ends_word(output)[there])
    )
    return differs, tuple(map(output.place, others))
