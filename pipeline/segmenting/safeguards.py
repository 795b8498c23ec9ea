"""Where the default cut may not fall, and where it must, whatever the model thinks.

A rule belongs to the gap before a character. Whitespace has a BORDER on both sides.
"""

import numpy as np

from hancrf.crf.support.arrays import Bytes, Flags, Ids, Reals
from hancrf.crf.support.jit import subroutine
from hancrf.interop.bmes import B2, B, E, M, S, word_edges
from hancrf.segmenting import unicode_kinds as kind
from hancrf.segmenting.addresses import next_address
from hancrf.segmenting.graphemes import join_graphemes

FREE, CUT, JOIN, BORDER = RULES = range(4)  # a BORDER is a cut that only an entry can cross
AT_END = len(RULES)
_APART = 4  # a BORDER, unless the model has learnt to join these two characters

_FULL_STOP, _COMMA, _HYPHEN = map(ord, ".,-")
_FIRST_WIDE, _LAST_WIDE, _FIRST_NARROW = map(ord, "！～!")

# What a sign can do. The last is for AT&T, C++, C#, @name, user_id, CD—ROM and km/h.
_JOINS_DIGITS, _JOINS_LETTERS, _MAY_BE_IN_WORD = range(3)
_SIGNS = {_JOINS_DIGITS: ".-/:", _JOINS_LETTERS: "-'’", _MAY_BE_IN_WORD: "&+#@_—/"}
_ROLES = np.array([(ord(sign), role) for role, signs in _SIGNS.items() for sign in signs], np.int32)


def _rules_by_kinds() -> Bytes:
    letter, digit, signs = [kind.LETTER], [kind.DIGIT], [kind.SIGN, kind.MIDDLE_DOT, kind.CONTROL]
    rules = np.full((kind.COUNT, kind.COUNT), FREE, np.uint8)
    for one, other in ((kind.UNSPACED, letter + signs), (letter, signs)):
        rules[np.ix_(one, other)] = rules[np.ix_(other, one)] = _APART
    rules[np.ix_(letter, letter + digit)] = rules[kind.DIGIT, kind.DIGIT] = JOIN
    for alone in (kind.PICTOGRAPH, kind.REGIONAL, kind.SPACE):
        rules[alone, :] = rules[:, alone] = BORDER
    return rules


RULE_BETWEEN = _rules_by_kinds()  # [kind before, kind]: where `refine_rules` starts from


def labels_against_rules(count: int) -> Flags:
    """[rule, label]: what `forbid_against` forbids. AT_END + rule is for a text's last token."""
    begins, ends = word_edges(count)
    against = np.zeros((len(RULES), count), np.bool_)
    against[[CUT, BORDER]], against[JOIN] = ~begins, begins
    return np.concatenate([against, against | ~ends])


@subroutine
def forbid_against(rule: int, scores: Reals, token: int, label_of: Bytes) -> None:
    """Forbid the token's labels that go against a CUT or a JOIN before it."""
    scores[token, label_of[B if rule == JOIN else M]] = -np.inf
    scores[token, label_of[S if rule == JOIN else E]] = -np.inf
    if len(label_of) > B2 and rule != JOIN:
        for numbered in range(B2, len(label_of)):
            scores[token, label_of[numbered]] = -np.inf


@subroutine
def refine_rules(points: Ids, kinds: Bytes, seen: int, rules: Bytes) -> None:
    """Mend the rules that RULE_BETWEEN gave. `seen` has a bit for each kind in the text."""
    if seen >> kind.PREPEND:
        _look_past_marks(kinds, rules)
    if seen & (1 << kind.LETTER | 1 << kind.DIGIT):
        _mark_words_and_numbers(points, kinds, rules)
    if seen & 1 << kind.MIDDLE_DOT:
        _spare_dots_in_names(kinds, rules)
    if seen & 1 << kind.LETTER:
        _mark_addresses(points, rules)
    if seen >> kind.PREPEND:
        join_graphemes(kinds, rules, JOIN)


@subroutine
def settle_rules(pairs: Ids, is_joined: Flags, rules: Bytes) -> None:
    """Last of all, given the id of the pair around each gap."""
    for at in range(len(rules)):
        is_spared = is_joined[np.uint32(pairs[at] * (rules[at] == _APART))]
        rules[at] = FREE if is_spared else min(rules[at], BORDER)


@subroutine
def _look_past_marks(kinds: Bytes, rules: Bytes) -> None:
    """After combining marks, what counts is the character that they are on."""
    base = kind.PLAIN
    for at in range(len(kinds)):
        if kinds[at] < kind.SPACING_MARK:
            rules[at] = RULE_BETWEEN[base, kinds[at]]
            base = kind.PLAIN if kinds[at] == kind.SPACE and _is_mark(kinds, at + 1) else kinds[at]


@subroutine
def _mark_words_and_numbers(points: Ids, kinds: Bytes, rules: Bytes) -> None:
    base, run = kind.PLAIN, 0  # the latest kind that is no combining mark, and how many of it
    is_code = False  # whether a letter is among the letters and digits up to here
    for at in range(len(points)):
        here = kinds[at]
        if here >= kind.SPACING_MARK:
            continue
        if _is_alphanumeric(base):
            is_code |= base == kind.LETTER
            if here == kind.SIGN:
                _mark_sign(points, kinds, at, base, run, rules)
            elif is_code and _is_alphanumeric(here):
                rules[at] = JOIN
            elif is_code and here == kind.PLAIN:
                rules[at] = _APART
        else:
            is_code &= rules[at] == JOIN
            is_parted = (here == kind.LETTER) & (rules[at] == _APART)
            if is_parted and _has_role(_narrow(points[at - 1]), _MAY_BE_IN_WORD):
                rules[at] = FREE
        base, run = here, run + 1 if here == base else 1


@subroutine
def _mark_sign(points: Ids, kinds: Bytes, at: int, before: int, run: int, rules: Bytes) -> None:
    """A sign that follows `run` letters or digits."""
    sign = _narrow(points[at])
    after = kinds[at + 1] if at + 1 < len(points) else kind.SPACE
    digits = 0
    while digits < 4 and at + digits + 1 < len(points) and kinds[at + digits + 1] == kind.DIGIT:
        digits += 1
    if before == kind.DIGIT and digits:
        groups_thousands = (points[at] == _COMMA) & (run <= 3) & (digits == 3)
        joins = groups_thousands | _has_role(sign, _JOINS_DIGITS)
    elif before == after:
        joins = _has_role(sign, _JOINS_LETTERS)
    else:
        joins = (sign == _HYPHEN) & _is_alphanumeric(after)
    if joins:
        rules[at] = rules[at + 1] = JOIN
    elif _has_role(sign, _MAY_BE_IN_WORD):
        rules[at] = FREE
    elif (sign == _FULL_STOP) & (before == kind.LETTER) & (run == 1):  # an initial, as in U.S.
        rules[at] = FREE
        if after == kind.LETTER:
            rules[at + 1] = FREE


@subroutine
def _mark_addresses(points: Ids, rules: Bytes) -> None:
    stop = scanned = 0
    while stop < len(points):
        start, stop, scanned = next_address(points, stop, scanned)
        for at in range(start, min(stop + 1, len(points))):
            if start < at < stop:
                rules[at] = JOIN
            elif rules[at] != JOIN:
                rules[at] = BORDER


@subroutine
def _has_role(sign: int, role: int) -> bool:
    found = False
    for each in range(len(_ROLES)):
        found |= (_ROLES[each, 0] == sign) & (_ROLES[each, 1] == role)
    return found


@subroutine
def _spare_dots_in_names(kinds: Bytes, rules: Bytes) -> None:
    """As in 乔治·布什, which corpora make one word."""
    for at in range(1, len(kinds) - 1):
        if kinds[at] == kind.MIDDLE_DOT and _spells(kinds[at - 1]) and _spells(kinds[at + 1]):
            rules[at] = rules[at + 1] = FREE


@subroutine
def _spells(which: int) -> bool:
    return (which == kind.PLAIN) | (which == kind.LETTER)


@subroutine
def _narrow(point: int) -> int:
    return point - _FIRST_WIDE + _FIRST_NARROW if _FIRST_WIDE <= point <= _LAST_WIDE else point


@subroutine
def _is_alphanumeric(which: int) -> bool:
    return (which == kind.LETTER) | (which == kind.DIGIT)


@subroutine
def _is_mark(kinds: Bytes, at: int) -> bool:
    return at < len(kinds) and kinds[at] >= kind.SPACING_MARK
