"""Why a model cut a sentence as it did.

Each gap's decision is set against the best cut that decides it the other way. A feature's share
is its weight in the chosen cut less its weight in that rival, so the shares sum to the margin.
"""

from typing import NamedTuple

import numpy as np

from hancrf.crf.features.expansion import expand
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.lattice import Lattice
from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Ids, Reals, code_points, offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import StringIndex
from hancrf.interop.bmes import label_names, word_edges
from hancrf.interop.hanlp.char_table import normalise
from hancrf.interop.tasks import with_standard_labels
from hancrf.segmenting.compiled_model import SURROGATE, emoji_beyond_table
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
    marginals: Reals  # [character, label in `label_names`]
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
    points = code_points(text)
    if exact:
        points = np.where(points > 0xFFFF, SURROGATE, points)[origins]
    else:
        points = np.where(np.isin(points, emoji_beyond_table()), SURROGATE, points)
    points = normalise(points, segmenter.model.char_table)
    points[points == 0] = _NO_CHARACTER  # the decoder never looks NUL up
    names = label_names(lattice.scores.shape[1])
    keys, weights = _features(with_standard_labels(segmenter.model).in_label_order(names), points)
    begins, _ = word_edges(len(names))
    if not exact:  # whitespace is in its neighbours' keys, but has no position
        keys, weights = [keys[origin] for origin in origins], weights[origins]
    path, best = lattice.viterbi()
    gaps = []
    for at in range(1, len(path)):
        is_cut = bool(begins[path[at]])
        agrees = begins if is_cut else ~begins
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
    characters, labels = [text[origin] for origin in origins], [names[label] for label in path]
    served = [start for start, _ in segmenter.spans(text, exact)]
    is_served = origins[begins[path]].tolist() == served
    return Explanation(characters, labels, lattice.marginals, gaps, is_served)


def _features(model: Model, points: Ids) -> tuple[list[list[str]], Reals]:
    """Each token's key for each `U` template, and their weights: [token, template, label]."""
    tokens = Tokens.of_characters(points, offsets_of([len(points)]))
    expansion, _ = expand(tokens, model.state_templates)
    spelled, rows = expansion.keys.tolist(), StringIndex(model.state_keys).find(expansion.keys)
    weights = np.zeros((len(spelled), len(model.labels)))
    weights[rows >= 0] = model.state_weights[rows[rows >= 0]]
    fired = expansion.matrix(np.arange(len(spelled), dtype=np.int32), first_row=0, rows_each=1)
    fired = np.broadcast_to(fired, (len(points), fired.shape[1]))  # one line may serve all tokens
    return [[spelled[key] for key in own] for own in fired.tolist()], weights[fired]
