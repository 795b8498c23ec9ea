"""The four labels: a word's Beginning, End and Middle characters, or a Single-character word.

Other people's segmenters have other labels, which are read in terms of these. Only labels for a
word's second, third or later character have no equal here: they follow as B2, B3 and so on.
"""

import functools
import re
from collections.abc import Sequence

import numpy as np

from hancrf.crf.support.arrays import Bytes, Flags, Ids
from hancrf.crf.support.jit import subroutine

LABELS = ("B", "E", "M", "S")  # CRF++'s order, which HanLP's binary format relies on
B, E, M, S = range(4)
B2 = len(LABELS)

BEGINS_WORD = np.array([True, False, False, True])
ENDS_WORD = np.array([False, True, False, True])

# As in b, I, M2 or B-SEG. CRF++ keeps the \r of a corpus from Windows.
_SPELLING = re.compile(r"(?P<name>[BM][1-9]?|[EIS])(?P<kind>[-_]\w+)?\r*", re.IGNORECASE)


def labels_of(begins: Flags) -> Ids:
    """Each character's label, given which characters begin a word."""
    ends = np.roll(begins, -1)
    return np.array([M, E, B, S], np.int32).take(2 * begins.view(np.uint8) + ends)


def label_names(count: int) -> tuple[str, ...]:
    """B, E, M and S, and then B2, B3 and so on up to this many."""
    return (*LABELS, *(f"B{place + 2}" for place in range(count - B2)))


@functools.cache
def word_edges(count: int) -> tuple[Flags, Flags]:
    """BEGINS_WORD and ENDS_WORD for this many labels: the numbered ones do neither."""
    return np.pad(BEGINS_WORD, (0, count - B2)), np.pad(ENDS_WORD, (0, count - B2))


def may_follow(count: int) -> Flags:
    """[previous label, label]: the orders that spell words, each cut in just one way."""
    allowed = np.zeros((count, count), np.bool_)
    allowed[np.ix_([E, S], [B, S])] = True
    inside = [B, *range(B2, count), M]
    allowed[inside, [*inside[1:], M]] = allowed[inside, E] = True
    return allowed


def equivalents(labels: Sequence[str]) -> list[int] | None:
    """Which of these labels stands for B, E, M, S, B2 and so on; None if they spell no words.

    One may stand for several: among the two labels B and I, B is also S, and I is both M and E.
    """
    spellings = [found for label in labels if (found := _SPELLING.fullmatch(label))]
    number = {found["name"].upper().replace("I", "M"): at for at, found in enumerate(spellings)}
    kinds = {found["kind"] for found in spellings}
    if len(number) != len(labels) or len(kinds) > 1:
        return None
    # A word's first labels are B, then those with a number: B B2 B3, B1 B2 B3, or B M1 M2.
    leading = [number[name] for name in sorted(number) if name[0] == "B" or name[1:]]
    if not any(name[0] == "B" for name in number):
        return None
    first, *following = leading
    # Where labels count a word's characters, no single one of them could stand for a missing E.
    end = number.get("E", None if following else number.get("M"))
    middle = number.get("M", following[-1] if following else end)
    if end is None or middle is None:
        return None
    return [first, end, middle, number.get("S", first), *following]


@subroutine
def label_in_word(first: int, stop: int, token: int, label_of: Bytes) -> int:
    """The model's number for the label of a token in the word [first, stop)."""
    numbered = B2 + token - first - 1
    inner = numbered if numbered < len(label_of) else M
    label = (S if stop == first + 1 else B) if token == first else E if token == stop - 1 else inner
    return label_of[label]  # type: ignore[no-any-return]
