"""Segmented text, written out."""

import numpy as np

from hancrf.crf.support.arrays import Flags, Ids, Offsets, code_points, text_of
from hancrf.interop.bmes import LABELS, labels_of


def bmes_columns(characters: Ids, begins_word: Flags, starts: Offsets) -> str:
    """A character, a tab and its label on each line, and an empty line after each sentence.

    The arguments are a Corpus's, except that a sentence may be empty and may hold spaces.
    """
    row = code_points("_\t_\n")
    rows = np.tile(row, (len(characters), 1))
    rows[:, 0] = characters
    rows[:, 2] = code_points("".join(LABELS))[labels_of(begins_word)]
    return text_of(np.insert(rows.ravel(), len(row) * starts[1:], ord("\n")))
