"""What news does not teach about signs, spaces, letters and emoji, said in one or two characters.

A rule pushes a gap apart, or with a negative force pulls it shut. Forces add up, and one of 1
outweighs what the model has learnt. So a sign pushes both its gaps, and a pair takes that back.
"""

import string
from collections import defaultdict
from itertools import product

import numpy as np

from hancrf.crf.model import CharTable
from hancrf.crf.support.arrays import code_points, text_of
from hancrf.interop.hanlp.char_table import normalise
from hancrf.interop.hanlp.respelling import UNWRITABLE
from hancrf.segmenting import unicode_kinds as kind

# (characters, gap) -> force. Gap 0 is before the first character, and gap 1 after it.
Forces = dict[tuple[str, int], float]

_LETTERS, _DIGITS = string.ascii_lowercase, string.digits
_ACCENTED = "àáâäãåçèéêëíîïìñòóôöõøùúûüßāēīōūǎěǐǒǔ\u0300\u0301\u0308"
_RUSSIAN = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
_MARKS = "".join(map(chr, range(0x300, 0x370)))
_ENDINGS = "\ufe0e\ufe0f\u20e3"  # variation selectors, and the keycap
_JOINER = "\u200d"

# Blocks of signs that Chinese text holds, each by its first code point and the one after its last.
_SIGN_BLOCKS = (
    *((0x0000, 0x0100), (0x02B0, 0x02E0), (0x2000, 0x27C0), (0x2934, 0x2936), (0x2B00, 0x2B56)),
    *((0x3000, 0x3100), (0x3200, 0x32B1), (0x3380, 0x33E0), (0xFE10, 0xFE70), (0xFEFF, 0x10000)),
)
_DOTS_IN_NAMES = "·‧"  # Chinese is on both sides, and pairs cannot list that
_DOUBLED = "…—―─"
_REPEATED = (
    string.punctuation + "。×" + _DOUBLED
)  # whether a run is one word is the corpus's to say
_UNITS = "%‰℃℉°"

# Signs that join only when both neighbours are of these.
_LINKS = {
    ".": _DIGITS, ":": _DIGITS, "/": _DIGITS,
    "-": _LETTERS + _DIGITS, "_": _LETTERS + _DIGITS,
    "'": _LETTERS, "’": _LETTERS, "&": _LETTERS,
}  # fmt: skip
_OPTIONAL_LINKS = "∶—×"  # between digits they are left to the model
_CODE_PUSH = 0.5  # less than a link pulls, so that F4-F12 is whole
_HALF_PULL = 3.0  # the model is sure to cut between two question marks
_LINK_PUSH, _LINK_PULL = 3.0, 2.0  # one neighbour leaves a push of 1; two make a pull of 1


class RuleList:
    """The rules for text that has been through this table, in as many characters as keys hold."""

    def __init__(self, table: CharTable | None, has_pairs: bool, known: str) -> None:
        """`known` are the Chinese characters that the model has keys for."""
        self._table = table
        self._space = text_of(normalise(code_points(" "), table))  # & in HanLP's perceptrons
        self._links = self._spelled("".join(_LINKS) + _OPTIONAL_LINKS)
        self.forces: Forces = defaultdict(float)
        self._part_signs_and_spaces()
        if has_pairs:
            self._join_words()
            self._join_signs()
            self._link()
            self._join_halves(known)
        else:  # nothing could take their push back
            for sign, gap in product(self._spelled(_DOUBLED + _UNITS + self._links), (0, 1)):
                self.forces.pop((sign, gap), None)

    def exemption(self, pair: str) -> Forces:
        """What leaves the gap in a pair such as T恤, or the 0k of 60 km, to the model."""
        if pair[0].isdigit() and pair[1].isalpha() and (pair, 1) in self.forces:
            return {(pair, 1): 1 + _CODE_PUSH}
        if (pair, 1) in self.forces or self._space in pair or " " in pair:
            return {}
        push = self._push_in(pair)
        if pair[0] in self._links or pair[1] in self._links:
            # It takes a second such pair, so 三.六 and km/h may be words while 唯一. is not.
            outer = 0 if pair[0] in self._links else 2
            return {(pair, 1): _LINK_PUSH / 2 - push, (pair, outer): -_LINK_PUSH / 2}
        return {(pair, 1): -push} if push > 0 else {}

    def _part_signs_and_spaces(self) -> None:
        points = np.concatenate([np.arange(*block) for block in _SIGN_BLOCKS])
        points = np.setdiff1d(points, UNWRITABLE).astype(np.int32)
        points = np.unique(normalise(points, self._table))
        kinds = kind.kinds_of_code_points()[points]
        self._push(text_of(points[np.isin(kinds, [kind.SIGN, kind.PICTOGRAPH, kind.CONTROL])]), 1)
        self._push(self._space + text_of(points[kinds == kind.SPACE]), 3)  # more than a mark pulls
        for mark in _MARKS + _ENDINGS + _JOINER:
            self.forces[mark, 0] = -2
        for ending in _ENDINGS:
            self.forces[ending, 1] = 1

    def _join_words(self) -> None:
        letters, digits = self._spelled(_LETTERS), self._spelled(_DIGITS)
        self._push(letters, 1)
        self._set(letters, letters + digits, -1)
        # A code such as B2 ends at its digit, unless a letter or digit follows.
        for code in map("".join, product(letters, digits)):
            self.forces[code, 2] = _CODE_PUSH
        self._set(digits, letters + digits, -1 - _CODE_PUSH)
        self._set(letters, _ACCENTED, -1)
        self._set(_ACCENTED, letters, -1)
        self._set(_RUSSIAN + _RUSSIAN.upper(), _RUSSIAN, -1)

    def _join_signs(self) -> None:
        digits = self._spelled(_DIGITS)
        self._push(self._links, _LINK_PUSH)
        for sign in self._spelled(_REPEATED):
            self._set(sign, sign, 0)
        self._set(digits, self._spelled(_UNITS), 0)
        self._set(self._spelled("c"), self._spelled("#+"), -1)

    def _link(self) -> None:
        """Each of the two pairs around a link pulls on both of its gaps."""
        links = [(sign, sides, _LINK_PULL) for sign, sides in _LINKS.items()]
        links += [(sign, _DIGITS, _LINK_PUSH / 2) for sign in _OPTIONAL_LINKS]
        for signs, sides, pull in links:
            for sign, side in product(self._spelled(signs), self._spelled(sides)):
                for pair, outer in ((side + sign, 2), (sign + side, 0)):
                    self.forces[pair, 1] = _LINK_PUSH - pull - self._push_in(pair)
                    self.forces[pair, outer] = -pull
        for hyphen in self._spelled("-"):  # one may be a minus, but two are a dash
            self._set(hyphen, self._spelled(_DIGITS), 0)
            self.forces[2 * hyphen, 2] = 1

    def _join_halves(self, known: str) -> None:
        """Java looks half an emoji up as `?`, but both halves together as a key that no model has.

        So `?` must pull on whatever follows it, and a pair for each character takes that back.
        """
        self.forces["?", 1] = -_HALF_PULL
        signs = "".join(text for text, gap in self.forces if len(text) == 1 and not gap)
        pictographs = _of_kind(signs, kind.PICTOGRAPH)
        common_signs = "".join(sign for sign in signs if sign < "℀" or "\u3000" <= sign < "〠")
        following = self._spelled(_common_chinese() + _DIGITS + _RUSSIAN + _DOTS_IN_NAMES)
        following += known + common_signs + pictographs
        self._set("?", "".join(sorted(set(following) - {"?", _JOINER, *_MARKS, *_ENDINGS})), 1)
        self._set(_JOINER, "?" + pictographs, -1)

    def _push(self, characters: str, force: float) -> None:
        self.forces.update(dict.fromkeys(product(characters, (0, 1)), force))

    def _set(self, lefts: str, rights: str, total: float) -> None:
        """Make this the whole force on the gap in each pair."""
        for pair in map("".join, product(lefts, rights)):
            self.forces[pair, 1] = total - self._push_in(pair)

    def _push_in(self, pair: str) -> float:
        return self.forces.get((pair[0], 1), 0) + self.forces.get((pair[1], 0), 0)

    def _spelled(self, text: str) -> str:
        """In either case and width, as far as the table keeps those apart."""
        text += text.upper()
        text += "".join(chr(ord(each) - ord("!") + ord("！")) for each in text if each.isascii())
        return text_of(np.unique(normalise(code_points(text), self._table))).replace(
            self._space, ""
        )


def _of_kind(text: str, which: int) -> str:
    points = code_points(text)
    return text_of(points[kind.kinds_of_code_points()[points] == which])


def _common_chinese() -> str:
    """The 6,763 characters of GB 2312."""
    codes = product(range(0xB0, 0xF8), range(0xA1, 0xFF))
    return "".join(bytes(code).decode("gb2312", "ignore") for code in codes)
