"""The chain from text to words, tags and entities, as in HanLP's CRFLexicalAnalyzer."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from hancrf.corpora.tagged_corpus import Compound, hanlp_tokens
from hancrf.crf.support.arrays import code_points
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings
from hancrf.crf.support.threads import map_in_order, thread_count
from hancrf.interop.files import PathLike
from hancrf.interop.hanlp.char_table import served_tables
from hancrf.segmenting.cutter import batches_of
from hancrf.segmenting.segmenter import Segmenter, load
from hancrf.segmenting.texts import NotText, check_collection, check_text, spans_in
from hancrf.tagging.cells import entity_cells, word_cells
from hancrf.tagging.entities import SINGLE
from hancrf.tagging.taggers import EntityRecognizer, PosTagger


class Entity(NamedTuple):
    text: str
    type: str
    start: int  # in characters of the analysed text
    end: int


class Analysis(NamedTuple):
    """`str` gives HanLP's form, such as `[中央/n 电台/n]/nt 播出/v`."""

    text: str
    words: list[str]
    tags: list[str] | None = None  # None with no model of parts of speech
    labels: list[str] | None = None  # of the entity model, such as B-nt
    compounds: Sequence[Compound] = ()  # entities of several words, as ranges of `words`

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Each word's (start, end), so that text[start:end] is the word."""
        return spans_in(self.text, self.words)

    @property
    def entities(self) -> list[Entity]:
        """The compounds, and the words that are entities alone: their type is their tag."""
        if self.labels is None or self.tags is None:
            return []
        ranges = {
            at: Compound(at, at + 1, self.tags[at])
            for at, label in enumerate(self.labels)
            if label == SINGLE
        }
        ranges |= {compound.first: compound for compound in self.compounds}
        spans, entities = self.spans, []
        for first, stop, kind in sorted(ranges.values()):
            start, end = spans[first][0], spans[stop - 1][1]
            entities.append(Entity(self.text[start:end], kind, start, end))
        return entities

    def as_json(self) -> dict[str, Any]:
        spans = self.spans
        record: dict[str, Any] = {
            "words": self.words,
            "starts": [start for start, _ in spans],
            "ends": [end for _, end in spans],
        }
        if self.tags is not None:
            record["tags"] = self.tags
        if self.labels is not None:
            record["entities"] = [entity._asdict() for entity in self.entities]
        return record

    def __str__(self) -> str:
        if self.tags is None:
            return " ".join(self.words)
        return " ".join(hanlp_tokens(self.words, self.tags, self.compounds))


class Analyzer:
    """Each model is an object or a file in any format. Threads and processes can share it."""

    def __init__(
        self,
        segmenter: Segmenter | PathLike,
        pos: PosTagger | PathLike | None = None,
        ner: EntityRecognizer | PathLike | None = None,
        encoding: str = "utf-8",
    ) -> None:
        if ner is not None and pos is None:
            raise HancrfError("entities are found among tagged words; give a pos model too")
        self.segmenter = (
            segmenter if isinstance(segmenter, Segmenter) else load(segmenter, None, encoding)
        )
        self.pos = PosTagger.of(pos, encoding) if pos is not None else None
        self.ner = EntityRecognizer.of(ner, encoding) if ner is not None else None
        self.char_table = served_tables(self.segmenter.model.char_table)[0]
        self._tags = Strings.of(self.pos.model.labels if self.pos else [])

    def analyze(self, text: str, exact: bool = False) -> Analysis:
        """With `exact` the segmenter has no safeguards, and the result is HanLP's."""
        return self.analyze_words([text], [self.segmenter.segment(text, exact)])[0]

    def analyze_batch(
        self, texts: Iterable[str], exact: bool = False, threads: int | None = None
    ) -> list[Analysis]:
        if isinstance(texts, str):
            raise NotText("analyze_batch takes several texts; use analyze for one")
        check_collection(texts, "the texts")
        texts = list(texts)
        for text in texts:
            check_text(text)

        def analyze(batch: list[str]) -> list[Analysis]:
            return self.analyze_words(batch, self.segmenter.segment_batch(batch, exact, threads=1))

        return list(chain(*map_in_order(analyze, batches_of(texts), thread_count(threads))))

    def analyze_words(self, texts: list[str], cuts: list[list[str]]) -> list[Analysis]:
        """The rest of the chain, for texts that have been cut into these words."""
        if self.pos is None:
            return list(map(Analysis, texts, cuts))
        words, firsts = list(chain(*cuts)), [0, *accumulate(map(len, cuts))]
        starts, ranges = np.array(firsts), list(pairwise(firsts))
        bounds = np.fromiter(accumulate(map(len, words), initial=0), np.int64, len(words) + 1)
        cells = word_cells(code_points("".join(words)), bounds, self.char_table)
        tag_ids = self.pos.decoder.best_labels(cells, starts)
        names = self.pos.label_names(tag_ids)
        tags = [names[first:stop] for first, stop in ranges]
        if self.ner is None:
            return list(map(Analysis, texts, cuts, tags))

        cells = entity_cells(cells, self._tags, tag_ids.astype(np.int32))
        label_ids = self.ner.decoder.best_labels(cells, starts)
        names = self.ner.label_names(label_ids)
        labels = [names[first:stop] for first, stop in ranges]
        compounds: list[list[Compound]] = [[] for _ in texts]
        for first, stop, kind in self.ner.compounds(label_ids, starts):
            text = bisect_right(firsts, first) - 1
            compounds[text].append(Compound(first - firsts[text], stop - firsts[text], kind))
        return list(map(Analysis, texts, cuts, tags, labels, compounds))
