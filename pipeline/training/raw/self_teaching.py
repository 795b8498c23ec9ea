"""Cuts raw text with the words found in it, so that training can learn from that cut."""

from collections import Counter

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import Report
from hancrf.evaluation.mistakes import errors_by_kind
from hancrf.evaluation.scoring import score
from hancrf.segmenting.segmenter import Segmenter
from hancrf.training.lesson import Lesson
from hancrf.training.raw.discovery import Discoveries

_LESSON_CHARACTERS = 2_000_000  # more would drown the corpus's own counts
_WEIGHT = 0.3  # of a sentence cut by the model, against an annotated one
_COMPARED_CHARACTERS = 200_000
_SHOWN = 8


def lesson_of(student: Segmenter, found: Discoveries) -> Lesson:
    text = sample_of(found.text, _LESSON_CHARACTERS)
    informed = student.with_bonuses(found.words(), found.bonuses)
    return Lesson.of(informed.cut_corpus(text, exact=False), weight=_WEIGHT)


def sample_of(text: Corpus, characters: int) -> Corpus:
    """Sentences from all over the text, in their order."""
    if len(text.characters) <= characters:
        return text
    share = characters / len(text.characters)
    return text.take(np.random.default_rng(0).random(len(text)) < share)


def report_words(found: Discoveries, report: Report) -> None:
    shown = " ".join(found.words()[:_SHOWN])
    report(f"found {len(found):,} new words" + f", such as {shown}" * bool(shown))


def report_changes(before: Segmenter, after: Segmenter, raw: Corpus, report: Report) -> None:
    text = sample_of(raw, _COMPARED_CHARACTERS)
    old, new = before.cut_corpus(text), after.cut_corpus(text)
    compared = score(new, old)
    report(f"{100 - compared.recall:.1f}% of the raw text's words are now cut differently")
    changes = sum(errors_by_kind(new, old, compared, has_words=False).values(), Counter())
    for (now, was), _ in changes.most_common(_SHOWN):
        report(f"  {'/'.join(was)} is now {'/'.join(now)}")
