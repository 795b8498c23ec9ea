"""A user's entries as a trie, each with the bonus that a cut gets for having it as a word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hancrf.crf.model import CharTable
from hancrf.crf.support.arrays import Ids, Reals, Weights, code_points, offsets_of
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.pair_table import PairNumbering, Table, find
from hancrf.interop.hanlp.char_table import TABLE_SIZE, normalise
from hancrf.segmenting.unicode_kinds import CODE_POINTS

MAX_ENTRY_LENGTH = 1000
MAX_ENTRY_TOKENS = 2 * MAX_ENTRY_LENGTH + 2  # with room for a look at one more character
FORCED, FORBIDDEN = np.inf, -np.inf

SPACES = [0x20, 0xA0, 0x3000]
_BREAKS = [*range(0x09, 0x0E), *range(0x1C, 0x20), 0x85, 0x2028, 0x2029]  # no entry spans these
_SECOND_UNIT = CODE_POINTS  # of a surrogate pair; as a node, it is the one that stands for none
_SYMBOL, _PAIR = range(2)


class Dictionary(NamedTuple):
    """A first character is its own node, so it needs no look-up."""

    table: CharTable
    pairs: Table
    children: Ids  # for each node, a bit for each child's symbol modulo 32: it spares look-ups
    bonuses: Weights  # for each node; 0 where no entry ends
    has_forced: bool
    has_others: bool
    has_phrases: bool


def compile_dictionary(
    entries: Sequence[str], bonuses: Reals, char_table: CharTable | None = None
) -> Dictionary:
    """Of entries that are normalised alike, a forbidden one counts, or else the strongest."""
    table = np.arange(TABLE_SIZE, dtype=np.uint16) if char_table is None else char_table.copy()
    table[SPACES], table[_BREAKS] = ord(" "), ord("\n")
    lengths = np.fromiter(map(len, entries), np.int64, len(entries))
    points, starts = normalise(code_points("".join(entries)), table), offsets_of(lengths)[:-1]
    numbering = PairNumbering(len(points) - len(starts))
    children = np.zeros(CODE_POINTS + len(points) + 1, np.int32)
    reached, longer, depth = points[starts], np.flatnonzero(lengths > 1), 1
    while len(longer):
        parents, symbols = reached[longer], points[starts[longer] + depth]
        _note_children(parents, symbols, children)
        reached[longer] = numbering.number(parents, symbols) + CODE_POINTS
        depth += 1
        longer = longer[lengths[longer] > depth]
    at_nodes = np.zeros(CODE_POINTS + numbering.count + 1, np.float32)
    np.maximum.at(at_nodes, reached, bonuses.astype(np.float32))
    at_nodes[reached[(bonuses == FORBIDDEN) & (lengths > 1)]] = FORBIDDEN
    is_forced = bonuses == FORCED
    has = bool(is_forced.any()), not is_forced.all(), bool((points == ord(" ")).any())
    return Dictionary(table, numbering.table, children, at_nodes, *has)


@kernel
def _note_children(parents: Ids, symbols: Ids, children: Ids) -> None:
    for index in range(len(parents)):
        children[parents[index]] |= 1 << (symbols[index] & 31)


@subroutine
def _may_go_on(dictionary: Dictionary, node: int, symbol: int) -> bool:
    return bool(dictionary.children[node] >> (symbol & 31) & 1)


@subroutine
def spell(dictionary: Dictionary, points: Ids, origins: Ids, spelling: Ids) -> None:
    """Fill [token, 2] for a text that is not empty. The pairs' cache misses overlap here."""
    for token in range(len(spelling)):
        point = points[origins[token]]
        symbol = dictionary.table[point] if point < TABLE_SIZE else point
        is_second = token > 0 and origins[token] == origins[token - 1]
        spelling[token, _SYMBOL] = _SECOND_UNIT if is_second else symbol
    for token in range(len(spelling) - 1):
        pair = find(dictionary.pairs, spelling[token, _SYMBOL], spelling[token + 1, _SYMBOL])
        spelling[token, _PAIR] = pair + CODE_POINTS
    spelling[-1, _PAIR] = CODE_POINTS


@subroutine
def short_entries_at(
    dictionary: Dictionary, spelling: Ids, first: int
) -> tuple[float, float, bool]:
    """With no branch to mispredict: the bonuses of the one and the two tokens from `first` on,
    and whether a longer entry may start there. Each character must be one token."""
    pair, third = spelling[first, _PAIR], spelling[min(first + 2, len(spelling) - 1), _SYMBOL]
    bonuses = dictionary.bonuses
    return bonuses[spelling[first, _SYMBOL]], bonuses[pair], _may_go_on(dictionary, pair, third)


@subroutine
def entries_at(dictionary: Dictionary, spelling: Ids, first: int, bonuses: Weights) -> int:
    """The number of tokens in the longest entry that starts here, or 0.

    bonuses[k] becomes that of the k + 1 tokens from `first` on, for each k below that number.
    """
    node, token, longest = spelling[first, _SYMBOL], first, 0
    while True:
        token += 1
        if token < len(spelling) and spelling[token, _SYMBOL] == _SECOND_UNIT:
            bonuses[token - first - 1] = 0
            continue
        bonus = bonuses[token - first - 1] = dictionary.bonuses[node]
        longest = token - first if bonus else longest
        if token == len(spelling) or not _may_go_on(dictionary, node, spelling[token, _SYMBOL]):
            return longest
        if token == first + 1:
            node = spelling[first, _PAIR]
        else:
            node = find(dictionary.pairs, node, spelling[token, _SYMBOL]) + CODE_POINTS
