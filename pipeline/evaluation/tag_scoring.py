"""Scores a tagger on a gold's own words, as HanLP's PosTagUtil.evaluate and evaluateNER do."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hancrf.corpora.tagged_corpus import Compound, TaggedCorpus
from hancrf.crf.support.strings import StringIndex, Strings
from hancrf.tagging.taggers import EntityRecognizer, PosTagger

TOTAL = "avg."  # HanLP's name for all types together


class Share(NamedTuple):
    right: int
    words: int

    @property
    def percent(self) -> float:
        return 100 * self.right / self.words if self.words else math.nan


@dataclass(frozen=True)
class TagScore:
    """`known` and `unknown` are None with no list of known words."""

    all: Share
    known: Share | None
    unknown: Share | None

    @property
    def headline(self) -> float:
        return self.all.percent

    def _shares(self) -> dict[str, Share]:
        named = {"all": self.all, "known": self.known, "unknown": self.unknown}
        return {name: share for name, share in named.items() if share is not None}

    def rows(self) -> list[list[str]]:
        rows = [
            [name, f"{share.words:,}", f"{share.percent:.2f}" if share.words else "-"]
            for name, share in self._shares().items()
        ]
        return [["words", "count", "accuracy"], *rows]

    def as_json(self) -> dict[str, Any]:
        return {
            name: {**share._asdict(), "accuracy": share.percent if share.words else None}
            for name, share in self._shares().items()
        }


class EntityCounts(NamedTuple):
    right: int
    found: int
    gold: int

    def rates(self) -> tuple[float, float, float]:
        """P, R and F1 in percent. As in HanLP, all are 0 where none is right."""
        if not self.right:
            return 0.0, 0.0, 0.0
        right = 100 * self.right
        return right / self.found, right / self.gold, 2 * right / (self.found + self.gold)


@dataclass(frozen=True)
class EntityScore:
    """Only entities of several words count, and only those of the model's types."""

    by_type: dict[str, EntityCounts]  # with TOTAL last

    @classmethod
    def of(cls, gold: Iterable[Compound], found: Iterable[Compound]) -> EntityScore:
        gold, found = set(gold), set(found)
        counters = [Counter(each.type for each in group) for group in (gold & found, found, gold)]
        by_type = {
            kind: EntityCounts(*(counter[kind] for counter in counters))
            for kind in sorted({each.type for each in gold | found})
        }
        return cls(by_type | {TOTAL: EntityCounts(*(counter.total() for counter in counters))})

    @property
    def headline(self) -> float:
        return self.by_type[TOTAL].rates()[2]

    def rows(self) -> list[list[str]]:
        rows = [
            [kind, f"{each.gold:,}", f"{each.found:,}", *(f"{rate:.2f}" for rate in each.rates())]
            for kind, each in self.by_type.items()
        ]
        return [["type", "gold", "found", "P", "R", "F1"], *rows]

    def as_json(self) -> dict[str, Any]:
        return {
            kind: each._asdict()
            | dict(zip(("precision", "recall", "f1"), each.rates(), strict=True))
            for kind, each in self.by_type.items()
        }


def score_tagger(
    tagger: PosTagger | EntityRecognizer, gold: TaggedCorpus, known: Collection[str] | None = None
) -> TagScore | EntityScore:
    """Words go to the model as they are written. Entities are found among the gold's tags."""
    labels = tagger.label_corpus(gold)
    if isinstance(tagger, EntityRecognizer):
        types = set(tagger.types)
        wanted = (
            each for each in gold.without_one_word_compounds().compounds if each.type in types
        )
        return EntityScore.of(wanted, tagger.compounds(labels, gold.words.first_words()))
    is_right = StringIndex(Strings.of(tagger.model.labels)).find(gold.tags) == labels

    def share(flags: Any) -> Share:
        return Share(int(np.count_nonzero(flags)), len(flags))

    if known is None:
        return TagScore(share(is_right), None, None)
    is_known = np.array([word in known for word in gold.words.words()], np.bool_)
    return TagScore(share(is_right), share(is_right[is_known]), share(is_right[~is_known]))
