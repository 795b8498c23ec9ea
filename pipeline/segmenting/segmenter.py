"""The public Segmenter."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike

from hancrf.corpora.corpus import Corpus
from hancrf.crf.lattice import Lattice
from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.heap import collector_paused
from hancrf.crf.support.threads import map_in_order, thread_count
from hancrf.interop import ready
from hancrf.interop.files import PathLike
from hancrf.interop.models import read_model, write_model
from hancrf.interop.recognition import naming
from hancrf.interop.tasks import check_segmenter
from hancrf.segmenting.calls import SHORT_TEXT, Calls
from hancrf.segmenting.compiled_model import compile_tables
from hancrf.segmenting.cutter import Cutter, batches_of
from hancrf.segmenting.dictionary import (
    FORBIDDEN,
    FORCED,
    Dictionary,
    compile_dictionary,
)
from hancrf.segmenting.entries import read_entries
from hancrf.segmenting.strength import strengths_of
from hancrf.segmenting.texts import NotText, check_collection, check_text, missing_places, spans_in

if TYPE_CHECKING:
    import pyarrow


class Segmenter:
    """Cuts text into words. It never changes, so threads and processes can share it.

    By default whitespace separates words, and no grapheme cluster, Latin word, number, URL or
    e-mail address is cut. `exact=True` gives the cut of HanLP's CRFSegmenter instead.
    """

    def __init__(self, model: Model) -> None:
        check_segmenter(model)
        self.model = model
        self._entries: tuple[str, ...] = ()
        self._bonuses = np.empty(0)

    def segment(self, text: str, exact: bool = False) -> list[str]:
        if type(text) is str and len(text) < SHORT_TEXT:
            return self._cut_short(text, exact)
        check_text(text)
        return self.segment_batch([text], exact)[0]

    def spans(self, text: str, exact: bool = False) -> list[tuple[int, int]]:
        """Each word's (start, end), so that text[start:end] is the word."""
        return spans_in(text, self.segment(text, exact))

    def index(
        self, text: str, exact: bool = False, shortest: int = 2
    ) -> list[tuple[str, int, int]]:
        """For a search engine: (word, start, end) for each word, and the shorter ones inside it."""
        check_text(text)
        return self._calls.index(text, shortest, exact)

    @overload
    def segment_batch(
        self, texts: Iterable[str], exact: bool = False, threads: int | None = None
    ) -> list[list[str]]: ...

    @overload
    def segment_batch(
        self, texts: Iterable[str | None], exact: bool = False, threads: int | None = None
    ) -> list[list[str] | None]: ...

    @overload
    def segment_batch(
        self, texts: pyarrow.Array, exact: bool = False, threads: int | None = None
    ) -> pyarrow.Array: ...

    def segment_batch(self, texts: Any, exact: bool = False, threads: int | None = None) -> Any:
        """Each text's words, on every core; None for a text that is None or NaN.

        Arrow strings give Arrow lists, in which nulls stay null.
        """
        if isinstance(texts, str):
            raise NotText("segment_batch takes several texts; use segment for one")
        check_collection(texts, "the texts")
        if type(texts).__module__.startswith("pyarrow"):
            from hancrf.segmenting.arrow import cut_arrow

            return cut_arrow(self.cutter, texts, exact, thread_count(threads))
        texts = list(texts)
        missing = missing_places(texts)
        for place in missing:
            texts[place] = ""
        batches = batches_of(texts)
        workers = thread_count(threads) if len(batches) > 1 else 1
        cut = partial(self.cutter.cut_texts, exact=exact)
        words: list[list[str] | None] = []
        with collector_paused() as was_running:
            for joined, cuts in map_in_order(cut, batches, workers):
                words += cuts.words_in(joined)
                if was_running and workers > 1:  # its first search, while the others work
                    gc.collect(0)
        for place in missing:
            words[place] = None
        return words

    def cut_corpus(self, corpus: Corpus, exact: bool = True) -> Corpus:
        """The corpus's text with this segmenter's words in place of its own."""
        points = np.require(corpus.characters, np.int32, ["C", "W"])
        cuts = self.cutter.cut_ranges(points, corpus.starts[:-1], corpus.starts[1:], exact)
        begins_word = np.zeros(len(points), np.bool_)
        begins_word[cuts.spans[:, 0]] = True
        return Corpus(points, begins_word, corpus.starts)

    def confidences(self, text: str, exact: bool = False) -> list[tuple[str, float]]:
        """Each word of `segment`, with the probability that exactly this span is a word."""
        check_text(text)
        return self._calls.confidences(text, exact)

    def nbest(self, text: str, n: int, exact: bool = False) -> list[tuple[list[str], float]]:
        """The n most probable cuts with their probabilities, best first; fewer if none are left."""
        check_text(text)
        return self._calls.best_cuts(text, n, exact)

    def lattice(self, text: str, exact: bool = False) -> Lattice:
        """The scores of B, E, M and S for each character. Its paths are the allowed cuts.

        Whitespace has no position; with `exact`, each UTF-16 unit has one.
        """
        check_text(text)
        lattice, _ = self.cutter.lattice(text, exact)
        if lattice is None:
            raise HancrfError("the text has no characters to label")
        return lattice

    def with_dictionary(
        self,
        entries: PathLike | Iterable[str] = (),
        encoding: str = "utf-8",
        report: Callable[[str], None] | None = None,
        *,
        force: bool = False,
        forbid: Iterable[str] = (),
    ) -> Segmenter:
        """A new segmenter that also favours these entries: a list of them, or a file.

        With `force`, they are words wherever they occur. Those in `forbid`, or with a frequency
        of 0 in the file, are never words. `report` is told how many entries a file has.
        """
        words, forbidden = read_entries(entries, encoding, report)
        forbidden += read_entries(forbid, encoding)[0]
        tables = self.cutter.tables
        bonuses = np.full(len(words), FORCED) if force else strengths_of(tables, words).bonuses
        return self._with(words + forbidden, np.append(bonuses, [FORBIDDEN] * len(forbidden)))

    def with_bonuses(self, words: Sequence[str], bonuses: ArrayLike) -> Segmenter:
        """A new segmenter in which a cut's score gains a word's bonus each time it has the word.

        A bonus is 0 or more. Infinity forces a word, and minus infinity forbids it.
        """
        words, values = read_entries(words).words, np.asarray(bonuses, np.float64)
        if values.shape != (len(words),) or not ((values >= 0) | (values == FORBIDDEN)).all():
            raise HancrfError("give each word one bonus, 0 or more or -inf, and no empty word")
        return self._with(words, values)

    def _with(self, words: list[str], bonuses: Reals) -> Segmenter:
        other = Segmenter(self.model)
        other._entries = (*self._entries, *words)
        other._bonuses = np.append(self._bonuses, bonuses)
        other.cutter = Cutter(self.cutter.tables, other._dictionary())
        return other

    def _dictionary(self) -> Dictionary | None:
        if not self._entries:
            return None
        return compile_dictionary(self._entries, self._bonuses, self.model.char_table)

    def save(self, path: PathLike, to: str | None = None) -> None:
        """Write it as native, hanlp, hanlp-bin, crfpp or crfpp-text; by default, by its name."""
        if self._entries:
            raise HancrfError(
                "a model file cannot hold a dictionary; save the segmenter that has none, "
                "or train with the words as a lexicon"
            )
        write_model(self.model, path, to)

    @cached_property
    def cutter(self) -> Cutter:
        """The compiled model, made on first use."""
        return Cutter(compile_tables(self.model), self._dictionary())

    @cached_property
    def _cut_short(self) -> Callable[[str, bool], list[str]]:
        return self._calls.for_short_texts()

    @cached_property
    def _calls(self) -> Calls:
        return Calls(self.cutter)

    def __getstate__(self) -> dict[str, Any]:
        return {"model": self.model, "_entries": self._entries, "_bonuses": self._bonuses}


def load(
    path: PathLike = ready.FILE, char_table: PathLike | None = None, encoding: str = "utf-8"
) -> Segmenter:
    """Open a model in any format; by default, the ready one.

    The other arguments are for HanLP's and CRF++'s files.
    """
    model = read_model(path, char_table, encoding)
    with naming(path):
        return Segmenter(model)
