"""Changes to a model's templates and keys that leave every path's score as it was."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from hancrf.crf.arrays import Weights
from hancrf.crf.model import Model
from hancrf.crf.strings import StringIndex, Strings
from hancrf.crf.template import Template, columns_used

Cells = tuple[tuple[int, int], ...]

HANLP_TEMPLATES = tuple(
    map(
        Template.parse,
        (
            "U0:%x[-1,0]",
            "U1:%x[0,0]",
            "U2:%x[1,0]",
            "U3:%x[-2,0]%x[-1,0]",
            "U4:%x[-1,0]%x[0,0]",
            "U5:%x[0,0]%x[1,0]",
            "U6:%x[1,0]%x[2,0]",
            "B",
        ),
    )
)

START_TEMPLATE = Template.parse("Ustart:%x[-1,0]")


def is_segmenter(model: Model) -> bool:
    return set(model.labels) <= set("BEMS") and columns_used(model.templates) <= 1


def template_of(literals: Sequence[str], cells: Cells) -> Template:
    macros = (f"%x[{row},{column}]" for row, column in cells)
    text = "".join(map("".join, zip(literals, (*macros, ""), strict=True)))
    return Template(text, tuple(literals), cells)


def numbered_template(index: int, cells: Cells, after: Sequence[str] | None = None) -> Template:
    """A `U` template whose leading text clashes with no other number's."""
    return template_of((f"U{index:02}:", *(after or [""] * len(cells))), cells)


def leading_texts_clash(templates: Sequence[Template]) -> bool:
    """Whether a key's start leaves it unclear which template made it."""
    leading = sorted(template.literals[0] for template in templates)
    return any(longer.startswith(shorter) for shorter, longer in pairwise(leading))


def with_start_weights(model: Model, weights: Weights) -> Model:
    """Add weights to the first token's labels, through the key that says nothing precedes it.

    No leading texts may clash, or another template could share that key.
    """
    if not weights.any():
        return model
    states = list(model.state_templates)
    if all(template.cells != START_TEMPLATE.cells for template in states):
        states.append(START_TEMPLATE)
    template = next(template for template in states if template.cells == START_TEMPLATE.cells)
    key = Strings.of(["_B-1".join(template.literals)])
    keys, rows = model.state_keys, model.state_weights.copy()
    (row,) = StringIndex(keys).find(key)
    if row < 0:
        keys, rows = Strings.concatenate([keys, key]), np.vstack([rows, weights])
    else:
        rows[row] += weights
    templates = (*states, *model.transition_templates)
    return replace(model, templates=templates, state_keys=keys, state_weights=rows)
