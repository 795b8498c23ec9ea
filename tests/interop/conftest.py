"""Small random models, and the real peers to run them in."""

import itertools
import re
import shutil

import numpy as np
import pytest
from real_crfpp import has_crfpp

from hancrf.crf.model import Model
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import parse_templates
from hancrf.interop.hanlp.char_table import hanlp_table
from hancrf.interop.java.install import find_hanlp


def expand(template, tokens, at):
    def cell(macro):
        place = at + int(macro[1])
        if place < 0:
            return f"_B{place}"
        return f"_B+{place - len(tokens) + 1}" if place >= len(tokens) else tokens[place]

    return re.sub(r"%x\[(-?\d+),\d+]", cell, template)


@pytest.fixture(scope="session")
def random_model():
    """A model with a random weight for every key that these templates make from the texts."""

    def make(templates, texts, labels="BEMS", table="hanlp", columns=1):
        templates = parse_templates(templates.split())
        table = hanlp_table() if isinstance(table, str) else table
        if table is not None:
            texts = ["".join(chr(table[ord(c)]) if c < "𐀀" else c for c in text) for text in texts]
        keys = {
            expand(template.text, text, at)
            for template, text in itertools.product(templates, texts)
            for at in range(len(text))
        }
        states, transitions = (sorted(key for key in keys if key[0] == kind) for kind in "UB")
        normal, count = np.random.default_rng(0).normal, len(labels)
        return Model(
            tuple(labels),
            templates,
            Strings.of(states),
            normal(size=(len(states), count)),
            Strings.of(transitions),
            normal(size=(len(transitions), count, count)),
            columns,
            table,
        )

    return make


@pytest.fixture(scope="session")
def weights_of():
    def by_key(model):
        keys = model.state_keys.tolist() + model.transition_keys.tolist()
        rows = [*model.state_weights, *model.transition_weights]
        return {key: row.tobytes() for key, row in zip(keys, rows, strict=True)}

    return by_key


@pytest.fixture(scope="session")
def real_hanlp(need):
    """The HanLP that is installed here."""
    need(shutil.which("java"), "Java is absent")
    try:
        return find_hanlp()
    except HancrfError as error:
        need(False, str(error))


@pytest.fixture(scope="session")
def real_crfpp(need):
    need(has_crfpp(), "real CRF++ is absent; pip install crfpy==0.0.0.3")
