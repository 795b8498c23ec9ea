"""Why a model cut a sentence as it did.

Each gap's decision is set against the best cut that decides it the other way. A feature's share
is its weight in the chosen cut less its weight in that rival, so the shares sum to the margin.
"""

from typing import NamedTuple

import numpy as np

from hancrf.crf.keys import spell_keys
from hancrf.crf.lattice import Lattice
from hancrf.crf.model import Model
from hancrf.crf.ngrams import character_vocabulary
from hancrf.crf.support.arrays import Ids, Reals, code_points
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import StringIndex
from hancrf.crf.template import MAX_REACH
from hancrf.interop.bmes import BEGINS_WORD, LABELS
from hancrf.interop.hanlp.char_table import normalise
from hancrf.segmenting.segmenter import Segmenter

MAX_LENGTH = 1000

_NO_CHARACTER = 0xFFFF


class Gap(NamedTuple):
    """The place before a character."""

    is_cut: bool
    probability: float  # of this decision
    margin: float | None  # over the rival; None if a rule allows no rival
    shares: list[tuple[str, float]]  # (feature, share), the strongest in favour first


class Explanation(NamedTuple):
    characters: list[str]
    labels: list[str]
    marginals: Reals  # [character, label in LABELS]
    gaps: list[Gap]  # from the second character on
    is_served: bool  # False if HanLP's Viterbi prefers a label order that spells no words


def explain(segmenter: Segmenter, text: str, exact: bool = False) -> Explanation:
    if len(text) > MAX_LENGTH:
        raise HancrfError(
            f"the text is over the limit of {MAX_LENGTH:,} characters; give a sentence"
        )
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise HancrfError("the text is not valid Unicode; set the terminal's encoding to UTF-8")
    lattice, origins = segmenter.cutter.lattice(text, exact)
    if lattice is None:
        raise HancrfError("the text has no characters to explain")
    points = code_points(text)[origins]
    if exact:
        points[points > 0xFFFF] = _NO_CHARACTER  # Java sees two units that no key has
    keys, weights = _features(segmenter.model, normalise(points, segmenter.model.char_table))
    path, best = lattice.viterbi()
    gaps = []
    for at in range(1, len(path)):
        is_cut = bool(BEGINS_WORD[path[at]])
        agrees = BEGINS_WORD if is_cut else ~BEGINS_WORD
        probability = float(lattice.marginals[at, agrees].sum())
        scores = lattice.scores.copy()
        scores[at, agrees] = -np.inf
        try:
            rival, second = Lattice(scores, lattice.transitions).viterbi()
        except HancrfError:
            gaps.append(Gap(is_cut, probability, None, []))
            continue
        shares = [
            (key, float(weights[token, index, path[token]] - weights[token, index, rival[token]]))
            for token in np.flatnonzero(path != rival)
            for index, key in enumerate(keys[token])
            if weights[token, index].any()
        ]
        shares.append(("transitions", best - second - sum(share for _, share in shares)))
        shares.sort(key=lambda named: -named[1])
        gaps.append(Gap(is_cut, probability, best - second, shares))
    characters, labels = [text[origin] for origin in origins], [LABELS[label] for label in path]
    served = [start for start, _ in segmenter.spans(text, exact)]
    is_served = origins[BEGINS_WORD[path]].tolist() == served
    return Explanation(characters, labels, lattice.marginals, gaps, is_served)


def _features(model: Model, points: Ids) -> tuple[list[list[str]], Reals]:
    """Each token's key for each `U` template, and their weights: [token, template, label]."""
    distances = np.arange(1, MAX_REACH + 1)
    padded = np.concatenate([-distances[::-1], points, -MAX_REACH - distances]).astype(np.int32)
    positions = MAX_REACH + np.arange(len(points))[:, np.newaxis]
    index, order = StringIndex(model.state_keys), [model.labels.index(label) for label in LABELS]
    keys: list[list[str]] = [[] for _ in points]
    weights = np.zeros((len(points), len(model.state_templates), len(LABELS)))
    for number, template in enumerate(model.state_templates):
        grams = padded[positions + np.array(template.rows, np.int64)]
        spelled = spell_keys(template, *character_vocabulary(grams))
        found = index.find(spelled)
        weights[found >= 0, number] = model.state_weights[found[found >= 0]][:, order]
        for own, key in zip(keys, spelled.tolist(), strict=True):
            own.append(key)
    return keys, weights
