"""What continuing from a tagger needs beside adaptation.py: new labels, and sums of word keys."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hancrf.crf.keys import between
from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Weights
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import Cells, Template, numbered_template
from hancrf.interop.codecs.key_text import join_rows
from hancrf.interop.hanlp.export import fit_for_hanlp


def with_labels(model: Model, labels: Sequence[str]) -> Model:
    """These labels include the model's own. The others get weights of zero."""
    new = [label for label in labels if label not in model.labels]
    same, more = (0, 0), (0, len(new))
    return replace(
        model,
        labels=(*model.labels, *new),
        state_weights=np.pad(model.state_weights, (same, more)),
        transition_weights=np.pad(model.transition_weights, (same, more, more)),
    ).in_label_order(labels)


def sum_of_taggers(*taggers: Model) -> Model:
    """They have the same labels. Templates that spell the same cells alike become one."""
    models = list(map(fit_for_hanlp, taggers))  # plain templates, and one transition matrix
    groups: dict[tuple[Cells, tuple[str, ...]], list[tuple[Strings, Weights]]] = {}
    for model in models:
        for template in model.state_templates:
            owned, bodies = between(model.state_keys, template.literals[0])
            if len(owned):
                group = groups.setdefault((template.cells, template.literals[1:]), [])
                group.append((bodies, model.state_weights[owned]))
    templates, keys, rows = [], [], [models[0].state_weights[:0]]
    for index, form in enumerate(sorted(groups, key=lambda form: len(form[0]))):
        ids, bodies = Strings.concatenate(bodies for bodies, _ in groups[form]).numbered()
        summed = np.zeros((len(bodies), len(models[0].labels)), np.float32)
        np.add.at(summed, ids, np.concatenate([weights for _, weights in groups[form]]))
        templates.append(numbered_template(index, *form))
        keys.append(join_rows(templates[-1].literals[0], bodies))
        rows.append(summed)
    return replace(
        models[0],
        templates=(*templates, Template.parse("B")),
        state_keys=Strings.concatenate(keys),
        state_weights=np.concatenate(rows),
        transition_weights=np.sum([model.transition_weights for model in models], axis=0),
    )
