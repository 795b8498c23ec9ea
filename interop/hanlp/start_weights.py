"""HanLP's files have weights for a sentence's first label. A Model keeps them in a key."""

from dataclasses import replace

import numpy as np

from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Weights
from hancrf.crf.support.strings import StringIndex, Strings
from hancrf.crf.template import Template

START_TEMPLATE = Template.parse("Ustart:%x[-1,0]")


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
