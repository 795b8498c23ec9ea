"""A model over one-character tokens, seen as integer n-grams instead of text keys."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hancrf.crf.keys import parse_character_keys, spell_keys
from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Ids, Weights, text_of
from hancrf.crf.support.pair_table import number_rows
from hancrf.crf.support.strings import StringIndex, Strings
from hancrf.crf.template import Cells, Template, leading_texts_clash, template_of


@dataclass(frozen=True, eq=False)
class Ngrams:
    """One template's weights. Symbols are code points, or edge symbols (see EDGE_NAMES)."""

    template: Template
    grams: Ids  # [key, macro], distinct rows
    weights: Weights  # [key, label], or [key, previous label, label]

    def keys(self) -> Strings:
        return spell_keys(self.template, *character_vocabulary(self.grams))


def ngrams_of(model: Model, template: Template) -> Ngrams:
    """Every weight that this template of the model can reach. They may be the model's own."""
    keys, weights = (
        (model.transition_keys, model.transition_weights)
        if template.is_transition
        else (model.state_keys, model.state_weights)
    )
    indices, grams = parse_character_keys(template, keys)
    if len(indices) and indices[-1] - indices[0] == len(indices) - 1:
        return Ngrams(template, grams, weights[indices[0] : indices[-1] + 1])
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


def bare_transitions(matrix: Weights) -> Ngrams:
    """The template `B`: one matrix for every position."""
    return Ngrams(Template.parse("B"), np.empty((1, 0), np.int32), matrix[np.newaxis])


def model_of_ngrams(labels: tuple[str, ...], parts: Iterable[Ngrams]) -> Model:
    """The reverse of `ngrams_of`. Parts that spell the same key must give it the same weights."""
    parts, count = list(parts), len(labels)
    states = [part for part in parts if not part.template.is_transition]
    transitions = [part for part in parts if part.template.is_transition]
    return Model(
        labels,
        tuple(part.template for part in states + transitions),
        *_keys_and_weights(states, (count,)),
        *_keys_and_weights(transitions, (count, count)),
    )


def sum_of(*models: Model) -> Model:
    """A model that gives each path the sum of these models' scores. It has the last's labels."""
    labels = models[-1].labels
    ordered = [model.in_label_order(labels) for model in models]
    parts = [ngrams_of(model, template) for model in ordered for template in model.templates]
    states = _merged([part for part in parts if not part.template.is_transition], "U")
    transitions = _merged([part for part in parts if part.template.is_transition], "B")
    return model_of_ngrams(labels, states + transitions)


def _merged(parts: list[Ngrams], letter: str) -> list[Ngrams]:
    """One template for all that read the same cells."""
    groups: dict[Cells, list[Ngrams]] = {}
    for part in sorted(parts, key=lambda part: len(part.template.cells)):
        groups.setdefault(part.template.cells, []).append(part)
    merged = []
    for index, (cells, group) in enumerate(groups.items()):
        ids, grams = number_rows(np.concatenate([part.grams for part in group]))
        rows = np.concatenate([part.weights for part in group])
        weights = np.zeros((len(grams), *rows.shape[1:]), np.float32)
        np.add.at(weights, ids, rows)
        name = "B" if letter == "B" and not cells else f"{letter}{index:02}:"
        merged.append(Ngrams(template_of((name, *[""] * len(cells)), cells), grams, weights))
    return merged


def _keys_and_weights(parts: list[Ngrams], shape: tuple[int, ...]) -> tuple[Strings, Weights]:
    keys = Strings.concatenate(part.keys() for part in parts)
    weights = np.concatenate([np.empty((0, *shape), np.float32), *(each.weights for each in parts)])
    if leading_texts_clash([part.template for part in parts]):
        is_first = StringIndex(keys).firsts == np.arange(len(keys))
        return keys.take(is_first), weights[is_first]
    return keys, weights
