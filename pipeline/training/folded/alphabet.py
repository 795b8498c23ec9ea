"""Classes of characters, which carry what is learned about one digit or sign over to the rest."""

import string
import unicodedata

import numpy as np

from hancrf.crf.model import CharTable
from hancrf.crf.support.arrays import Ids, code_points
from hancrf.crf.template import MAX_REACH
from hancrf.interop.hanlp.char_table import normalise

# OTHER is mostly Han. It is the default, since a character with no key can have no weights.
OTHER, DIGIT, NUMERAL, LATIN, DATE_UNIT, CONNECTOR, SIGN, BEFORE, AFTER = range(9)
CLASS_COUNT = 9
INTERCHANGEABLE = (DIGIT, NUMERAL, LATIN)

_LISTED = {
    NUMERAL: "〇○零一二三四五六七八九十百千万亿两",
    DATE_UNIT: "年月日时分秒",
    CONNECTOR: ".·%/:-∶—",
}
_COMMON = string.digits + string.ascii_letters + string.punctuation + "、。《》“”‘’…"
# Latin letters, general and CJK punctuation, letter-like signs, arrows, shapes and wide forms.
_SIGN_BLOCKS = ((0xA1, 0x180), (0x2010, 0x205F), (0x2100, 0x2200), (0x25A0, 0x2610),
                (0x3001, 0x3020), (0xFE30, 0xFE70), (0xFF01, 0xFF66))  # fmt: skip


class Alphabet:
    """The symbols of a text, and the signs that a model should know though the text lacks them."""

    def __init__(self, symbols: Ids, table: CharTable | None) -> None:
        edges = np.arange(-2 * MAX_REACH, 0, dtype=np.int32)
        listed = normalise(code_points(_COMMON + "".join(_LISTED.values())), table)
        # Pairs of these get keys too.
        self.common = np.union1d(listed, np.array([-1, -MAX_REACH - 1], np.int32))
        blocks = np.concatenate([np.arange(*block, dtype=np.int32) for block in _SIGN_BLOCKS])
        signs = [point for point in normalise(blocks, table).tolist() if _class_of(point)]
        self.symbols = np.unique(np.concatenate([edges, symbols, listed, signs])).astype(np.int32)
        self._index = np.zeros(self.symbols[-1] + 1 + len(edges), np.int32)
        self._index[self.symbols] = np.arange(len(self.symbols))
        self._classes = np.zeros_like(self._index)
        self._classes[self.symbols] = list(map(_class_of, self.symbols.tolist()))

    def __len__(self) -> int:
        return len(self.symbols)

    def index_of(self, symbols: Ids) -> Ids:
        return self._index.take(symbols)

    def class_of(self, symbols: Ids) -> Ids:
        return self._classes.take(symbols)

    def likely_grams(self, seen: Ids) -> Ids:
        """N-grams as long as these, which class features give weights though no text has them."""
        if seen.shape[1] == 1:
            return self.symbols[:, np.newaxis]
        if seen.shape[1] > 2:
            return seen[:0]
        likely = [_all_pairs(self.common, self.common), np.repeat(self.symbols, 2).reshape(-1, 2)]
        classes = self.class_of(seen)
        for each in INTERCHANGEABLE:
            members = self.common[self.class_of(self.common) == each]
            likely.append(_all_pairs(members, np.unique(seen[classes[:, 0] == each, 1])))
            likely.append(_all_pairs(np.unique(seen[classes[:, 1] == each, 0]), members))
        return np.concatenate(likely)


def _all_pairs(firsts: Ids, seconds: Ids) -> Ids:
    return np.column_stack([np.repeat(firsts, len(seconds)), np.tile(seconds, len(firsts))])


def _class_of(symbol: int) -> int:
    if symbol < 0:
        return BEFORE if symbol >= -MAX_REACH else AFTER
    for name, members in _LISTED.items():
        if chr(symbol) in members:
            return name
    category = unicodedata.category(chr(symbol))
    if category[0] in "PS":
        return SIGN
    return {"Nd": DIGIT, "Ll": LATIN, "Lu": LATIN}.get(category, OTHER)
