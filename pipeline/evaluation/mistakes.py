"""Where a cut goes wrong: recall by kind of word, the commonest errors and the worst sentences."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.support.arrays import Flags, Offsets
from hancrf.evaluation.scoring import Score

KINDS = {
    "split": "one word cut into several",
    "merged": "several words left as one",
    "crossed": "a boundary in the wrong place",
    "OOV": "any error on a word outside the word list",
}
LENGTH_BANDS = (1, 2, 3, 4, 5)
FREQUENCY_BANDS = (0, 1, 2, 10, 100)

# Added to a sentence's length when ranking, or the worst would all be headlines of two words.
_SHORT_SENTENCE = 60


class Band(NamedTuple):
    label: str
    words: int
    right: int


class Stretch(NamedTuple):
    """The text between two boundaries that gold and output share, as each of them cuts it."""

    gold: tuple[str, ...]
    output: tuple[str, ...]


class Mistake(NamedTuple):
    """A stretch that the output cuts otherwise than the gold, and where it is."""

    stretch: Stretch
    sentence: int
    start: int  # among the gold's characters
    first_word: int  # among the gold's words
    before: tuple[str, ...]  # the gold's words next to it, in the same sentence
    after: tuple[str, ...]


def recall_by_band(score: Score, values: Offsets, lowest: Sequence[int]) -> list[Band]:
    """Group gold words by a value of each; a band runs from its lowest value to the next's."""
    bands = np.searchsorted(lowest, values, side="right") - 1
    words = np.bincount(bands, minlength=len(lowest)).tolist()
    right = np.bincount(bands[score.is_right], minlength=len(lowest)).tolist()
    labels = [f"{low}–{stop - 1}" if stop > low + 1 else f"{low}" for low, stop in pairwise(lowest)]
    return [band for band in map(Band, [*labels, f"{lowest[-1]}+"], words, right) if band.words]


def frequencies(gold: Corpus, counted_in: Corpus) -> Offsets:
    """How often each gold word occurs in a corpus."""
    counts = Counter(counted_in.words())
    return np.array([counts[word] for word in gold.words()], np.int64)


def mistakes_of(gold: Corpus, output: Corpus, context: int = 0) -> list[Mistake]:
    """Every wrong stretch in order, with up to `context` words on each side."""
    golds, outputs = _word_indices(gold, output)
    wrong = np.flatnonzero((np.diff(golds) > 1) | (np.diff(outputs) > 1))
    firsts, stops, first_words = golds[wrong], golds[wrong + 1], gold.first_words()
    sentences = np.searchsorted(first_words, firsts, "right") - 1
    columns = (
        sentences,
        gold.word_bounds()[firsts],
        np.maximum(firsts - context, first_words[sentences]),
        firsts,
        stops,
        np.minimum(stops + context, first_words[sentences + 1]),
        outputs[wrong],
        outputs[wrong + 1],
    )
    words, output_words = tuple(gold.words()), tuple(output.words())
    mistakes = []
    for sentence, start, left, first, stop, right, *found in np.stack(columns, axis=1).tolist():
        stretch = Stretch(words[first:stop], output_words[slice(*found)])
        mistakes.append(
            Mistake(stretch, sentence, start, first, words[left:first], words[stop:right])
        )
    return mistakes


def kind_of(mistake: Mistake, is_oov: Flags | None) -> str:
    """One of KINDS. `is_oov` is for each gold word; with no word list there is no OOV kind."""
    gold, output = mistake.stretch
    if is_oov is not None and is_oov[mistake.first_word :][: len(gold)].any():
        return "OOV"
    return "split" if len(gold) == 1 else "merged" if len(output) == 1 else "crossed"


def errors_by_kind(
    gold: Corpus, output: Corpus, score: Score, has_words: bool
) -> dict[str, Counter[Stretch]]:
    errors: dict[str, Counter[Stretch]] = {
        kind: Counter() for kind in KINDS if has_words or kind != "OOV"
    }
    for mistake in mistakes_of(gold, output):
        errors[kind_of(mistake, score.is_oov if has_words else None)][mistake.stretch] += 1
    return errors


def worst_sentences(score: Score, count: int) -> list[int]:
    """The sentences with the largest share of wrong words, worst first."""
    words, _, right = score.sentence_counts.T
    badness = (words - right) / (words + _SHORT_SENTENCE)
    return [int(at) for at in np.argsort(-badness, kind="stable")[:count] if badness[at]]


def stretches(gold: Corpus, output: Corpus, sentence: int) -> list[Stretch]:
    """One sentence from end to end, with the stretches that are right as well."""
    gold, output = (each.take(slice(sentence, sentence + 1)) for each in (gold, output))
    golds, outputs = (pairwise(indices.tolist()) for indices in _word_indices(gold, output))
    gold_words, output_words = gold.words(), output.words()
    return [
        Stretch(tuple(gold_words[slice(*expected)]), tuple(output_words[slice(*found)]))
        for expected, found in zip(golds, outputs, strict=True)
    ]


def _word_indices(gold: Corpus, output: Corpus) -> tuple[Offsets, Offsets]:
    """In each, the index of every word that starts at a shared boundary, and then the count."""
    shared = np.append(gold.begins_word & output.begins_word, True)
    return np.flatnonzero(shared[gold.word_bounds()]), np.flatnonzero(shared[output.word_bounds()])
