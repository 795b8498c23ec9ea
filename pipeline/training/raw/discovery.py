"""Finds the words of a text that a model does not yet keep whole.

The constants were chosen on dev text. The method is in docs/model.md.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.raw_text import is_han
from hancrf.crf.support.arrays import Flags, Ids, Offsets, Reals, Weights, text_of
from hancrf.interop.hanlp.char_table import hanlp_table, normalise
from hancrf.segmenting.gap_odds import gap_odds
from hancrf.segmenting.segmenter import Segmenter
from hancrf.segmenting.strength import leads_of
from hancrf.training.familiarity import are_familiar
from hancrf.training.raw.evidence import Evidence, evidence_of
from hancrf.training.raw.repeats import repeats_of

# Models differ in scale, so odds are brought to this median size, and none counts for more than:
_MEDIAN_ODDS, _SUREST_ODDS = 5.0, 15.0
# A rule parts letters from Han characters, so the model has no opinion on 维生素B12.
_MIXED_ODDS = 2.0
_FOREIGN_DOUBT = 0.1  # the share of doubtful gaps in another domain; news has 0.04
_KEPT_WHOLE = 0.9
_LETTER = re.compile("[A-Za-zＡ-Ｚａ-ｚ]")
_CONTEXT = 12


@dataclass(frozen=True, eq=False)
class Discoveries:
    """Best first."""

    text: Corpus
    places: Ids  # of an example of each
    lengths: Ids
    counts: Ids
    scores: Reals  # how much like a word each is, and how often the model breaks it
    bonuses: Reals  # on the model's scale: what would keep each whole where it fits
    is_broken: Flags  # by the model now; of the others it is only not sure enough

    def __len__(self) -> int:
        return len(self.places)

    def only(self, wanted: Flags) -> "Discoveries":
        columns = self.places, self.lengths, self.counts, self.scores, self.bonuses, self.is_broken
        kept: list[Any] = [column[wanted] for column in columns]
        return Discoveries(self.text, *kept)

    def broken(self) -> "Discoveries":
        """Only the words that are news to the model."""
        return self.only(self.is_broken)

    def words(self) -> list[str]:
        return self._spelled(self.places, self.places + self.lengths)

    def examples(self) -> list[str]:
        """Each word with the text around it."""
        sentences = np.searchsorted(self.text.starts, self.places, "right")
        starts = np.maximum(self.places - _CONTEXT, self.text.starts[sentences - 1])
        stops = np.minimum(self.places + self.lengths + _CONTEXT, self.text.starts[sentences])
        return self._spelled(starts, stops)

    def _spelled(self, starts: Ids | Offsets, stops: Ids | Offsets) -> list[str]:
        spans = zip(starts.tolist(), stops.tolist(), strict=True)
        return [text_of(self.text.characters[start:stop]) for start, stop in spans]


def discover(
    segmenter: Segmenter, text: Corpus, threads: int = 1, is_wary: bool = True, caution: float = 0.0
) -> Discoveries:
    """`is_wary` asks more of a word the more the model is at home in the text.

    There it seldom misses a word, and most strings that hold together are phrases.
    `caution` is taken off every score.
    """
    points = normalise(text.characters, hanlp_table())
    han, letters, digits = is_han(points), _between(points, "a", "z"), _between(points, "0", "9")
    odds = gap_odds(segmenter.cutter.tables, text, threads)
    scale, doubt = _scale_and_doubt(odds, han, text.starts)
    outer_odds = np.clip(odds / scale, -_SUREST_ODDS, _SUREST_ODDS, out=odds)
    inner_odds = outer_odds.copy()
    is_mixed = (han[:-1] & letters[1:]) | (letters[:-1] & han[1:])
    np.minimum(inner_odds[1:-1], _MIXED_ODDS, out=inner_odds[1:-1], where=is_mixed)

    levels = repeats_of(points, text.starts, han | letters | digits)
    evidence = evidence_of(levels, outer_odds, inner_odds)
    scores = _scores(evidence, len(points)) - caution
    if is_wary:
        scores += 2.25 * np.log(np.clip(doubt / _FOREIGN_DOUBT, 0.1, 1.2))
    bonuses = _bonuses(evidence, scores)
    merits = scores + np.log1p(evidence.counts * (evidence.bounded - evidence.whole).clip(0))
    places, lengths = evidence.places, evidence.lengths
    has_han = han[places] | han[places + lengths - 1]
    found = np.flatnonzero((scores > 0) & (bonuses > 0) & has_han)
    found = found[~are_familiar(segmenter.model, text.characters, places[found], lengths[found])]
    found = found[np.argsort(-merits[found], kind="stable")]
    return _past_the_rules(
        segmenter,
        Discoveries(
            text,
            places[found],
            lengths[found],
            evidence.counts[found],
            merits[found],
            scale * bonuses[found],
            is_broken=(evidence.whole < _KEPT_WHOLE * evidence.bounded)[found],
        ),
    )


def _past_the_rules(segmenter: Segmenter, found: Discoveries) -> Discoveries:
    """A word with letters must also outweigh the rule that parts them from Han characters."""
    words = found.words()
    mixed = [at for at, word in enumerate(words) if _LETTER.search(word)]
    lags = np.zeros(len(words))
    lags[mixed] = -leads_of(segmenter.cutter.tables, [words[at] for at in mixed])
    return replace(found, bonuses=found.bonuses + lags.clip(0))


def _scale_and_doubt(odds: Weights, han: Flags, starts: Offsets) -> tuple[float, float]:
    """The size of the model's odds, and the share of gaps where they are far below that."""
    is_free = np.append(False, han[:-1] & han[1:])
    is_free[starts[:-1]] = False
    sizes = np.abs(odds[:-1][is_free])
    median = float(np.median(sizes)) if len(sizes) else 0.0
    if not median:
        return 1.0, _FOREIGN_DOUBT
    return median / _MEDIAN_ODDS, float(np.mean(sizes < median / 4))


def _scores(of: Evidence, characters: int) -> Reals:
    return (  # type: ignore[no-any-return]
        3.5 * of.whole
        - 0.5 * of.cost
        + 0.6 * np.log(of.bounded)
        + 0.75 * of.variety
        + 0.4 * of.cohesion
        + 0.7 * (of.lengths > 4)  # a long term has more cuts to pay for
        - 0.25 * np.log(of.counts)  # variety grows with the count, whatever the string
        - 0.15 * np.log(characters / 1e6)
        - 2.4
    )


def _bonuses(of: Evidence, scores: Reals) -> Reals:
    """What lifts the model's own odds of each word to those that its score deserves."""
    share = np.clip(of.whole / of.bounded, 0.5, 0.9999)
    return of.cost + 1.5 * scores + 0.5 - np.log(share / (1 - share))  # type: ignore[no-any-return]


def _between(points: Ids, first: str, last: str) -> Flags:
    return (points >= ord(first)) & (points <= ord(last))
