"""HanLP's `.bin`: a trie of keys and their weights, which a CRF follows with its templates."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.keys import between, parse_character_keys
from hancrf.crf.model import Model, check_label_count
from hancrf.crf.support.arrays import Offsets, Weights
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import (
    MAX_TEMPLATES,
    Template,
    columns_used,
    leading_texts_clash,
    numbered_template,
    template_of,
)
from hancrf.interop.bmes import LABELS
from hancrf.interop.codecs.cursor import Cursor, damaged
from hancrf.interop.codecs.key_text import join_rows
from hancrf.interop.codecs.trie import NO_PARENT, Layout, Trie, build_trie, read_keys
from hancrf.interop.hanlp.start_weights import with_start_weights
from hancrf.interop.tasks import (
    PARTS_OF_SPEECH,
    SEGMENTATION,
    SEPARATOR,
    TASKS,
    Task,
    separator_count,
    task_of,
)

_TASKS = ("segmentation", "part-of-speech", "named-entity", "classification")
_LAYOUT = Layout(root=1, shift=0, distinct_bases=False)
_LEAF_BIT = 1 << 30
_ARRAY_TRAILER = struct.pack(">i?d", 10240, False, 1.5)  # how Java would grow the array


@dataclass(frozen=True, eq=False)
class LinearModel:
    """The part of the file that a CRF and a perceptron share."""

    task: int
    labels: tuple[str, ...]
    keys: Strings
    weights: Weights
    transitions: Weights
    start_weights: Weights


class _Blocks(NamedTuple):
    """The same part as it is stored: views of the file."""

    task: int
    labels: tuple[str, ...]
    base: NDArray[Any]
    check: NDArray[Any]
    weights: NDArray[Any]


def recognises(head: bytes) -> bool:
    return len(head) >= 8 and head[:3] == b"\0\0\0" and head[3] < len(_TASKS) and any(head[4:8])


def is_perceptron(data: bytes) -> bool:
    """A CRF's weights are followed by its templates, and a perceptron's by spare rows at most."""
    cursor = Cursor(data, ">")
    labels = _read_blocks(cursor).labels
    rest = cursor.rest()
    # As a weight, such a count would be far smaller than any that training gives.
    counts_templates = 0 < int.from_bytes(rest[:4].tobytes(), "big") <= MAX_TEMPLATES
    return not counts_templates and len(rest) % (4 * len(labels)) == 0


def stored_weights(data: bytes) -> tuple[NDArray[Any], NDArray[Any]]:
    """The keys' rows and the transition matrix, without the work of spelling the keys."""
    blocks = _read_blocks(Cursor(data, ">"))
    return blocks.weights[len(blocks.labels) + 1 :], blocks.weights[: len(blocks.labels)]


def task_name(task: int) -> str:
    return _TASKS[task]


def encode(model: Model) -> Iterator[bytes | memoryview]:
    """Write a model that `fit_for_hanlp` made."""
    templates, count = model.state_templates, len(model.labels)
    parts = [Strings.of(f"BL={label}" for label in (*model.labels, "_BL_"))]
    rows = [model.transition_weights[0], np.zeros((1, count), np.float32)]
    for index, template in enumerate(templates):
        owned, bodies = between(model.state_keys, start=template.literals[0])
        parts.append(join_rows(bodies, str(index)))
        rows.append(model.state_weights[owned])
    keys = Strings.concatenate(parts)
    trie = build_trie(keys, _LAYOUT)
    base, check = trie.base, np.maximum(trie.parents, 0)
    base[trie.leaves] = np.arange(len(keys)) | _LEAF_BIT
    ring = np.flatnonzero(trie.parents == NO_PARENT)
    ring = ring[ring != _LAYOUT.root]
    base[ring], check[ring] = -np.roll(ring, 1), -np.roll(ring, -1)

    yield (
        _ints(task_of(model).hanlp_id, count)
        + b"".join(map(_string, model.labels))
        + _ints(len(keys))
    )
    for array in (base, check):
        yield from (_ints(len(array)), array.astype(">i4").data, _ARRAY_TRAILER)
    yield np.concatenate(rows).astype(">f4").tobytes()
    yield _ints(len(templates))
    for template in templates:
        arity = _ints(len(template.cells))
        yield _string(template.text) + arity + b"".join(_ints(*cell) for cell in template.cells)
        yield arity + b"".join(map(_string, template.literals[:-1]))


def read_linear_model(cursor: Cursor, is_perceptron: bool = False) -> LinearModel:
    """Java stores half a surrogate pair as `?`, so a perceptron's keys can collide in its trie.

    Then several keys may have one row, and rows follow beyond the number of keys.
    """
    task, labels, base, check, weights = _read_blocks(cursor)
    base, check = base.astype(np.int32), check.astype(np.int32)
    leaves = np.flatnonzero((check > 0) & (base >= _LEAF_BIT)).astype(np.int32)
    ids, reserved = base[leaves] - _LEAF_BIT, len(labels) + 1
    if len(ids) != len(weights) or np.count_nonzero(ids < reserved) != reserved:
        raise damaged(f"its trie does not hold the {len(weights):,} keys that it has weights for")
    by_id = np.sort(ids.astype(np.int64) << 32 | leaves)[reserved:]  # far faster than argsort
    ids, leaves = by_id >> 32, by_id.astype(np.int32)
    keys = read_keys(Trie(base, check, leaves), _LAYOUT)
    if is_perceptron and ord("?") in keys.data:
        spare = cursor.array("f4", len(cursor.rest()) // 4).reshape(-1, len(labels))
        # A compressed model's last key can point just past the rows, where Java would throw.
        weights = np.concatenate([weights, spare, np.zeros_like(weights[:1])])
    elif (np.diff(ids) == 0).any():
        raise damaged("two keys claim the same weights")
    if ids.max(initial=0) >= len(weights):
        raise damaged(f"a key claims weights beyond its {len(weights):,} rows")
    try:
        str(join_rows(keys, "\n").data.data, "utf-8")
    except UnicodeError:
        raise damaged("a key is not UTF-8") from None
    if not np.isfinite(weights).all():
        raise damaged("a weight is not a finite number")
    rows = weights.astype(np.float32)
    return LinearModel(
        task, labels, keys, rows.take(ids, axis=0), rows[: len(labels)], rows[len(labels)]
    )


def decode(data: bytes) -> Model:
    """Read a CRF. A segmenter is read as HanLP runs it, whatever its trainer meant."""
    cursor = Cursor(data, ">")
    linear = read_linear_model(cursor)
    task = next(task for task in TASKS if task.hanlp_id == linear.task)
    is_segmenter = task is SEGMENTATION
    templates = read_templates(cursor)
    cursor.expect_remaining(0)
    if not templates:
        raise damaged("it has no templates")
    for template in templates:
        if not template.cells:
            raise damaged(f"HanLP could not run its template {template.text!r}")
    templates = [_as_hanlp_runs(template, task) for template in templates]
    if leading_texts_clash(templates):
        templates = [
            numbered_template(index, template.cells, template.literals[1:])
            for index, template in enumerate(templates)
        ]
    keys, rows = [], []
    for index, template in enumerate(templates):
        owned, bodies = between(linear.keys, end=str(index))
        spelled = join_rows(template.literals[0], bodies)
        if len(templates) > 10:  # a key that ends in 11 ends in 1 too
            reachable = (
                parse_character_keys(template, spelled)[0]
                if is_segmenter
                else np.flatnonzero(_separators_in(bodies) == separator_count(template))
            )
            owned, spelled = owned[reachable], spelled.take(reachable)
        keys.append(spelled)
        rows.append(linear.weights[owned])
    model = Model(
        labels=_labels_by_position(linear.labels) if is_segmenter else linear.labels,
        templates=(*templates, Template.parse("B")),
        state_keys=Strings.concatenate(keys),
        state_weights=np.concatenate(rows),
        transition_keys=Strings.of(["B"]),
        transition_weights=linear.transitions[np.newaxis],
        columns=task.columns,
    )
    return with_start_weights(model, linear.start_weights)


def _as_hanlp_runs(template: Template, task: Task) -> Template:
    """It ignores text after the last macro, and takes a column that it lacks for its last."""
    if task is PARTS_OF_SPEECH and columns_used([template]) > task.columns:
        raise damaged(f"HanLP could not run its template {template.text!r}")
    cells = tuple((row, min(column, task.columns - 1)) for row, column in template.cells)
    return template_of((*template.literals[:-1], ""), cells)


def _separators_in(keys: Strings) -> Offsets:
    return np.diff(np.searchsorted(np.flatnonzero(keys.data == ord(SEPARATOR)), keys.offsets))


def read_templates(cursor: Cursor) -> list[Template]:
    count = cursor.count()
    if count > MAX_TEMPLATES:
        raise damaged(f"it claims {count:,} templates, and the limit is {MAX_TEMPLATES}")
    return [_read_template(cursor) for _ in range(count)]


def _read_blocks(cursor: Cursor) -> _Blocks:
    task, count = cursor.count(), cursor.count()
    if _TASKS[task] == "classification":
        raise HancrfError("this is a HanLP classifier, not a sequence model; name a cws model")
    cursor.expect_at_least(2 * count)
    check_label_count(count)
    labels = tuple(read_string(cursor) for _ in range(count))
    key_count = cursor.count()
    arrays = []
    for _ in range(2):
        arrays.append(cursor.array("i4", cursor.count()))
        cursor.take(len(_ARRAY_TRAILER))
    base, check = arrays
    if len(base) != len(check):
        raise damaged(f"its trie has {len(base):,} bases but {len(check):,} checks")
    weights = cursor.array("f4", key_count * count).reshape(-1, count)
    return _Blocks(task, labels, base, check, weights)


def _read_template(cursor: Cursor) -> Template:
    stated = Template.parse(read_string(cursor))
    cells = cursor.array("i4", 2 * cursor.count()).reshape(-1, 2)
    arity = cursor.count()
    cursor.expect_at_least(2 * arity)
    agrees = (
        arity == len(cells) == len(stated.cells)
        and tuple(map(tuple, cells.tolist())) == stated.cells
        and tuple(read_string(cursor) for _ in range(arity)) == stated.literals[:-1]
    )
    if not agrees or stated.is_transition:
        raise damaged(f"HanLP could not run its template {stated.text!r}")
    return stated


def _labels_by_position(labels: tuple[str, ...]) -> tuple[str, ...]:
    """HanLP cuts before labels 0 and 3, whatever their names."""
    if sorted(labels) != list(LABELS):
        raise damaged(f"a segmenter's labels are B, E, M and S, not {list(labels)}")
    return labels if labels == tuple("BMES") else LABELS


def _ints(*values: int) -> bytes:
    return struct.pack(f">{len(values)}i", *values)


def _string(text: str) -> bytes:
    units = np.frombuffer(text.encode("utf-16-le"), "<u2")
    data = "".join(map(chr, units)).encode("utf-8", "surrogatepass")
    return struct.pack(">H", len(data)) + data


def read_string(cursor: Cursor) -> str:
    """Java's writeUTF, which spells each half of a surrogate pair on its own."""
    try:
        units = str(cursor.take(cursor.numbers("H")[0]), "utf-8", "surrogatepass")
        return units.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise damaged("a label or template is not UTF-8") from None
