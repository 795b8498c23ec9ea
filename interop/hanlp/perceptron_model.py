"""HanLP's perceptron segmenter, read as the n-gram model that it is."""

import numpy as np

from hancrf.crf.keys import parse_character_keys
from hancrf.crf.model import CharTable, Model
from hancrf.crf.ngrams import Ngrams, bare_transitions, model_of_ngrams
from hancrf.crf.support.arrays import Ids
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.template import MAX_REACH, template_of
from hancrf.interop.codecs.cursor import Cursor, damaged
from hancrf.interop.hanlp import binary_model as hanlp_binary
from hancrf.interop.hanlp.start_weights import with_start_weights
from hancrf.interop.tasks import SEGMENTATION

_BEFORE, _AFTER = 1, 2  # the characters that stand beyond a sentence's ends


def decode(data: bytes) -> Model:
    cursor = Cursor(data, ">")
    linear = hanlp_binary.read_linear_model(cursor, is_perceptron=True)
    cursor.expect_remaining(0)
    if linear.task != SEGMENTATION.hanlp_id:
        raise HancrfError(
            f"this is HanLP's {hanlp_binary.task_name(linear.task)} perceptron; "
            "of its perceptrons only the segmenter, cws.bin, can be read"
        )
    numbers = linear.keys.data[linear.keys.offsets[1:] - 1]
    if linear.labels != tuple("BMES") or not np.isin(numbers, list(b"1234567")).all():
        raise damaged(f"expected more than its {len(data):,} bytes: a CRF ends with its templates")
    parts = []
    for number, template in enumerate(SEGMENTATION.templates[:-1], 1):
        literals = ("", *"/" * (len(template.cells) - 1), str(number))
        found, grams = parse_character_keys(template_of(literals, template.cells), linear.keys)
        is_text = (grams >= 0).all(axis=1)
        parts.append(Ngrams(template, _with_edges(grams[is_text]), linear.weights[found[is_text]]))
    model = model_of_ngrams(linear.labels, [*parts, bare_transitions(linear.transitions)])
    return with_start_weights(model, linear.start_weights)


def input_table(table: CharTable) -> CharTable:
    """The perceptron also reads every character up to the space as `&`."""
    table = table.copy()
    table[: ord(" ") + 1] = ord("&")
    return table


def _with_edges(grams: Ids) -> Ids:
    """Number the characters beyond a sentence's ends by their distance from it."""
    before, after = grams == _BEFORE, grams == _AFTER
    grams[before] = -np.cumsum(before[:, ::-1], axis=1)[:, ::-1][before]
    grams[after] = -MAX_REACH - np.cumsum(after, axis=1)[after]
    return grams
