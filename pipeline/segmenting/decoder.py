"""From code points to the spans of words."""

from typing import NamedTuple

import numpy as np

from hancrf.crf.recurrences import viterbi
from hancrf.crf.support.arrays import Bytes, Ids, Offsets, Reals, Weights
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.perfect_hash import find_all, table_in
from hancrf.crf.support.simd import Width, filled, load, store
from hancrf.crf.template import MAX_REACH
from hancrf.interop.bmes import B, S
from hancrf.segmenting.compiled_model import (
    FIRST,
    KIND_BITS,
    LEVEL,
    LINES_A_PASS,
    SHIFT,
    STRIDE,
    SURROGATE,
    Tables,
)
from hancrf.segmenting.dictionary import Dictionary
from hancrf.segmenting.levels import (
    FIRST_WEIGHT,
    LEAST_SHIFT,
    MOST_SHIFT,
    PARENT,
    SYMBOL_ROW,
    WEIGHTS_AN_ID,
)
from hancrf.segmenting.safeguards import (
    AT_END,
    BORDER,
    CUT,
    FREE,
    JOIN,
    RULE_BETWEEN,
    refine_rules,
    settle_rules,
)
from hancrf.segmenting.unicode_kinds import PLAIN, SPACE
from hancrf.segmenting.word_decoder import best_path_with_entries, favour_path


class Workspace(NamedTuple):
    """One thread's arrays. A token is a character that the model sees."""

    kinds: Bytes  # in exact mode all are PLAIN
    rules: Bytes
    origins: Ids  # each token's place in the text
    ids: Ids  # [level, MAX_REACH + token]
    scores: Reals
    edges: Reals
    back: Bytes
    path: Bytes


def workspace_for(tables: Tables, length: int) -> Workspace:
    """Room for a text of this length. Exact mode may need two tokens a character."""
    size, labels = 2 * length + 1, len(tables.label_of)
    kinds, rules, path = np.empty((3, size), np.uint8)
    return Workspace(
        kinds,
        rules,
        np.empty(size, np.int32),
        np.empty((len(tables.levels) + 2, size + 2 * MAX_REACH), np.int32),
        np.empty((size, labels)),
        np.empty((size if tables.has_varying_edges else 1, labels, labels)),
        np.empty((size, labels), np.uint8),
        path,
    )


@subroutine
def _read_like_java(entries: Ids, points: Ids, work: Workspace) -> int:
    """Every UTF-16 unit is a token, spaces too."""
    count = 0
    for at in range(len(points)):
        is_pair = points[at] > 0xFFFF
        is_surrogate = is_pair or 0xD800 <= points[at] <= 0xDFFF
        symbol = entries[SURROGATE if is_surrogate else points[at]] >> KIND_BITS
        for unit in range(1 + is_pair):
            work.ids[0, MAX_REACH + count], work.origins[count] = symbol, at
            work.rules[count], work.kinds[count] = JOIN if unit else FREE, PLAIN
            count += 1
    return count


@subroutine
def _read_with_safeguards(entries: Ids, points: Ids, work: Workspace) -> int:
    """Every character is a token, with a rule for the gap before it.

    A space is scored as in Java, so that its neighbours are too; `cut` then drops it.
    """
    kinds, rules, symbols = work.kinds[: len(points)], work.rules, work.ids[0, MAX_REACH:]
    seen, before = 0, np.uint8(PLAIN)
    for at in range(len(points)):
        entry = entries[np.uint32(points[at])]
        here = np.uint8(entry)
        symbols[at], kinds[at], work.origins[at] = entry >> KIND_BITS, here, at
        rules[at] = RULE_BETWEEN[before, here]
        seen, before = seen | 1 << int(here), here
    if seen != 1 << PLAIN:
        refine_rules(points, kinds, seen, rules)
    return len(points)


@subroutine
def _look_up(tables: Tables, count: int, ids: Ids) -> None:
    symbols, end = ids[0], MAX_REACH + count
    for distance in range(1, tables.reach + 1):
        symbols[MAX_REACH - distance] = tables.symbols[-distance] >> KIND_BITS
        symbols[end + distance - 1] = tables.symbols[-MAX_REACH - distance] >> KIND_BITS
    for index in range(len(tables.levels)):
        level = tables.levels[index]
        first, stop = MAX_REACH + level[LEAST_SHIFT], end + level[MOST_SHIFT]
        parents, following = ids[level[PARENT], first:stop], symbols[first + level[SYMBOL_ROW] :]
        table, found = table_in(tables.pairs, index), ids[index + 1, first:stop]
        weights = tables.weights[level[FIRST_WEIGHT] :]
        find_all(table, parents, following, found, weights, level[WEIGHTS_AN_ID])


@subroutine
def _reading(line: Ids, ids: Ids, weights: Weights, size: int) -> tuple[Ids, Weights, int]:
    seen = ids[line[LEVEL], MAX_REACH + line[SHIFT] :]
    return seen, weights[line[FIRST] * size :], line[STRIDE]


@subroutine
def _add_weights(
    plan: Ids, ids: Ids, weights: Weights, sums: Reals, rows: int, width: Width
) -> None:
    """Each token's sum has this many rows: one of label scores, or those of a matrix."""
    for row in range(len(sums) * rows):
        store(sums, row, filled(sums, 0, width))
    size = rows * len(width)
    for line in range(0, len(plan), LINES_A_PASS):
        readings = (
            _reading(plan[line], ids, weights, size),
            _reading(plan[line + 1], ids, weights, size),
            _reading(plan[line + 2], ids, weights, size),
            _reading(plan[line + 3], ids, weights, size),
        )
        for t in range(len(sums)):
            for row in range(rows):
                total = load(sums, t * rows + row, width)
                for seen, own, stride in readings:
                    total = total + load(own, stride * seen[t] * rows + row, width)
                store(sums, t * rows + row, total)


@kernel
def fill_lattice(
    tables: Tables,
    dictionary: Dictionary | None,
    points: Ids,
    exact: bool,
    only_words: bool,
    work: Workspace,
) -> int:
    """Score a text's tokens, and count them. `only_words` forbids paths that spell no words."""
    count = _fill_lattice(tables, dictionary, points, exact, only_words, work)
    if dictionary is not None and count:
        scores, label_of = work.scores[:count], tables.label_of
        favour_path(dictionary, points, work.origins, work.rules, scores, label_of, work.path)
    return count


@subroutine
def _fill_lattice(
    tables: Tables,
    dictionary: Dictionary | None,
    points: Ids,
    exact: bool,
    only_words: bool,
    work: Workspace,
) -> int:
    """Apart from its kernel, so that `cut` counts no references: they slow short texts.

    With a dictionary, this also finds `work.path`.
    """
    only_words |= dictionary is not None
    if exact:
        count = _read_like_java(tables.symbols, points, work)
    else:
        count = _read_with_safeguards(tables.symbols, points, work)
    if not count:
        return 0
    scores, edges, label_of = work.scores[:count], work.edges[:count], tables.label_of
    _look_up(tables, count, work.ids)
    if not exact:
        settle_rules(work.ids[tables.pair_level, MAX_REACH:], tables.is_joined, work.rules[1:count])
    work.rules[0] = CUT
    rule_ids = work.ids[-1, MAX_REACH:]
    for t in range(count):
        rule = work.rules[t] * only_words
        rule_ids[t] = rule if dictionary is None else rule * (rule != BORDER)
    rule_ids[count - 1] += AT_END * only_words
    _add_weights(tables.states, work.ids, tables.weights, scores, 1, tables.width)
    transitions = tables.transitions[np.int64(only_words)]
    _add_weights(transitions, work.ids, tables.weights, edges, len(tables.width), tables.width)
    if dictionary is not None:
        lattice = work.rules, scores, edges, label_of, work.back, work.path, tables.width
        best_path_with_entries(dictionary, points, work.origins, *lattice)
    return count


@subroutine
def cut(
    tables: Tables,
    dictionary: Dictionary | None,
    points: Ids,
    exact: bool,
    work: Workspace,
    spans: Ids,
) -> int:
    """Write each word's start and stop in `spans`, which has a spare line, and count them."""
    count = _fill_lattice(tables, dictionary, points, exact, not exact, work)
    if not count:
        return 0
    scores = work.scores[:count]
    if dictionary is None:
        viterbi(scores, work.edges[:count], scores, work.back, work.path, tables.width)
    return spans_of(work.path[:count], tables.label_of, work, spans)


@subroutine
def spans_of(path: Bytes, label_of: Bytes, work: Workspace, spans: Ids) -> int:
    """Like `cut`, for any path through the lattice in `work`."""
    origins, count = work.origins, len(path)
    beginners = 1 << label_of[B] | 1 << label_of[S]
    # No branch on the label, which cannot be predicted: a slot is rewritten until its word ends.
    word = np.uint64(0)
    spans[0, 0] = origins[0]
    for t in range(1, count):
        spans[word, 1], spans[word + np.uint64(1), 0] = origins[t - 1] + 1, origins[t]
        begins = beginners >> path[t] & (work.rules[t] != JOIN)
        if work.kinds[t - 1] == SPACE and begins:  # a space gives its slot to the next word
            spans[word, 0] = origins[t]
        else:
            word += np.uint64(begins)
    spans[word, 1] = origins[count - 1] + 1
    return np.int64(word) + (work.kinds[count - 1] != SPACE)  # type: ignore[no-any-return]


@kernel
def cut_each(
    tables: Tables,
    dictionary: Dictionary | None,
    points: Ids,
    starts: Offsets,
    stops: Offsets,
    exact: bool,
    work: Workspace,
    spans: Ids,
    first_words: Offsets,
) -> None:
    """Cut several ranges of `points`. Spans count from the start of `points`."""
    for text in range(len(starts)):
        own = spans[first_words[text] :]
        count = cut(tables, dictionary, points[starts[text] : stops[text]], exact, work, own)
        for word in range(count):
            own[word, 0] += starts[text]
            own[word, 1] += starts[text]
        first_words[text + 1] = first_words[text] + count
