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


class _Field(NamedTuple):
    """One part of a code."""

    values: Codes  # from 0
    limit: int  # all values are below it


def _code(*fields: _Field) -> Codes:
    """A different number for each combination of values, and 0 where all are 0."""
    code = fields[0].values
    for values, limit in fields[1:]:
        code = code * limit + values
    return code


def _band(counts: Codes, edges: tuple[int, ...]) -> _Field:
    bands = np.searchsorted(edges, np.arange(edges[-1] + 1), "right").astype(np.int32)
    return _Field(bands.take(counts, mode="clip"), len(edges) + 1)


def _share(part: Codes, whole: Codes, steps: int) -> _Field:
    """0 for never, steps + 1 for always, and equal steps between."""
    return _Field((part > 0) + (steps * part / np.maximum(whole, 1)).astype(np.int32), steps + 2)


def _flags(*flags: Codes) -> _Field:
    return _Field(sum(row * np.int32(1 << bit) for bit, row in enumerate(flags)), 1 << len(flags))


def _class(of: Evidence, cell: int) -> _Field:
    return _Field(of.classes[cell], CLASS_COUNT)


def character_class(of: Evidence) -> Codes:
    return of.classes[0]


def character_rarity(of: Evidence) -> Codes:
    return _code(_band(of.seen, (1, 3, 10, 30, 100, 1000)), _class(of, 0))


def stands_alone(of: Evidence) -> Codes:
    """How often a character is a word."""
    return _code(_band(of.seen, (1, 3, 10, 50)), _share(of.counts[WORD], of.seen, 4))


def class_pair(of: Evidence) -> Codes:
    return _code(_class(of, 0), _class(of, 1)) * (of.classes != OTHER).all(axis=0)


def class_and_character(of: Evidence) -> Codes:
    """The pair with every digit, every numeral and every letter taken as one."""
    count = len(INTERCHANGEABLE) + 1
    first, second = np.where(of.classes < count, of.classes, OTHER)
    left, right = count + of.alphabet.index_of(of.grams)
    is_first = first != OTHER
    own_class = np.where(is_first, first, second)
    partner = np.where(is_first, np.where(second != OTHER, second, right), left)
    fields = _Field(partner, count + len(of.alphabet)), _flags(is_first), _Field(own_class, count)
    return _code(*fields) * (own_class != OTHER)


def doubled(of: Evidence) -> Codes:
    return (of.classes[0] + 1) * (of.grams[0] == of.grams[1])


def is_word(of: Evidence) -> Codes:
    """How often the n-gram is a word, and in what share of its occurrences."""
    return _code(_band(of.counts[WORD], _FINE), _share(of.counts[WORD], of.seen, 5))


def joined_or_cut(of: Evidence) -> Codes:
    bands = _band(of.joined, _FINE), _band(of.seen - of.joined, _FINE)
    return _code(*bands, _flags(of.counts[WORD] > 0))


def usual_patterns(of: Evidence) -> Codes:
    return _code(_flags(*(of.counts * PATTERNS > of.seen)), _band(of.seen, _COARSE))


def place_in_words(of: Evidence) -> Codes:
    """Whether the n-gram is, begins, ends or lies inside words, and how reliably."""
    places = _flags(*(of.counts[:IS_CUT] > 0))
    return _code(places, _band(of.joined, _COARSE), _share(of.joined, of.seen, 2))


def _status_with(cell: int) -> Callable[[Evidence], Codes]:
    """A character in a known pair, which leaves the bare character's weights to new pairs."""

    def code(of: Evidence) -> Codes:
        is_part = (of.joined > 0) & (2 * of.counts[WORD] <= of.joined)
        # Always cut, mostly a word, or mostly part of one.
        status = _Field((of.joined > 0).astype(np.int32) + is_part, 3)
        character = _Field(of.alphabet.index_of(of.grams[cell]), len(of.alphabet))
        return (1 + _code(character, status)) * (of.seen > 0)

    return code


def in_user_lexicon(of: Evidence) -> Codes:
    places = _Field(of.listed.astype(np.int32), 1 << IS_CUT)
    return _code(places, _band(of.seen, (4, 8, 30))) * (of.listed > 0)


def factors_for(shape: Shape, has_lexicon: bool) -> list[Factor]:
    """Lexical ones come last, and local ones last of those, so any reader takes the first few."""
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
