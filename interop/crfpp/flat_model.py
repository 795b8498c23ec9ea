"""What CRF++'s text and binary models share: each key names an offset into one run of weights."""

from dataclasses import dataclass

import numpy as np

from hancrf.crf.model import Model, check_label_count
from hancrf.crf.support.arrays import Offsets, Weights, offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import MAX_TEMPLATES, Template
from hancrf.interop.codecs.cursor import damaged
from hancrf.interop.codecs.key_text import has_repeats, join_rows, split_after

VERSION = 100


@dataclass(frozen=True, eq=False)
class FlatModel:
    """The text is in whatever encoding the training file had."""

    labels: list[bytes]
    templates: list[bytes]
    columns: int
    keys: Strings
    ids: Offsets
    weights: Weights


def flatten(model: Model) -> FlatModel:
    count = len(model.labels)
    widths = np.repeat([count * count, count], [len(model.transition_keys), len(model.state_keys)])
    return FlatModel(
        labels=[label.encode() for label in model.labels],
        templates=[
            each.text.encode() for each in (*model.state_templates, *model.transition_templates)
        ],
        columns=max(model.columns, 1),
        keys=Strings.concatenate([model.transition_keys, model.state_keys]),
        ids=offsets_of(widths)[:-1],
        weights=np.concatenate([model.transition_weights.ravel(), model.state_weights.ravel()]),
    )


def unflatten(flat: FlatModel, encoding: str) -> Model:
    """`encoding` is that of a model whose text is not UTF-8."""
    count = len(flat.labels)
    check_label_count(count)
    if len(flat.templates) > MAX_TEMPLATES:
        raise HancrfError(f"the model has more than the limit of {MAX_TEMPLATES} templates")
    kinds = flat.keys.data[flat.keys.offsets[:-1]]
    is_state = kinds == ord("U")
    if not (is_state | (kinds == ord("B"))).all():
        raise damaged("a key starts with neither U nor B")
    by_id = np.argsort(flat.ids)
    bounds = offsets_of(np.where(is_state[by_id], count, count * count))
    if bounds[-1] != len(flat.weights):
        raise damaged(f"its keys own {bounds[-1]:,} weights but it has {len(flat.weights):,}")
    if (bounds[:-1] != flat.ids[by_id]).any():
        raise damaged("two keys claim the same weights")
    labels, templates, keys = _decode(flat, encoding)
    if has_repeats(keys):
        raise damaged("it lists a key twice")
    states, transitions = by_id[is_state[by_id]], by_id[~is_state[by_id]]
    rows = flat.weights.reshape(-1, count)
    transition_rows = flat.ids[transitions, np.newaxis] // count + np.arange(count)
    return Model(
        labels=tuple(labels),
        templates=tuple(map(Template.parse, templates)),
        state_keys=keys.take(states),
        state_weights=rows.take(flat.ids[states] // count, axis=0),
        transition_keys=keys.take(transitions),
        transition_weights=rows.take(transition_rows, axis=0),
        columns=flat.columns,
    )


def _decode(flat: FlatModel, encoding: str) -> tuple[list[str], list[str], Strings]:
    if not flat.keys.data.all():
        raise damaged("a key holds a NUL")
    keys, names = flat.keys, [*flat.labels, *flat.templates]
    try:
        str(keys.data.data, "utf-8")
        decoded = [name.decode() for name in names]
    except UnicodeError:
        try:
            text = str(join_rows(keys, "\0").data.data, encoding)
            decoded = [name.decode(encoding) for name in names]
            keys = split_after(np.frombuffer(text.encode(), np.uint8), "\0")
        except (LookupError, UnicodeError):
            keys = Strings.of([])
        if len(keys) != len(flat.keys) or not len(keys):
            raise HancrfError(
                f"the model's keys are not {encoding} text; name the encoding of the corpus "
                "that it was trained on with --encoding, such as gb18030 or big5"
            ) from None
    return decoded[: len(flat.labels)], decoded[len(flat.labels) :], keys
