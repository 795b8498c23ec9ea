"""What the safeguards need to know about each code point.

`unicode_kinds.txt` lists where each run of one kind starts. tests/pipeline/write_unicode_kinds.py
writes it from the Unicode Character Database.
"""

import functools
from pathlib import Path

import numpy as np

from hancrf.crf.support.arrays import Bytes

CODE_POINTS = 0x110000

# A LETTER is of an alphabet that puts spaces between words. Chinese characters are PLAIN.
# After MIDDLE_DOT come the classes of Unicode's grapheme rules (UAX #29).
(
    PLAIN, SPACE, LETTER, DIGIT, SIGN, MIDDLE_DOT,
    CONTROL, PREPEND, REGIONAL, PICTOGRAPH, CONSONANT,
    JAMO_L, JAMO_V, JAMO_T, HANGUL_LV, HANGUL_LVT,
    SPACING_MARK, NON_JOINER, JOINER, LINKER, EXTEND,
) = range(COUNT := 21)  # fmt: skip

# The characters of words whose ends the model is left to find.
UNSPACED = (PLAIN, *range(CONSONANT, SPACING_MARK))


@functools.cache
def kinds_of_code_points() -> Bytes:
    """Callers share one array, and must not change it."""
    _, numbers = Path(__file__).with_suffix(".txt").read_text("ascii").split("\n", 1)
    starts, kinds = np.array(numbers.split(), np.int32).reshape(-1, 2).T
    return np.repeat(kinds.astype(np.uint8), np.diff(starts, append=CODE_POINTS))
