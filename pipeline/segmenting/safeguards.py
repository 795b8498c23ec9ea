"""Where the default cut may not fall, and where it must, whatever the model thinks.

A rule belongs to the gap before a character.
"""

import numpy as np

from hancrf.crf.support.arrays import Bytes, Ids, Reals
from hancrf.crf.support.jit import subroutine
from hancrf.interop.bmes import B2, B, E, M, S
from hancrf.segmenting import unicode_kinds as kind
from hancrf.segmenting.addresses import next_address

FREE, CUT, JOIN, BORDER = range(4)  # an address's BORDER is a cut that only an entry can cross

_FULL_STOP, _WIDE_FULL_STOP, _COMMA = map(ord, ".．,")


@subroutine
def forbid_against(rule: int, scores: Reals, token: int, label_of: Bytes) -> None:
    """Forbid the token's labels that go against a CUT or a JOIN before it."""
    scores[token, label_of[B if rule == JOIN else M]] = -np.inf
    scores[token, label_of[S if rule == JOIN else E]] = -np.inf
    if len(label_of) > B2 and rule != JOIN:
        for numbered in range(B2, len(label_of)):
            scores[token, label_of[numbered]] = -np.inf


@subroutine
def mark_safeguards(points: Ids, kinds: Bytes, rules: Bytes) -> None:
    """Fill in `rules`, which start as FREE. Whitespace is left to the caller."""
    start, stop, scanned = next_address(points, 0, 0)
    while start < stop:
        for at in range(start, min(stop + 1, len(points))):
            rules[at] = JOIN if start < at < stop else BORDER
        start, stop, scanned = next_address(points, stop, scanned)
    _join_words_and_numbers(points, kinds, rules)
    _join_graphemes(kinds, rules)


@subroutine
def _join_words_and_numbers(points: Ids, kinds: Bytes, rules: Bytes) -> None:
    base, run = kind.PLAIN, 0  # the latest kind that is no combining mark, and how many of it
    for at in range(len(points)):
        here = kinds[at]
        if here >= kind.SPACING_MARK:
            continue
        if here == base and kind.LATIN <= here <= kind.DIGIT:
            rules[at] = JOIN
        elif base == kind.DIGIT:
            following = 0
            while following < 4 and at + following + 1 < len(points):
                if kinds[at + following + 1] != kind.DIGIT:
                    break
                following += 1
            is_point = (points[at] == _FULL_STOP) | (points[at] == _WIDE_FULL_STOP)
            groups_thousands = points[at] == _COMMA and run <= 3 and following == 3
            if groups_thousands or (is_point and following):
                rules[at] = rules[at + 1] = JOIN
        base, run = here, run + 1 if here == base else 1


@subroutine
def _join_graphemes(kinds: Bytes, rules: Bytes) -> None:
    """The extended grapheme clusters of Unicode 18."""
    base = kinds[0]  # what the marks before this character are attached to
    is_linked = False  # whether a virama among them binds an Indic consonant that follows
    flags = 0  # regional indicators in a row
    for at in range(1, len(kinds)):
        before, here = kinds[at - 1], kinds[at]
        if max(before, here) <= kind.CONTROL:
            continue
        if before < kind.NON_JOINER:
            base = before
        elif before == kind.JOINER and here != kind.PICTOGRAPH:
            base = kind.PLAIN
        is_linked = (before == kind.LINKER) | (is_linked & (before > kind.NON_JOINER))
        flags = flags + 1 if before == kind.REGIONAL else 0
        if _stands_alone(before) or _stands_alone(here):
            continue
        if (
            here >= kind.SPACING_MARK
            or before == kind.PREPEND
            or (here == kind.PICTOGRAPH and base == kind.PICTOGRAPH and before == kind.JOINER)
            or (here == kind.CONSONANT and is_linked)
            or (here == kind.REGIONAL and flags % 2 == 1)
            or _joins_hangul(before, here)
        ):
            rules[at] = JOIN


@subroutine
def _stands_alone(which: int) -> bool:
    return (which == kind.SPACE) | (which == kind.CONTROL)


@subroutine
def _joins_hangul(before: int, here: int) -> bool:
    if before == kind.JAMO_L:
        return kind.JAMO_L <= here <= kind.HANGUL_LVT and here != kind.JAMO_T
    if here == kind.JAMO_V:
        return (before == kind.JAMO_V) | (before == kind.HANGUL_LV)
    return here == kind.JAMO_T and kind.JAMO_V <= before <= kind.HANGUL_LVT
