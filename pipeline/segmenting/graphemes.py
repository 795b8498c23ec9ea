"""The extended grapheme clusters of Unicode 18."""

from hancrf.crf.support.arrays import Bytes
from hancrf.crf.support.jit import subroutine
from hancrf.segmenting import unicode_kinds as kind


@subroutine
def join_graphemes(kinds: Bytes, rules: Bytes, rule: int) -> None:
    """Give this rule to each gap inside a cluster."""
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
            rules[at] = rule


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
