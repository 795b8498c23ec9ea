"""The other ways in which a key of normalised words is met.

HanLP's analyzer normalises words, with a table that differs a little between builds. Its taggers,
when called alone, take words as they are written.
"""

import functools
import re
from collections.abc import Sequence
from itertools import product

import numpy as np

from hancrf.crf.features.padded_text import PaddedText
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.keys import spell_keys
from hancrf.crf.support.arrays import Flags, Ids, Offsets
from hancrf.crf.support.strings import StringIndex, Strings
from hancrf.crf.template import EDGE_NAMES, Template, by_shape, reach_of
from hancrf.interop.hanlp.char_table import joint_table, known_tables

_MOST_DISPUTED = 6  # characters in a key; each doubles its spellings


def all_spellings(
    keys: Strings, templates: Sequence[Template], written: Tokens, normalised: Tokens
) -> tuple[Strings, Offsets]:
    """Distinct spellings, the keys' own included, and the key that each stands for."""
    as_written, meant = _as_written(keys, templates, written, normalised)
    spellings = Strings.concatenate([keys, as_written])
    sources: Offsets = np.concatenate([np.arange(len(keys)), meant])
    variants, originals, too_many = _under_each_table(spellings)
    spellings = Strings.concatenate([spellings, variants])
    sources = np.concatenate([sources, sources[originals]])
    is_kept: Flags = StringIndex(spellings).firsts == np.arange(len(spellings))
    is_kept[too_many] = False
    return spellings.take(is_kept), sources[is_kept]


def _as_written(
    keys: Strings, templates: Sequence[Template], written: Tokens, normalised: Tokens
) -> tuple[Strings, Ids]:
    vocabulary, index = written.vocabulary, StringIndex(keys)
    symbols = np.append(np.arange(len(vocabulary)), np.arange(-len(EDGE_NAMES), 0))
    normal_form = np.tile(symbols.astype(np.int32), (written.columns, 1))
    for column, forms in enumerate(normal_form):
        forms[written.symbols[:, column]] = normalised.symbols[:, column]
    text = PaddedText(written.symbols, written.starts, reach_of(templates))
    spellings, meant = [], [np.empty(0, np.int32)]
    for shape, group in by_shape(templates).items():
        grams = text.numbered(shape).grams
        normal_grams = normal_form[[column for _, column in shape], grams]
        differ = (grams != normal_grams).any(axis=1)
        for template in group:
            found = index.find(spell_keys(template, normal_grams[differ], vocabulary))
            spellings.append(spell_keys(template, grams[differ][found >= 0], vocabulary))
            meant.append(found[found >= 0])
    return Strings.concatenate(spellings), np.concatenate(meant)


def _under_each_table(keys: Strings) -> tuple[Strings, Offsets, list[int]]:
    """Spellings, their keys, and the keys that have too many spellings to be of use."""
    choices = _disputed_characters()
    pattern = re.compile("|".join(choices).encode())
    places = [match.start() for match in pattern.finditer(keys.data.tobytes())]
    holders, counts = np.unique(np.searchsorted(keys.offsets, places, "right"), return_counts=True)
    spellings, meant = [], []
    for key in (holders[counts <= _MOST_DISPUTED] - 1).tolist():
        for spelling in product(*(choices.get(each, each) for each in keys[key])):
            spellings.append("".join(spelling))
            meant.append(key)
    too_many = (holders[counts > _MOST_DISPUTED] - 1).tolist()
    return Strings.of(spellings), np.array(meant, np.int64), too_many


@functools.cache
def _disputed_characters() -> dict[str, str]:
    """Such as 猛, which the portable jar makes 勐: each with all that a build makes of it."""
    joint = joint_table()
    forms: dict[str, set[str]] = {}
    for table in known_tables().values():
        for point in np.flatnonzero(table != joint).tolist():
            forms.setdefault(chr(joint[point]), {chr(joint[point])}).add(chr(table[point]))
    return {character: "".join(sorted(each)) for character, each in forms.items()}
