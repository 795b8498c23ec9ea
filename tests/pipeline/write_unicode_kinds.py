"""Writes pipeline/segmenting/unicode_kinds.txt from the Unicode data in the `regex` package."""

from pathlib import Path

import numpy as np
import regex

from hancrf.crf.support.arrays import text_of
from hancrf.segmenting import unicode_kinds as kinds

SCRIPTS = ("Latin", "Greek", "Cyrillic", "Armenian", "Georgian", "Hebrew", "Arabic")
ALPHABETS = "".join(rf"\p{{Script={script}}}" for script in SCRIPTS)

# Later rows override earlier ones.
PATTERNS = {
    kinds.SIGN: r"[\p{Punctuation}\p{Symbol}\p{Other_Number}--\p{Script=Han}--○]",  # 二○○三
    kinds.MIDDLE_DOT: "[·•‧]",
    kinds.LETTER: rf"[[{ALPHABETS}µ]&&[\p{{Letter}}\p{{Letter_Number}}]]",
    kinds.DIGIT: r"[\p{Decimal_Number}⁰¹²³⁴-⁹₀-₉]",
    kinds.CONTROL: r"\p{GCB=Control}",
    kinds.SPACE: r"[\p{White_Space}\x1c-\x1f]",  # as str.isspace
    kinds.PREPEND: r"\p{GCB=Prepend}",
    kinds.REGIONAL: r"\p{GCB=Regional_Indicator}",
    kinds.PICTOGRAPH: r"\p{Extended_Pictographic}",
    kinds.CONSONANT: r"\p{InCB=Consonant}",
    kinds.JAMO_L: r"\p{GCB=L}",
    kinds.JAMO_V: r"\p{GCB=V}",
    kinds.JAMO_T: r"\p{GCB=T}",
    kinds.HANGUL_LV: r"\p{GCB=LV}",
    kinds.HANGUL_LVT: r"\p{GCB=LVT}",
    kinds.SPACING_MARK: r"\p{GCB=SpacingMark}",
    kinds.NON_JOINER: r"\p{GCB=Extend}",
    kinds.EXTEND: r"\p{InCB=Extend}",
    kinds.LINKER: r"\p{InCB=Linker}",
    kinds.JOINER: r"\p{GCB=ZWJ}",
}

if __name__ == "__main__":
    everything = text_of(np.arange(kinds.CODE_POINTS, dtype=np.int32))
    table = np.zeros(kinds.CODE_POINTS, np.int32)
    for kind, pattern in PATTERNS.items():
        for run in regex.finditer(pattern + "+", everything, regex.V1):
            table[run.start() : run.end()] = kind
    runs = [f"{start} {table[start]}" for start in np.flatnonzero(np.diff(table, prepend=-1))]
    lines = ["  ".join(runs[first : first + 10]) for first in range(0, len(runs), 10)]
    header = "# First code point and kind of each run. Generated; Unicode data (c) Unicode, Inc."
    target = Path(__file__).parents[2] / "pipeline" / "segmenting" / "unicode_kinds.txt"
    target.write_text("\n".join([header, *lines, ""]), "ascii")
