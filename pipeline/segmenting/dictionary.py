"""A user's entries as a trie, each with the bonus that a cut gets for having it as a word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hancrf.crf.model import CharTable
from hancrf.crf.support.arrays import (
    Flags,
    Ids,
    Offsets,
    Reals,
    Weights,
    code_points,
    lengths_of,
    offsets_of,
)
from hancrf.crf.support.jit import subroutine
from hancrf.crf.support.perfect_hash import Stack, find, find_all, number_pairs, stack_of, table_in
from hancrf.interop.hanlp.char_table import TABLE_SIZE, normalise
from hancrf.segmenting.unicode_kinds import CODE_POINTS

MAX_ENTRY_LENGTH = 1000
MAX_ENTRY_TOKENS = 2 * MAX_ENTRY_LENGTH + 2  # with room for a look at one more character
FORCED, FORBIDDEN = np.inf, -np.inf

SPACES = [0x20, 0xA0, 0x3000]
_BREAKS = [*range(0x09, 0x0E), *range(0x1C, 0x20), 0x85, 0x2028, 0x2029]  # no entry spans these
_SECOND_UNIT = 0  # the symbol of a surrogate pair's second half; a character's is its number + 1
SHORT = 4  # the starts of entries up to this length are looked up for every token


class Dictionary(NamedTuple):
    """The nodes of each depth have ids from 1. At depth 0, that of one character, the symbols."""

    table: CharTable
    steps: Stack  # for each depth, from a node and the next symbol to a node of the next
    firsts: Offsets  # where each depth's nodes start in `bonuses`
    bonuses: Weights  # 0 where no entry ends
    uses_character: Flags  # by normalised code point
    has_forced: bool
    has_others: bool


def compile_dictionary(
    entries: Sequence[str], bonuses: Reals, char_table: CharTable | None = None
) -> Dictionary:
    """Of entries that are normalised alike, a forbidden one counts, or else the strongest."""
    table = np.arange(TABLE_SIZE, dtype=np.uint16) if char_table is None else char_table.copy()
    table[SPACES], table[_BREAKS] = ord(" "), ord("\n")
    lengths = lengths_of(entries)
    points, starts = normalise(code_points("".join(entries)), table), offsets_of(lengths)[:-1]
    steps, nodes, longer = [], points[starts] + 1, np.arange(len(entries))
    depths = max(SHORT, lengths.max(initial=0))  # the last step is empty, and ends a search
    for depth in range(1, depths + 1):
        longer = longer[lengths[longer] > depth]
        step, nodes[longer] = number_pairs(nodes[longer], points[starts[longer] + depth] + 1)
        steps.append(step)
    firsts = offsets_of([CODE_POINTS + 1, *(len(step.hashes) + 1 for step in steps)])
    at_nodes, reached = np.zeros(firsts[-1], np.float32), firsts[lengths - 1] + nodes
    np.maximum.at(at_nodes, reached, bonuses.astype(np.float32))
    at_nodes[reached[(bonuses == FORBIDDEN) & (lengths > 1)]] = FORBIDDEN
    is_forced, is_used = bonuses == FORCED, np.zeros(CODE_POINTS, np.bool_)
    is_used[points] = True
    has_forced, has_others = bool(is_forced.any()), not is_forced.all()
    return Dictionary(table, stack_of(steps), firsts, at_nodes, is_used, has_forced, has_others)


@subroutine
def spell(dictionary: Dictionary, points: Ids, origins: Ids, spelling: Ids) -> None:
    """Give each token its symbol."""
    for token in range(len(spelling)):
        point = points[np.uint32(origins[token])]
        symbol = dictionary.table[np.uint32(point)] if point < TABLE_SIZE else point
        is_second = token > 0 and origins[token] == origins[token - 1]
        spelling[token] = _SECOND_UNIT if is_second else symbol + 1


@subroutine
def find_short_starts(dictionary: Dictionary, nodes: Ids) -> None:
    """Fill [depth, token] for the SHORT depths, given the spelling as depth 0."""
    for depth in range(1, SHORT):
        stop = max(nodes.shape[1] - depth, 0)
        step = table_in(dictionary.steps, depth - 1)
        bonuses = dictionary.bonuses[dictionary.firsts[depth] :]
        find_all(step, nodes[depth - 1], nodes[0, depth:], nodes[depth, :stop], bonuses, 1)
        for token in range(stop, nodes.shape[1]):
            nodes[depth, token] = 0


@subroutine
def _bonus(dictionary: Dictionary, depth: int, node: int) -> float:
    return dictionary.bonuses[np.uint64(dictionary.firsts[depth] + node)]  # type: ignore[no-any-return]


@subroutine
def short_entries_at(dictionary: Dictionary, nodes: Ids, first: int) -> tuple[float, float, bool]:
    """With no branch to mispredict: the bonuses of the one and the two tokens from `first` on,
    and whether a longer entry may start there. Each character must be one token."""
    may_go_on = (_bonus(dictionary, 2, nodes[2, first]) != 0) | (nodes[3, first] != 0)
    return _bonus(dictionary, 0, nodes[0, first]), _bonus(dictionary, 1, nodes[1, first]), may_go_on


@subroutine
def entries_at(dictionary: Dictionary, spelling: Ids, first: int, bonuses: Weights) -> int:
    """The number of tokens in the longest entry that starts here, or 0.

    bonuses[k] becomes that of the k + 1 tokens from `first` on, for each k below that number.
    """
    node, depth, token, longest = spelling[first], 0, first, 0
    while node:
        token += 1
        if token < len(spelling) and spelling[token] == _SECOND_UNIT:
            bonuses[token - first - 1] = 0
            continue
        bonus = bonuses[token - first - 1] = _bonus(dictionary, depth, node)
        longest = token - first if bonus else longest
        if token == len(spelling):
            break
        node = find(table_in(dictionary.steps, depth), node, spelling[token])
        depth += 1
    return longest
