"""The four labels: a word's Beginning, End and Middle characters, or a Single-character word."""

import numpy as np

from hancrf.crf.support.arrays import Bytes, Flags, Ids
from hancrf.crf.support.jit import subroutine

LABELS = ("B", "E", "M", "S")  # CRF++'s order, which HanLP's binary format relies on
B, E, M, S = range(4)

BEGINS_WORD = np.array([True, False, False, True])
ENDS_WORD = np.array([False, True, False, True])


def labels_of(begins_word: Flags) -> Ids:
    """Each character's label, given which characters begin a word."""
    ends_word = np.roll(begins_word, -1)
    return np.array([M, E, B, S], np.int32).take(2 * begins_word.view(np.uint8) + ends_word)


@subroutine
def label_in_word(first: int, stop: int, token: int, label_of: Bytes) -> int:
    """The model's number for the label of a token in the word [first, stop)."""
    label = (S if stop == first + 1 else B) if token == first else E if token == stop - 1 else M
    return label_of[label]  # type: ignore[no-any-return]
