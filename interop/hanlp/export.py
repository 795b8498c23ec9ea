"""Rewrites a segmenter into one that HanLP scores the same, or says why none exists."""

import numpy as np

from hancrf.crf.model import CharTable, Model
from hancrf.crf.ngrams import Ngrams, bare_transitions, model_of_ngrams, ngrams_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.template import Template, leading_texts_clash, numbered_template
from hancrf.interop.hanlp.char_table import TABLE_SIZE, hanlp_table, joint_table, portable_table
from hancrf.interop.hanlp.respelling import UNWRITABLE, respell
from hancrf.interop.hanlp.start_weights import START_TEMPLATE, with_start_weights

_MAX_STRING = 0xFFFF  # Java's writeUTF


def fit_for_hanlp(model: Model, table: CharTable | None = None) -> Model:
    """The model as HanLP must be given it. `table` is that of a release other than 1.8.6."""
    tables = served_tables(model, table)
    _refuse_other_tasks(model)
    # A .bin is cut before labels 0 and 3, whatever their names.
    labels = model.labels if model.labels == tuple("BMES") else tuple("BEMS")
    model = model.in_label_order(labels)
    matrix, bias, parts = np.zeros((4, 4)), np.zeros(4), []
    for template in model.templates:
        part = ngrams_of(model, template)
        if template.is_transition and template.cells and part.weights.any():
            raise HancrfError(
                f"HanLP has one transition matrix, and template {template.text} makes it depend "
                "on the text; train with a bare B"
            )
        if template.is_transition:
            matrix += part.weights.sum(axis=0)
        elif template.cells:
            parts.append(part)
        else:
            bias += part.weights.sum(axis=0)
    parts = list(map(_reachable, respell(parts, model.char_table, tables)))
    needs_start = (bias.any() or not parts) and all(part.template.rows != (-1,) for part in parts)
    if needs_start:
        parts.append(
            Ngrams(START_TEMPLATE, np.empty((0, 1), np.int32), np.empty((0, 4), np.float32))
        )
    if not _runs_as_written([part.template for part in parts]):
        parts = _renumbered(parts)
    if len(parts) > 10 and any(ord("B") in each for each in tables):
        raise HancrfError(
            "with over 10 templates and a table that keeps capital B, HanLP could mistake text "
            "for a sentence's edge; use HanLP's own character table"
        )
    # A weight that every token has is one that every transition and the start have.
    fitted = model_of_ngrams(labels, [*parts, bare_transitions((matrix + bias).astype(np.float32))])
    return with_start_weights(fitted, bias.astype(np.float32))


def served_tables(model: Model, table: CharTable | None = None) -> list[CharTable]:
    """The tables that an export is made for: `table`, or else those of HanLP 1.8.6's builds."""
    if table is not None:
        return [table]
    if model.char_table is not None:
        if np.array_equal(model.char_table, joint_table()):
            return [hanlp_table(), portable_table()]
        if np.array_equal(model.char_table, portable_table()):
            return [portable_table()]
    return [hanlp_table()]


def _refuse_other_tasks(model: Model) -> None:
    if sorted(model.labels) != list("BEMS"):
        shown = " ".join(model.labels[:20]) + " …" * (len(model.labels) > 20)
        raise HancrfError(
            f"HanLP's segmenter needs the labels B E M S, and this model has {shown}; "
            "use --to crfpp or crfpp-text"
        )
    for template in model.templates:
        if any(column for _, column in template.cells):
            raise HancrfError(
                f"HanLP reads only the characters, and template {template.text} reads another "
                "column; train with column 0 alone"
            )


def _reachable(part: Ngrams) -> Ngrams:
    """Without keys that Java, which reads UTF-16 units, never looks up."""
    usable = ((part.grams < TABLE_SIZE) & ~np.isin(part.grams, UNWRITABLE)).all(axis=1)
    return part if usable.all() else Ngrams(part.template, part.grams[usable], part.weights[usable])


def _runs_as_written(templates: list[Template]) -> bool:
    """Whether HanLP understands these templates as CRF++ does."""
    return (
        not leading_texts_clash(templates)
        and not _keys_can_collide(templates)
        and all(
            template.text.isascii()
            and template.text.isprintable()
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
    return any(
        lengths[int(str(index)[cut:])] == length
        for index, length in enumerate(lengths)
        for cut in range(1, len(str(index)))
    )


def _renumbered(parts: list[Ngrams]) -> list[Ngrams]:
    """Shortest first and with no separators: then a longer index always has the longer keys."""
    return [
        Ngrams(numbered_template(index, part.template.cells), part.grams, part.weights)
        for index, part in enumerate(sorted(parts, key=lambda part: len(part.template.cells)))
    ]
