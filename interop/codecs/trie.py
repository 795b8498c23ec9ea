"""Double-array tries, which CRF++ and HanLP lay out almost alike.

A node's child for a byte is the cell base[node] + byte + shift, and a key ends in the cell
base[node], its leaf. The formats differ in the shift, the root, and how a cell names its parent.
"""

from dataclasses import dataclass

import numpy as np

from hancrf.crf.support.arrays import Bytes, Flags, Ids, Offsets
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.strings import Strings
from hancrf.interop.codecs.cursor import damaged
from hancrf.interop.codecs.key_text import sort_order

NO_PARENT = -1

_FAN = 257  # the most cells that a node's children span
_FIRST_CELL = _FAN + 2  # from here on, any child's base lies past both formats' roots
_SEARCH_WINDOW = 2 * _FAN
# Keys that share long prefixes spell more bytes than the trie has cells, but never this many.
_MAX_BYTES_PER_CELL = 64


@dataclass(frozen=True)
class Layout:
    root: int
    shift: int
    distinct_bases: bool


@dataclass(frozen=True, eq=False)
class Trie:
    base: Ids
    parents: Ids  # NO_PARENT in the root and in free cells
    leaves: Ids  # one cell for each key


def build_trie(keys: Strings, layout: Layout) -> Trie:
    """Pack distinct keys, which hold no NUL, with hardly a free cell between them."""
    order = sort_order(keys)
    keys = keys.take(order)
    stack = np.empty(
        (min(len(keys), _FAN * int(np.diff(keys.offsets).max(initial=0))) + 1, 4), np.int64
    )
    leaves = np.empty(len(keys), np.int32)
    capacity, size = len(keys.data) // 2 + 4 * _FIRST_CELL, 0
    while not size:
        base, parents = np.zeros(capacity, np.int32), np.full(capacity, NO_PARENT, np.int32)
        size = _pack(
            keys.data, keys.offsets, layout.root, layout.shift, layout.distinct_bases,
            stack, np.empty((2, _FAN + 1), np.int64), np.zeros(capacity, np.bool_),
            base, parents, leaves,
        )  # fmt: skip
        capacity *= 2
    leaves[order] = leaves.copy()
    return Trie(base[:size], parents[:size], leaves)


def read_keys(trie: Trie, layout: Layout) -> Strings:
    """The key of each leaf, from a trie that may be damaged."""
    offsets = np.zeros(len(trie.leaves) + 1, np.int64)

    def climb(text: Bytes) -> None:
        limit = _MAX_BYTES_PER_CELL * len(trie.base)
        if not _climb(
            trie.base, trie.parents, trie.leaves, layout.root, layout.shift, limit, offsets, text
        ):
            raise damaged("a key in its trie does not lead back to the root")

    climb(np.empty(0, np.uint8))
    text = np.empty(offsets[-1], np.uint8)
    climb(text)
    return Strings(text, offsets)


@kernel
def _pack(
    data: Bytes,
    offsets: Offsets,
    root: int,
    shift: int,
    distinct_bases: bool,
    stack: Offsets,
    children: Offsets,
    base_taken: Flags,
    base: Ids,
    parents: Ids,
    leaves: Ids,
) -> int:
    """Place sorted keys depth first. Returns the size with padding, or 0 for want of room."""
    codes, firsts = children[0], children[1]
    first_free = top = _FIRST_CELL
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = root, 0, len(leaves), 0
    height = min(len(leaves), 1)
    while height:
        height -= 1
        node, low, high, depth = (
            stack[height, 0],
            stack[height, 1],
            stack[height, 2],
            stack[height, 3],
        )
        if top + 3 * _FAN > len(base):
            return 0
        count = 0
        for key in range(low, high):
            at = offsets[key] + depth
            code = data[at] + shift if at < offsets[key + 1] else 0
            if count == 0 or code != codes[count - 1]:
                codes[count], firsts[count] = code, key
                count += 1
        firsts[count] = high
        while parents[first_free] != NO_PARENT:
            first_free += 1
        # An only child fits almost any hole, so old holes are left to those.
        start = (first_free if count == 1 else max(first_free, top - _SEARCH_WINDOW)) - codes[0]
        fitted = 0
        while fitted < count:
            if parents[start + codes[fitted]] == NO_PARENT and not base_taken[start]:
                fitted += 1
            else:
                start, fitted = start + 1, 0
        base[node], base_taken[start] = start, distinct_bases
        if count == 1:
            first_free = start + codes[0]
        top = max(top, start + codes[count - 1] + 1)
        for child in range(count - 1, -1, -1):
            cell = start + codes[child]
            parents[cell] = node
            if codes[child] == 0:
                leaves[firsts[child]] = cell
            else:
                stack[height, 0], stack[height, 1] = cell, firsts[child]
                stack[height, 2], stack[height, 3] = firsts[child + 1], depth + 1
                height += 1
    return top + _FAN


@kernel
def _climb(
    base: Ids,
    parents: Ids,
    leaves: Ids,
    root: int,
    shift: int,
    limit: int,
    offsets: Offsets,
    text: Bytes,
) -> bool:
    """Walk from each leaf to the root: to measure the keys if `text` is empty, else to spell."""
    for key in range(len(leaves)):
        cell = np.int64(leaves[key])
        length = -1
        while cell != root:
            parent = parents[cell]
            if not 0 <= parent < len(base) or offsets[key] + length > limit:
                return False
            code = cell - base[parent]
            if not (code == 0 if length < 0 else 1 <= code - shift <= 255):
                return False
            length += 1
            if length and len(text):
                text[offsets[key + 1] - length] = code - shift
            cell = np.int64(parent)
        if length < 1:
            return False
        offsets[key + 1] = offsets[key] + length
    return True
