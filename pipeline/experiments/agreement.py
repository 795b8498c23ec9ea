"""Whether real HanLP cuts a text as hancrf does, given the same model."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.model import CharTable
from hancrf.evaluation.scoring import WHY_NAN, score
from hancrf.interop.bmes import LABELS
from hancrf.interop.files import PathLike
from hancrf.interop.hanlp.char_table import TABLE_SIZE, served_tables
from hancrf.interop.hanlp.perceptron_model import input_table
from hancrf.interop.java.bridge import HANLP_READS, HanlpRun, run_hanlp
from hancrf.interop.java.install import find_hanlp
from hancrf.interop.models import write_model
from hancrf.interop.recognition import TEXT_FORMATS, bin_beside, format_if_model, locate
from hancrf.segmenting.segmenter import Segmenter

SECONDS = 1.0
_SHOWN_DIFFERENCES = 5
_SHOWN_CHARACTERS = 25
_CONTEXT_WORDS = 3

Lines = list[tuple[str, str]]  # each one's place in its file, and its text


@dataclass(frozen=True, eq=False)
class Agreement:
    """Lines beyond the BMP are counted apart: Java cuts between the halves of a character."""

    lines: Lines
    cuts: list[list[str]]
    hanlp: HanlpRun
    served: str  # the file that HanLP ran
    other_characters: str  # those that HanLP's table folds otherwise than the model expects
    characters_per_second: float
    score: str | None
    has_words: bool = True

    def differences(self, beyond_bmp: bool = False) -> list[tuple[str, list[str], list[str]]]:
        """Each line's place, our cut and HanLP's."""
        rows = zip(self.lines, self.cuts, self.hanlp.cuts, strict=True)
        return [
            (place, ours, theirs)
            for (place, line), ours, theirs in rows
            if ours != theirs and is_beyond_bmp(line) == beyond_bmp
        ]

    def report(self) -> Iterator[str]:
        yield f"HanLP: {self.hanlp.jar}, running {self.served}"
        yield from self._report_tables()
        yield from self._report_cuts()
        theirs = self.hanlp.characters_per_second or 0.0
        yield (
            f"Speed, one thread: hancrf {self.characters_per_second / 1e6:.2f} M characters/s, "
            f"HanLP {theirs / 1e6:.2f} M"
        )
        if self.score and not self.has_words:
            yield WHY_NAN
        scores = {
            "hancrf": self.score,
            "HanLP": self.hanlp.score,
            "HanLP, dictionary left on": self.hanlp.score_with_dictionary,
        }
        yield from (f"{name + ':':27}{line}" for name, line in scores.items() if line)

    def _report_tables(self) -> Iterator[str]:
        others = self.other_characters
        if not others:
            yield "Character tables: HanLP's is one that the model expects"
            return
        shown = " ".join(others[:_SHOWN_CHARACTERS]) + " …" * (len(others) > _SHOWN_CHARACTERS)
        yield f"Character tables differ in {len(others):,} characters: {shown}"
        if differences := self.differences():
            touched = sum(not set(others).isdisjoint("".join(cut)) for _, cut, _ in differences)
            yield f"  {touched:,} of the lines that differ hold one; see --char-table"

    def _report_cuts(self) -> Iterator[str]:
        differences = self.differences()
        pairs = zip(self.lines, self.cuts, strict=True)
        counts = [len(words) for (_, line), words in pairs if not is_beyond_bmp(line)]
        unmatched = sum(len(_spans(ours) - _spans(theirs)) for _, ours, theirs in differences)
        yield f"Lines cut alike: {share_of(len(counts) - len(differences), len(counts))}"
        yield f"Words cut alike: {share_of(sum(counts) - unmatched, sum(counts))}"
        if apart := len(self.lines) - len(counts):
            alike = apart - len(self.differences(beyond_bmp=True))
            yield f"Lines beyond the BMP, counted apart: {share_of(alike, apart)}"
        for place, ours, theirs in differences[:_SHOWN_DIFFERENCES]:
            first = next(at for at, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b)
            around = slice(max(first - _CONTEXT_WORDS, 0), first + _CONTEXT_WORDS + 1)
            yield f"{place.capitalize()}:"
            yield f"  hancrf: {' / '.join(ours[around])}"
            yield f"  HanLP:  {' / '.join(theirs[around])}"


def cross_check(
    segmenter: Segmenter,
    path: PathLike,
    lines: Lines,
    gold: Corpus | None = None,
    words: Sequence[str] = (),
    target_table: CharTable | None = None,
) -> Agreement:
    """HanLP runs the segmenter's own file `path` if it can read it, and otherwise its export."""
    find_hanlp()  # before an export that would be for nothing
    path, texts, model = locate(path), [text for _, text in lines], segmenter.model
    kind = format_if_model(path) if sorted(model.labels) == sorted(LABELS) else None
    expected = [np.arange(TABLE_SIZE) if model.char_table is None else model.char_table]
    with tempfile.TemporaryDirectory(prefix="hancrf-") as folder:
        if kind in HANLP_READS:
            has_cache = kind in TEXT_FORMATS and bin_beside(path).is_file()
            served = f"{bin_beside(path)}, which it prefers to the text" if has_cache else str(path)
        else:
            served, path = f"{path} exported as .bin", Path(folder, "cws.bin")
            write_model(model, path, "hanlp-bin", target_table=target_table)
            expected = [*served_tables(model.char_table, target_table)]
        gold_text = None if gold is None else gold.spaced_text()
        (hanlp,) = run_hanlp([path], texts, seconds=SECONDS, gold=gold_text, words=words)
    table = input_table(hanlp.char_table) if kind == "hanlp-perceptron" else hanlp.char_table
    others = min((np.flatnonzero(table != each) for each in expected), key=len)
    return Agreement(
        lines,
        segmenter.segment_batch(texts, exact=True),
        hanlp,
        served,
        "".join(map(chr, others)),
        best_speed(partial(segmenter.segment, exact=True), texts),
        None if gold is None else str(score(gold, segmenter.cut_corpus(gold), words)),
        bool(words),
    )


def best_speed(work: Callable[[str], object], texts: list[str]) -> float:
    """Timed as HanLP is: line by line, and the best of several passes."""
    best, deadline = float("inf"), None
    while deadline is None or time.perf_counter() < deadline:
        start = time.perf_counter()
        for text in texts:
            work(text)
        best = min(best, time.perf_counter() - start)
        deadline = deadline or time.perf_counter() + SECONDS / 2
    return sum(map(len, texts)) / best


def is_beyond_bmp(line: str) -> bool:
    return len(line.encode("utf-16-le", "surrogatepass")) > 2 * len(line)


def _spans(words: list[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate(map(len, words), initial=0)))


def share_of(part: int, whole: int) -> str:
    # Rounded down, so that only full agreement reads as 100%.
    return f"{part:,} of {whole:,}" + (f" ({10_000 * part // whole / 100:.2f}%)" if whole else "")
