"""The binary model that CRF++'s crf_learn writes and crf_test reads."""

import struct
from collections.abc import Iterator

import numpy as np

from hancrf.crf.model import Model
from hancrf.interop.codecs.cursor import Cursor, damaged
from hancrf.interop.codecs.trie import NO_PARENT, Layout, Trie, build_trie, read_keys
from hancrf.interop.crfpp.flat_model import VERSION, FlatModel, flatten, unflatten

# A cell names its parent by the parent's base, so no two nodes may share one.
_LAYOUT = Layout(root=0, shift=1, distinct_bases=True)
_HEADER = "IidIII"  # version, type, cost factor, weights, columns, bytes of trie
_CELL_SIZE = 8


def recognises(head: bytes) -> bool:
    return head.startswith(struct.pack("<Ii", VERSION, 0))


def encode(model: Model) -> Iterator[bytes | memoryview]:
    flat = flatten(model)
    trie = build_trie(flat.keys, _LAYOUT)
    cells = np.empty((len(trie.base), 2), "<i4")
    trie.base[_LAYOUT.root] = max(trie.base[_LAYOUT.root], 1)  # with no keys, nothing may match
    cells[:, 0] = trie.base
    cells[:, 1] = trie.base[trie.parents]  # NO_PARENT finds the last cell, which is free
    cells[trie.leaves, 0] = -flat.ids - 1
    labels, templates = (
        b"".join(name + b"\0" for name in names) for names in (flat.labels, flat.templates)
    )
    templates += b"\0" * (-len(labels + templates) % 4)
    yield struct.pack("<" + _HEADER, VERSION, 0, 1.0, len(flat.weights), flat.columns, cells.nbytes)
    for block in (labels, templates):
        yield struct.pack("<I", len(block)) + block
    yield cells.ravel().data
    yield flat.weights.astype("<f4", copy=False).data


def decode(data: bytes, encoding: str) -> Model:
    cursor = Cursor(data, "<")
    *_, weight_count, columns, trie_size = cursor.numbers(_HEADER)
    labels, templates = (
        list(filter(None, bytes(cursor.take(cursor.count())).split(b"\0"))) for _ in range(2)
    )
    cursor.expect_remaining(trie_size + 4 * weight_count)
    if trie_size % _CELL_SIZE or not trie_size:
        raise damaged(f"its trie of {trie_size:,} bytes is not a number of whole cells")
    base, check = cursor.array("i4", trie_size // 4).reshape(-1, 2).T.astype(np.int32, order="C")
    is_node = (base > 0) & (base < len(base))
    node_with_base = np.full(len(base) + 1, NO_PARENT, np.int32)
    node_with_base[base[is_node]] = np.flatnonzero(is_node)
    leaves = np.flatnonzero(base < 0).astype(np.int32)
    keys = read_keys(Trie(base, node_with_base.take(check, mode="clip"), leaves), _LAYOUT)
    ids = -base[leaves].astype(np.int64) - 1
    weights = cursor.array("f4", weight_count).astype(np.float32)
    return unflatten(FlatModel(labels, templates, columns, keys, ids, weights), encoding)
