"""Rewrites a model into one that HanLP scores the same, or says why none exists.

HanLP runs every task's templates alike, so the work is done on the text of the keys. A model of
characters is first respelled for HanLP's character table.
"""

from typing import NamedTuple

import numpy as np

from hancrf.crf.keys import between
from hancrf.crf.model import CharTable, Model
from hancrf.crf.ngrams import Ngrams, ngrams_of
from hancrf.crf.support.arrays import Reals, Weights
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import StringIndex, Strings
from hancrf.crf.template import (
    Template,
    leading_texts_clash,
    numbered_template,
    template_of,
)
from hancrf.interop.codecs.key_text import join_rows
from hancrf.interop.hanlp.char_table import TABLE_SIZE, served_tables
from hancrf.interop.hanlp.respelling import UNWRITABLE, respell
from hancrf.interop.hanlp.start_weights import START_TEMPLATE, with_start_weights
from hancrf.interop.tasks import (
    SEGMENTATION,
    SEPARATOR,
    Task,
    as_bmes,
    check_segmenter,
    check_tagger,
    separator_count,
    task_of,
)

_MAX_STRING = 0xFFFF  # Java's writeUTF
_ONE_DIGIT_INDICES, _TWO_DIGIT_INDICES = 10, 90
_USE_CRFPP = "use --to native, crfpp or crfpp-text"


class _Features(NamedTuple):
    """What one `U` template can look up."""

    template: Template
    keys: Strings
    weights: Weights


def fit_for_hanlp(model: Model, table: CharTable | None = None) -> Model:
    """The model as HanLP must be given it. `table` is that of the HanLP that is to run it."""
    task = task_of(model)
    model = _with_hanlps_labels(model, task)
    matrix, bias = _transitions(model), _bias(model)
    templates = [template for template in model.state_templates if template.cells]
    has_start = any(template.cells == START_TEMPLATE.cells for template in templates)
    added = [START_TEMPLATE] if (bias.any() or not templates) and not has_start else []
    renames = not _runs_as_written([*templates, *added], task)

    if task.on_characters:
        tables = served_tables(model.char_table, table)
        _check_edges_stand_out(len(templates + added), tables)
        parts = _character_features(model, templates, tables, drop_separators=renames)
    else:
        parts = [_word_features(model, template) for template in templates]
    parts += [_Features(each, Strings.of([]), model.state_weights[:0]) for each in added]
    if renames:
        # The shortest come first, so that a longer index has the longer keys.
        parts.sort(key=lambda part: len(part.template.cells))
        parts = _renumbered(parts if task.on_characters else _kept_apart(parts))

    # A weight that every token has is one that every transition and the start have.
    fitted = Model(
        labels=model.labels,
        templates=(*(part.template for part in parts), Template.parse("B")),
        state_keys=Strings.concatenate(part.keys for part in parts),
        state_weights=np.concatenate([part.weights for part in parts]),
        transition_keys=Strings.of(["B"]),
        transition_weights=(matrix + bias).astype(np.float32)[np.newaxis],
        columns=task.columns,
    )
    return with_start_weights(fitted, bias.astype(np.float32))


def _with_hanlps_labels(model: Model, task: Task) -> Model:
    if task is SEGMENTATION:
        check_segmenter(model, _USE_CRFPP)
        model = as_bmes(model, _USE_CRFPP)
        # A .bin is cut before labels 0 and 3, whatever their names, so this order serves too.
        if model.labels == tuple("BMES"):
            return model
    else:
        check_tagger(model, task, _USE_CRFPP)
        if not all(label and label.isprintable() for label in model.labels):
            raise HancrfError("a label is empty or holds a control character; use --to native")
    return model.in_label_order(task.labels or model.labels)


def _transitions(model: Model) -> Reals:
    """The sum of the `B` templates, which must not depend on the text."""
    keys, weights = model.transition_keys, model.transition_weights
    for template in model.transition_templates:
        owned, _ = between(keys, template.literals[0], template.literals[-1])
        if template.cells and weights[owned].any():
            raise HancrfError(
                f"HanLP has one transition matrix, and template {template.text} makes it depend "
                "on the text; train with a bare B"
            )
    return _sum_of_constants(model.transition_templates, keys, weights)


def _bias(model: Model) -> Reals:
    return _sum_of_constants(model.state_templates, model.state_keys, model.state_weights)


def _sum_of_constants(templates: tuple[Template, ...], keys: Strings, weights: Weights) -> Reals:
    """A template with no macro is its own key, which every token has."""
    constants = Strings.of(template.text for template in templates if not template.cells)
    rows = StringIndex(keys).find(constants) if len(constants) else np.empty(0, np.int32)
    return weights[rows[rows >= 0]].sum(axis=0, dtype=np.float64)  # type: ignore[no-any-return]


def _character_features(
    model: Model, templates: list[Template], tables: list[CharTable], drop_separators: bool
) -> list[_Features]:
    """Characters need no separators, and without them a key's length shows its template's."""
    parts = []
    for part in respell([ngrams_of(model, each) for each in templates], model.char_table, tables):
        template, grams, weights = part.template, part.grams, part.weights
        if drop_separators:
            template = template_of(["U", *[""] * len(template.cells)], template.cells)
        # Java reads UTF-16 units, so it never looks up a character beyond the table.
        usable = ((grams < TABLE_SIZE) & ~np.isin(grams, UNWRITABLE)).all(axis=1)
        if not usable.all():
            grams, weights = grams[usable], weights[usable]
        parts.append(_Features(template, Ngrams(template, grams, weights).keys(), weights))
    return parts


def _word_features(model: Model, template: Template) -> _Features:
    owned, _ = between(model.state_keys, template.literals[0], template.literals[-1])
    keys = model.state_keys.take(owned)
    if np.isin(keys.data, UNWRITABLE).any():
        raise HancrfError("a key holds a NUL or a line end; use --to native")
    return _Features(template, keys, model.state_weights[owned])


def _check_edges_stand_out(template_count: int, tables: list[CharTable]) -> None:
    if template_count > _ONE_DIGIT_INDICES and any(ord("B") in each for each in tables):
        raise HancrfError(
            "with over 10 templates and a table that keeps capital B, HanLP could mistake text "
            "for a sentence's edge; use HanLP's own character table"
        )


def _runs_as_written(templates: list[Template], task: Task) -> bool:
    """Whether HanLP understands these templates as CRF++ does."""
    can_collide = _keys_can_collide if task.on_characters else _word_keys_can_collide
    return (
        not leading_texts_clash(templates)
        and not can_collide(templates)
        and all(
            template.text.isascii()
            and template.text.replace(SEPARATOR, "").isprintable()
            and len(template.text) <= _MAX_STRING
            and not template.literals[-1]
            and "B" not in "".join(template.literals[1:])
            for template in templates
        )
    )


def _keys_can_collide(templates: list[Template]) -> bool:
    """HanLP ends a key with its template's index, so 茶1 + 1 is 茶 + 11.

    That takes one index to end in the other, and keys of the same length.
    """
    lengths = [
        len(template.cells) + len("".join(template.literals[1:])) + len(str(index))
        for index, template in enumerate(templates)
    ]
    return _agree_where_indices_do(lengths)


def _word_keys_can_collide(templates: list[Template]) -> bool:
    """Words have any length, but no SEPARATOR: keys with different numbers of those differ."""
    return _agree_where_indices_do([separator_count(template) for template in templates])


def _agree_where_indices_do(marks: list[int]) -> bool:
    """Whether two templates, one's index ending in the other's, have the same mark."""
    return any(
        marks[int(str(index)[cut:])] == mark
        for index, mark in enumerate(marks)
        for cut in range(1, len(str(index)))
    )


def _kept_apart(parts: list[_Features]) -> list[_Features]:
    """If need be, ten templates that match nothing go first, so that all others have two digits."""
    parts = [
        part for part in parts if len(part.keys) or part.template.cells == START_TEMPLATE.cells
    ] or parts[:1]
    if not _word_keys_can_collide([part.template for part in parts]):
        return parts
    if len(parts) > _TWO_DIGIT_INDICES:
        raise HancrfError(
            f"with over {_TWO_DIGIT_INDICES} templates, HanLP could take the end of a word for "
            "part of a template's number; train with fewer"
        )
    unmatched = SEPARATOR * (1 + max(separator_count(part.template) for part in parts))
    template = template_of(["U", unmatched, ""], ((0, 0), (0, 0)))
    return [_Features(template, Strings.of([]), parts[0].weights[:0])] * _ONE_DIGIT_INDICES + parts


def _renumbered(parts: list[_Features]) -> list[_Features]:
    """Each with a name of its own, and no text after its last macro."""
    renumbered = []
    for index, part in enumerate(parts):
        name, *separators, trailing = part.template.literals
        if not "".join(separators).isascii() or set("\r\n\0") & set("".join(separators)):
            raise HancrfError(f"HanLP cannot read template {part.template.text!r}; {_USE_CRFPP}")
        template = numbered_template(index, part.template.cells, [*separators, ""])
        _, bodies = between(part.keys, name, trailing)
        renumbered.append(
            _Features(template, join_rows(template.literals[0], bodies), part.weights)
        )
    return renumbered
