"""Which character table a foreign model was trained under, as far as its keys show."""

import numpy as np

from hancrf.crf.keys import characters_in
from hancrf.crf.model import CharTable, Model
from hancrf.crf.ngrams import ngrams_of
from hancrf.crf.support.arrays import Flags, code_points
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.hanlp.char_table import TABLE_SIZE, known_tables
from hancrf.interop.hanlp.respelling import characters_of

_FOLDED_BY_EVERY_RELEASE = [*range(ord("A"), ord("Z") + 1), *range(ord("！"), ord("～") + 1)]
_RELEASES_DIFFER_BY = 0.05  # a generous bound, as a share of a model's characters
# Older tables turn these common characters into these rare ones, which so give them away.
_COMMON, _RARE = map(code_points, ("劈呱怵溜脊猛", "噼哌憷熘嵴勐"))
_DIGITS = list(b"0123456789")
_LETTERS = list(b"abcdefghijklmnopqrstuvwxyz")
_NUMBER, _LATIN = b"MW"  # the tokens that the older CRFSegment makes of digits and of letters


def table_of_hanlp_model(model: Model) -> CharTable:
    """HanLP always applies a table, so the only question is which."""
    return _likeliest(characters_in(model.state_keys))


def table_of_crfpp_model(model: Model) -> CharTable | None:
    """A table of HanLP's if it could have made every key, and none if no release's could."""
    held = _held_in_tokens(model)
    table = _likeliest(held)
    foreign = _never_made_by(table, held)
    if not foreign.any():
        return table
    if _is_raw_text(foreign, held):
        return None
    examples = " ".join(map(chr, np.flatnonzero(foreign)[:5]))
    raise HancrfError(
        f"its keys look normalised, but not by a table of HanLP's, which leaves no {examples}; "
        "say how with --char-table: none, hanlp, or the CharTable.txt of the release that was used"
    )


def table_of_old_model(model: Model) -> CharTable | None:
    """For the older CRFModel, whose releases had tables that are not known here."""
    held = _held_in_tokens(model)
    has_classes = held[[_NUMBER, _LATIN]].any() and not held[_DIGITS + _LETTERS].any()
    if has_classes:
        held[[_NUMBER, _LATIN]] = False
    table = _likeliest(held)
    if _is_raw_text(_never_made_by(table, held), held):
        return None
    if has_classes:
        table = table.copy()
        table[np.isin(table, _DIGITS)] = _NUMBER
        table[np.isin(table, [*_LETTERS, ord(" ")])] = _LATIN
    return table


def _likeliest(held: Flags) -> CharTable:
    """The known table that leaves least to explain. With no evidence, the one most users have."""

    def doubts(table: CharTable) -> tuple[int, int]:
        unfolded = held & (table != np.arange(TABLE_SIZE))
        rarities = held[_RARE] & (table[_COMMON] != _RARE)
        return int(_never_made_by(table, held).sum()), int(unfolded.sum() + rarities.sum())

    return min(known_tables().values(), key=doubts)


def _held_in_tokens(model: Model) -> Flags:
    return characters_of([ngrams_of(model, template) for template in model.templates])


def _never_made_by(table: CharTable, held: Flags) -> Flags:
    foreign = held.copy()
    foreign[table] = False
    return foreign


def _is_raw_text(foreign: Flags, held: Flags) -> bool:
    many = foreign.sum() > _RELEASES_DIFFER_BY * held.sum()
    return bool(many or foreign[_FOLDED_BY_EVERY_RELEASE].any())
