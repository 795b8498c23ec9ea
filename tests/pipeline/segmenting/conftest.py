"""Models small enough to reason about, and an independent scorer of cuts."""

import itertools
import math
import re

import numpy as np
import pytest

from hancrf import Segmenter, load
from hancrf.crf.model import Model
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import parse_templates


def build(templates, weights, labels="BEMS"):
    states, transitions = ([key for key in weights if key[0] == kind] for kind in "UB")
    return Segmenter(
        Model(
            tuple(labels),
            parse_templates(templates.split()),
            Strings.of(states),
            np.reshape([weights[key] for key in states], (-1, 4)),
            Strings.of(transitions),
            np.reshape([weights[key] for key in transitions], (-1, 4, 4)),
        )
    )


def keys_at(templates, tokens, at):
    def cell(macro):
        place = at + int(macro[1])
        if place < 0:
            return f"_B{place}"
        return f"_B+{place - len(tokens) + 1}" if place >= len(tokens) else tokens[place]

    return [re.sub(r"%x\[(-?\d+),0]", cell, template) for template in templates.split()]


class RandomModel:
    """A random weight for every key over a few characters, and its cuts by enumeration."""

    alphabet = "茶叶绿ab7 "

    def __init__(self, templates, labels):
        texts = [text for n in (1, 2, 3) for text in itertools.product(self.alphabet, repeat=n)]
        keys = {
            k for text in texts for at in range(len(text)) for k in keys_at(templates, text, at)
        }
        normal = np.random.default_rng(0).normal
        self.weights = {
            key: normal(size=4 if key[0] == "U" else (4, 4)).astype(np.float32).astype(float)
            for key in sorted(keys)
        }
        self.templates, self.labels = templates, labels
        self.segmenter = build(templates, self.weights, labels)

    def score(self, words):
        tags = "".join("B" + "M" * (len(w) - 2) + "E" if w[1:] else "S" for w in words)
        path, tokens, total = list(map(self.labels.index, tags)), "".join(words), 0.0
        for at, label in enumerate(path):
            for key in keys_at(self.templates, tokens, at):
                if key[0] == "U":
                    total += self.weights[key][label]
                elif at:
                    total += self.weights[key][path[at - 1], label]
        return total

    def rule_at(self, text, at):
        pair = text[at - 1 : at + 1]
        follows_code = re.search("[ab][ab7]*$", text[:at])
        if " " in pair:
            return "cut"
        if pair == "77" or (follows_code and pair[1] in "ab7"):
            return "join"
        if follows_code or re.fullmatch("[茶叶绿][ab]", pair):
            return None if self.pull(pair) > (8 if "7" in pair else 0.1) else "cut"
        return None

    def pull(self, pair):
        """By how much the pair's own keys favour joining it."""
        left, right = (
            dict(zip(self.labels, self.weights[f"{name}:{pair}"], strict=True))
            for name in ("U3", "U2")
        )
        joining = left["B"] + left["M"] + right["M"] + right["E"]
        return joining - (sum(left.values()) + sum(right.values())) / 2

    def cuts(self, text, exact=False):
        """Every allowed cut as (spans, probability), best first."""
        rules = {} if exact else {at: self.rule_at(text, at) for at in range(1, len(text))}
        gaps = [at for at in range(1, len(text)) if not rules.get(at)]
        forced = [at for at, rule in rules.items() if rule == "cut"]
        masses = {}
        for chosen in itertools.product((False, True), repeat=len(gaps)):
            bounds = sorted([0, *itertools.compress(gaps, chosen), *forced, len(text)])
            pieces = list(itertools.pairwise(bounds))
            spans = tuple(piece for piece in pieces if text[piece[0]] != " ")
            masses[spans] = math.exp(self.score([text[start:stop] for start, stop in pieces]))
        total = sum(masses.values())
        return sorted(((s, mass / total) for s, mass in masses.items()), key=lambda cut: -cut[1])


@pytest.fixture(scope="session", params=["one matrix", "varying matrices"])
def random_model(request):
    states = "U0:%x[-1,0] U1:%x[0,0] U2:%x[-1,0]%x[0,0] U3:%x[0,0]%x[1,0] U4:%x[-1,0]/%x[1,0]"
    if request.param == "one matrix":
        return RandomModel(f"{states} B", "BEMS")
    return RandomModel(f"{states} U5:%x[-1,0]%x[0,0]%x[1,0] B B1:%x[0,0]", "SMBE")


@pytest.fixture(scope="session")
def segmenter_of():
    return build


@pytest.fixture(scope="session")
def splitter():
    """Cuts wherever it may."""
    return build("U", {"U": [0, 0, 0, 5]})


@pytest.fixture(scope="session")
def joiner():
    """Cuts only where it must."""
    return build("U", {"U": [0, 0, 5, -5]})


@pytest.fixture(scope="session")
def tea():
    """Cuts 新茶/叶片, and prefers every other character alone."""
    begins, ends = [2, 0, 0, 0], [0, 2, 0, 0]
    weights = {"U": [0, 0, -1, 0.5], "U:新": begins, "U:茶": ends, "U:叶": begins, "U:片": ends}
    return build("U U:%x[0,0]", weights)


@pytest.fixture(scope="session")
def news(golden):
    return load(golden / "segmentation" / "hanlp-crf.bin")
