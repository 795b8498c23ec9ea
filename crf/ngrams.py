"""A model over one-character tokens, seen as integer n-grams instead of text keys."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hancrf.crf.keys import parse_character_keys, spell_keys
from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Ids, Weights, text_of
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import Template


@dataclass(frozen=True, eq=False)
class Ngrams:
    """One template's weights. Symbols are code points, or edge symbols (see EDGE_NAMES)."""

    template: Template
    grams: Ids  # [key, macro], distinct rows
    weights: Weights  # [key, label], or [key, previous label, label]


def ngrams_of(model: Model, template: Template) -> Ngrams:
    """Every weight that this template of the model can reach."""
    keys, weights = (
        (model.transition_keys, model.transition_weights)
        if template.is_transition
        else (model.state_keys, model.state_weights)
    )
    indices, grams = parse_character_keys(template, keys)
    return Ngrams(template, grams, weights.take(indices, axis=0))


def character_vocabulary(symbols: Ids) -> tuple[Ids, Strings]:
    """Renumber code points from 0, in order, and list their text. Edge symbols stay."""
    renumbered = np.zeros(int(symbols.max(initial=0)) + 1 - int(symbols.min(initial=0)), np.int32)
    renumbered[symbols] = 1
    edges = np.arange(int(symbols.min(initial=0)), 0)
    renumbered[edges] = 0
    points = np.flatnonzero(renumbered).astype(np.int32)
    renumbered[points] = np.arange(len(points))
    renumbered[edges] = edges
    return renumbered[symbols], Strings.of(text_of(points))


def model_of_ngrams(labels: tuple[str, ...], states: Iterable[Ngrams], matrix: Weights) -> Model:
    """A model with these `U` templates, which must spell distinct keys, and a bare `B`."""
    states = list(states)
    keys = [spell_keys(part.template, *character_vocabulary(part.grams)) for part in states]
    return Model(
        labels=labels,
        templates=(*(part.template for part in states), Template.parse("B")),
        state_keys=Strings.concatenate(keys),
        state_weights=np.concatenate([part.weights for part in states]),
        transition_keys=Strings.of(["B"]),
        transition_weights=matrix[np.newaxis],
    )
