"""`--lexicon` and `--fix` as a last step on a finished model, and what still does not hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import Report
from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Flags, code_points
from hancrf.interop.hanlp.char_table import TABLE_SIZE, normalise
from hancrf.segmenting.segmenter import Segmenter
from hancrf.segmenting.strength import leads_of, strengths_of, unit_of
from hancrf.training.familiarity import spreads_of
from hancrf.training.fragment_weights import Demands, meeting, safe_bonuses

Cut = tuple[str, ...]

# In the model's units. Chosen on held-out training text.
_ENTRY_LEAD = 4.0
_FIX_BONUS, _FIX_LEAD = 6.0, 5.0
_FAMILIAR, _FAMILIAR_BONUS, _FAMILIAR_LEAD = 4.0, 1.5, 1.0

_MOST_SLIGHT_ENTRIES = 20_000  # of one list, since each adds about 100 bytes to the export
_MOST_ENTRIES_SHOWN = 30


@dataclass(frozen=True)
class Corrections:
    lexicons: Sequence[list[str]] = ()  # each list is weighed by itself
    forbidden: Sequence[str] = ()
    fixes: Sequence[Cut] = ()

    def __bool__(self) -> bool:
        return bool(self.lexicons or self.forbidden or self.fixes)

    def words(self) -> list[str]:
        return sorted(set().union(*self.lexicons).difference(self.forbidden))

    def as_evidence(self) -> Corpus:
        """For training to count: each word as a sentence. A corpus cannot hold a phrase."""
        return Corpus.of_spaced_text("\n".join(word for word in self.words() if " " not in word))

    def lexicon_checksum(self) -> str | None:
        text = Corpus.of_spaced_text("\n".join([*self.words(), *sorted(set(self.forbidden))]))
        return text.checksum() if len(text) else None

    def fix_checksum(self) -> str | None:
        return Corpus.of_sentences(self.fixes).checksum() if self.fixes else None

    def applied_to(self, model: Model) -> Model:
        if not self:
            return model
        segmenter = Segmenter(model)
        # One demand for each text. A fix overrules an entry, and a later fix an earlier one.
        by_text = {"".join(row[0]): row for row in self._demands(segmenter)}
        if not by_text:
            return model
        cuts, *columns = zip(*by_text.values(), strict=True)
        return meeting(Demands(cuts, *map(np.array, columns)), model, segmenter.cutter.tables)

    def _demands(self, segmenter: Segmenter) -> Iterator[tuple[Cut, float, float, bool]]:
        tables = segmenter.cutter.tables
        unit = unit_of(tables)
        entries = [row for words in self.lexicons for row in _entry_demands(segmenter, words, unit)]
        yield from sorted(entries, key=lambda row: row[1])  # so that the strongest is kept
        if self.forbidden:
            without = segmenter.with_dictionary([], forbid=self.forbidden)
            for words in without.segment_batch(self.forbidden, exact=True):
                yield tuple(words), 0.0, _FIX_LEAD * unit, False
        # A fix of one longer word is no weaker than that word as an entry.
        alone = [cut[0] for cut in self.fixes if len(cut) == 1 and len(cut[0]) > 2]
        as_entry = {cut: bonus for cut, bonus, *_ in _entry_demands(segmenter, alone, unit)}
        familiar = _are_familiar_pairs(segmenter.model, self.fixes, unit)
        for cut, is_familiar in zip(self.fixes, familiar, strict=True):
            if is_familiar:
                yield cut, _FAMILIAR_BONUS * unit, _FAMILIAR_LEAD * unit, True
            else:
                yield cut, max(_FIX_BONUS * unit, as_entry.get(cut, 0)), _FIX_LEAD * unit, False

    def review(self, segmenter: Segmenter, report: Report) -> None:
        """Say how many hold when each is cut alone, and list those that do not."""
        for line in self._findings(segmenter):
            report(line)

    def _findings(self, segmenter: Segmenter) -> Iterator[str]:
        if words := self.words():
            cuts = [(word,) for word in words]
            yield from _review("entries", cuts, segmenter, _MOST_ENTRIES_SHOWN)
        for word in self.forbidden:
            if len(word) > 1 and segmenter.segment(word, exact=True) == [word]:
                yield f"  still a word: {_shown([word])}"
        if self.fixes:
            yield from _review("fixes", list(dict.fromkeys(self.fixes)), segmenter, None)
            yield from _held_only_alone(self.fixes, segmenter)


def _entry_demands(
    segmenter: Segmenter, words: list[str], unit: float
) -> Iterator[tuple[Cut, float, float, bool]]:
    """A slight bonus is worth its keys only where it mends the entry, the closest calls first."""
    tables = segmenter.cutter.tables
    bonuses, is_strong = strengths_of(tables, words)
    bonuses = safe_bonuses(words, bonuses)
    for index in np.flatnonzero(is_strong).tolist():
        yield (words[index],), bonuses[index], _ENTRY_LEAD * unit, False
    leads = leads_of(tables, words)
    mended = np.flatnonzero(~is_strong & (leads < 0) & (leads + bonuses > 0))
    for index in mended[np.argsort(-leads[mended], kind="stable")[:_MOST_SLIGHT_ENTRIES]].tolist():
        yield (words[index],), bonuses[index], -np.inf, False


def _are_familiar_pairs(model: Model, cuts: Sequence[Cut], unit: float) -> Flags:
    """Which fragments are two characters that the model has learnt much about.

    Such a pair is common and its cut depends on its context, as with 才能 and 才/能. Imposing one
    cut everywhere would break far more sentences than it mends.
    """
    texts = list(map("".join, cuts))
    is_pair = np.array([len(text) == 2 and ord(max(text)) < TABLE_SIZE for text in texts], np.bool_)
    if not is_pair.any():
        return is_pair
    points = code_points("".join(texts[index] for index in np.flatnonzero(is_pair)))
    pairs = normalise(points, model.char_table).reshape(-1, 2)
    is_pair[is_pair] = spreads_of(model, pairs) > _FAMILIAR * unit
    return is_pair


def _review(
    name: str, cuts: Sequence[Cut], segmenter: Segmenter, most: int | None
) -> Iterator[str]:
    texts = list(map("".join, cuts))
    in_java, by_default = segmenter.segment_batch(texts, True), segmenter.segment_batch(texts)
    failures, held = [], 0
    for cut, served, guarded in zip(map(list, cuts), in_java, by_default, strict=True):
        held += served == cut
        if served != cut or guarded != cut:
            failures.append((served == cut, cut, served if served != cut else guarded))
    yield f"{held:,} of {len(cuts):,} {name} hold in the export, each cut alone"
    failures.sort(key=lambda failure: failure[0])
    for is_served, cut, found in failures[:most]:
        by = " by the safeguards, though not in Java or with --exact" if is_served else ""
        yield f"  {_shown(cut)} is cut as {_shown(found)}{by}"
    if most and len(failures) > most:
        yield f"  and {len(failures) - most:,} more"


def _held_only_alone(cuts: Sequence[Cut], segmenter: Segmenter) -> Iterator[str]:
    for cut in dict.fromkeys(cuts):
        text = "".join(cut)
        among_others = segmenter.segment(f"，{text}，", exact=True)
        if segmenter.segment(text, exact=True) == list(cut) != among_others[1:-1]:
            yield f"  {_shown(cut)} holds only alone; give it with a word on each side"


def _shown(words: Sequence[str]) -> str:
    return repr("/".join(words))  # which escapes what a terminal would obey
