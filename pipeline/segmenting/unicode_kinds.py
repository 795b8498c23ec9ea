"""What the safeguards need to know about each code point.

`unicode_kinds.txt` lists where each run of one kind starts. tests/pipeline/write_unicode_kinds.py
writes it from the Unicode Character Database.
"""

from pathlib import Path

import numpy as np

from hancrf.crf.support.arrays import Ids

CODE_POINTS = 0x110000

# After DIGIT come the classes of Unicode's grapheme rules (UAX #29).
(
    PLAIN, SPACE, LATIN, DIGIT,
    CONTROL, PREPEND, REGIONAL, PICTOGRAPH, CONSONANT,
    JAMO_L, JAMO_V, JAMO_T, HANGUL_LV, HANGUL_LVT,
    SPACING_MARK, NON_JOINER, JOINER, LINKER, EXTEND,
) = range(19)  # fmt: skip


def kinds_of_code_points() -> Ids:
    _, numbers = Path(__file__).with_suffix(".txt").read_text("ascii").split("\n", 1)
    starts, kinds = np.array(numbers.split(), np.int32).reshape(-1, 2).T
    return np.repeat(kinds, np.diff(starts, append=CODE_POINTS))
