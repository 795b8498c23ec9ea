"""Templates, the frequency cut-off and the tagger, against expanding strings one at a time."""

import random
import re
from collections import Counter

import numpy as np
import pytest

from hancrf.crf.features.expansion import build_dataset
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.ngrams import bare_transitions, model_of_ngrams, ngrams_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.tagger import Tagger
from hancrf.crf.template import parse_templates

# "a" + "ab" spells what "aa" + "b" does, and "_B-1" what an edge does: equal text is one feature.
CELLS = ["a", "aa", "ab", "b", "茶", "𠀀", "_B-1"]
TEMPLATES = [
    "U0:%x[0,0]\nU1:%x[-1,0]/%x[0,1]\nU2:%x[0,0]/%x[1,1]\nU3:%x[8,0]%x[-8,1]!\nB",
    "U:%x[0,0]%x[1,0]\nU:%x[1,1]%x[-2,0]\nU:%x[0,0]\nU:%x[0,0]\nUbias",
    "B0:%x[0,0]\nU0:%x[-1,0]%x[0,0]%x[1,0]\nB\nB1:%x[-1,1]/%x[2,0]",
    "B\nB2",
]


def sentences_of(seed, cells=CELLS):
    pick = random.Random(seed)
    return [
        [(*pick.choices(cells, k=2), pick.choice("XYZ")) for _ in range(index % 6 + 1)]
        for index in range(24)
    ]


def keys_at(sentence, t, templates, kind):
    def cell(match):
        at = t + int(match[1])
        if 0 <= at < len(sentence):
            return sentence[at][int(match[2])]
        return f"_B{at}" if at < 0 else f"_B+{at - len(sentence) + 1}"

    lines = [line for line in templates.split() if line[0] == kind and (t or kind == "U")]
    return [re.sub(r"%x\[(-?\d+),(\d+)\]", cell, line) for line in lines]


def built(sentences, templates, min_count=1):
    tokens, names, _ = Tokens.of(sentences).split_labels()
    return build_dataset(tokens, names, parse_templates(templates), min_count)


def random_model(*arguments):
    data, features = built(*arguments)
    return features.model(np.random.default_rng(0).normal(size=data.shape))


@pytest.mark.parametrize("templates", TEMPLATES)
@pytest.mark.parametrize("min_count", [1, 2, 9, 1000])
def test_features_are_the_keys_seen_often_enough(templates, min_count):
    sentences = sentences_of(min_count)
    _, features = built(sentences, templates, min_count)
    for kind, found in ("U", features.state_keys), ("B", features.transition_keys):
        counts = Counter(
            key
            for sentence in sentences
            for t in range(len(sentence))
            for key in keys_at(sentence, t, templates, kind)
        )
        assert sorted(found.tolist()) == sorted(key for key in counts if counts[key] >= min_count)


@pytest.mark.parametrize("templates", TEMPLATES)
@pytest.mark.parametrize("min_count", [1, 3])
def test_the_tagger_adds_up_the_weights_of_known_keys(templates, min_count):
    model = random_model(sentences_of(0), templates, min_count)
    keys = [*model.state_keys.tolist(), *model.transition_keys.tolist()]
    weights = dict(zip(keys, [*model.state_weights, *model.transition_weights], strict=True))
    tagger, sentences = Tagger(model), sentences_of(1, [*CELLS, "unseen"])
    lattices = tagger.lattices(Tokens.of(sentences), scale=2)
    for sentence, lattice, tags in zip(sentences, lattices, tagger.tag(sentences), strict=True):
        edges = np.broadcast_to(lattice.transitions, (len(sentence) - 1, 3, 3))
        for kind, rows in ("U", enumerate(lattice.scores)), ("B", enumerate(edges, 1)):
            for t, found in rows:
                parts = [weights.get(key, 0) for key in keys_at(sentence, t, templates, kind)]
                np.testing.assert_allclose(found, 2 * sum(parts), atol=1e-5)
        assert tags == [model.labels[label] for label in lattice.viterbi()[0]]


@pytest.mark.parametrize("templates", TEMPLATES)
def test_no_sentences_get_no_tags(templates):
    assert Tagger(random_model(sentences_of(0), templates)).tag([]) == []


def test_character_keys_survive_the_trip_through_ngrams():
    model = random_model(sentences_of(0, "_B-1/é茶𠀀"), "U0:%x[0,0]\nU1:%x[-2,0]/%x[1,0]!\nB")
    parts = [ngrams_of(model, template) for template in model.state_templates]
    again = model_of_ngrams(model.labels, [*parts, bare_transitions(model.transition_weights[0])])
    before, after = (
        dict(zip(each.state_keys.tolist(), each.state_weights.tolist(), strict=True))
        for each in (model, again)
    )
    assert after == before


@pytest.mark.parametrize(
    ("templates", "message"),
    [
        ("# nothing\n", "no templates"),
        ("B\nX:%x[0,0]", "line 2.*start with U or B"),
        ("U:%x[0]", "starts no"),
        ("U:%x[-9,0]", "more than 8 tokens"),
        ("U:%x[0,2]", "read 3 column"),
        ("B\n" * 1001, "limit of 1000"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_templates_are_refused(templates, message):
    with pytest.raises(HancrfError, match=message):
        built(sentences_of(0), templates)


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        ([], "no sentences"),
        ([[("a", "X")], []], "no tokens"),
        ([[("a", "X"), ("a", "b", "X")]], "one number of columns"),
        ([[("a", str(label)) for label in range(257)]], "257 labels"),
    ],
)
def test_bad_sentences_are_refused(sentences, message):
    with pytest.raises(HancrfError, match=message):
        built(sentences, "U:%x[0,0]")
