"""Features that are functions of an n-gram, and so can be folded into that n-gram's key.

Each gives a small code for every n-gram, or 0 for none. An n-gram with no key has no weights, so
a factor must give 0 for any that the corpus, the lexicon and `Alphabet.likely_grams` all lack.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from hancrf.crf.template import Shape
from hancrf.training.folded.alphabet import CLASS_COUNT, INTERCHANGEABLE, OTHER
from hancrf.training.folded.counts import IS_CUT, PATTERNS, WORD, Evidence

Codes: TypeAlias = Any  # an integer array; NumPy's stubs lose the type in arithmetic

_FINE = (1, 2, 3, 5, 9, 20, 60, 200)
_COARSE = (1, 2, 4, 12)


class Factor(NamedTuple):
    code: Callable[[Evidence], Codes]
    is_lexical: bool  # tells which words the corpus has, and so misleads about new ones
    is_local: bool = False  # speaks only about the n-gram's own characters


def _band(counts: Codes, edges: tuple[int, ...]) -> Codes:
    bands = np.searchsorted(edges, np.arange(edges[-1] + 1), "right").astype(np.int32)
    return bands.take(counts, mode="clip")


def _share(part: Codes, whole: Codes, steps: int) -> Codes:
    """0 for never, steps + 1 for always, and equal steps between."""
    return (part > 0) + (steps * part / np.maximum(whole, 1)).astype(np.int32)


def _bits(flags: Codes) -> Codes:
    return sum(row * np.int32(1 << bit) for bit, row in enumerate(flags))


def character_class(of: Evidence) -> Codes:
    return of.classes[0]


def character_rarity(of: Evidence) -> Codes:
    return _band(of.seen, (1, 3, 10, 30, 100, 1000)) * CLASS_COUNT + of.classes[0]


def stands_alone(of: Evidence) -> Codes:
    """How often a character is a word."""
    return _band(of.seen, (1, 3, 10, 50)) * 6 + _share(of.counts[WORD], of.seen, 4)


def class_pair(of: Evidence) -> Codes:
    first, second = of.classes
    return (first * CLASS_COUNT + second) * ((first != OTHER) & (second != OTHER))


def class_and_character(of: Evidence) -> Codes:
    """The pair with every digit, every numeral and every letter taken as one."""
    count = len(INTERCHANGEABLE) + 1
    first, second = np.where(of.classes < count, of.classes, 0)
    left, right = of.alphabet.index_of(of.grams) + 1
    return np.select(
        [(first > 0) & (second > 0), first > 0, second > 0],
        [first * count + second, (2 * right + 4) * count + first, (2 * left + 5) * count + second],
    )


def doubled(of: Evidence) -> Codes:
    return (of.classes[0] + 1) * (of.grams[0] == of.grams[1])


def is_word(of: Evidence) -> Codes:
    """How often the n-gram is a word, and in what share of its occurrences."""
    return _band(of.counts[WORD], _FINE) * 7 + _share(of.counts[WORD], of.seen, 5)


def joined_or_cut(of: Evidence) -> Codes:
    bands = _band(of.joined, _FINE) * 9 + _band(of.seen - of.joined, _FINE)
    return 2 * bands + (of.counts[WORD] > 0)


def usual_patterns(of: Evidence) -> Codes:
    return _bits(of.counts * PATTERNS > of.seen) * 5 + _band(of.seen, _COARSE)


def place_in_words(of: Evidence) -> Codes:
    """Whether the n-gram is, begins, ends or lies inside words, and how reliably."""
    places = _bits(of.counts[:IS_CUT] > 0)
    return (places * 5 + _band(of.joined, _COARSE)) * 4 + _share(of.joined, of.seen, 2)


def _status(of: Evidence) -> Codes:
    """Unseen, always cut, mostly a word, or mostly part of one."""
    is_part = (of.joined > 0) & (2 * of.counts[WORD] <= of.joined)
    return (of.seen > 0).astype(np.int32) + (of.joined > 0) + is_part


def _status_with(cell: int) -> Callable[[Evidence], Codes]:
    """A character in a known pair, which leaves the bare character's weights to new pairs."""

    def code(of: Evidence) -> Codes:
        return (3 * of.alphabet.index_of(of.grams[cell]) + _status(of)) * (of.seen > 0)

    return code


def in_user_lexicon(of: Evidence) -> Codes:
    return (4 * of.listed.astype(np.int32) + _band(of.seen, (4, 8, 30))) * (of.listed > 0)


def factors_for(shape: Shape, has_lexicon: bool) -> list[Factor]:
    rows = tuple(row for row, _ in shape)
    if rows == (0,):
        return [
            Factor(character_class, False),
            Factor(character_rarity, False),
            Factor(stands_alone, True),
        ]
    if rows != tuple(range(len(rows))):
        return [Factor(doubled, False), Factor(usual_patterns, True)] if len(rows) == 2 else []
    lexical: list[Callable[[Evidence], Codes]]
    lexical = [is_word, *([in_user_lexicon] if has_lexicon else [])]
    if len(rows) > 2:
        return [Factor(code, True) for code in (*lexical, place_in_words)]
    lexical += [joined_or_cut, usual_patterns, _status_with(0), _status_with(1)]
    return [
        *(Factor(code, False) for code in (class_pair, class_and_character, doubled)),
        *(Factor(code, True, is_local=True) for code in lexical),
    ]
