"""Expands templates over tokens: into new features for training, or into a model's own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hancrf.crf.features.dataset import Dataset, Read, checked_dataset
from hancrf.crf.features.matrix import Column, feature_matrix
from hancrf.crf.features.padded_text import PaddedText
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.keys import spell_keys
from hancrf.crf.model import Model, check_label_count
from hancrf.crf.support.arrays import Ids, Offsets, Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import StringIndex, Strings
from hancrf.crf.template import Template, by_shape, columns_used, reach_of

MAX_WEIGHTS = 2**31 - 1


class Expansion:
    """The keys that templates of one kind can make from a text. Some may be equal, or unused."""

    def __init__(
        self, text: PaddedText, vocabulary: Strings, templates: Sequence[Template]
    ) -> None:
        self._text = text
        self._is_transition = any(template.is_transition for template in templates)
        self._is_shared = self._is_transition and not any(each.cells for each in templates)
        self._columns: list[Column] = []
        spelled, order, count = [], [np.empty(0, np.int32)], 0
        for shape, group in by_shape(templates).items():
            ids, grams = text.numbered(shape)
            block = np.arange(count, count + len(group) * len(grams), dtype=np.int32)
            for template, keys in zip(group, block.reshape(len(group), -1), strict=True):
                self._columns.append(Column(ids, template.shift, keys))
                spelled.append(spell_keys(template, grams, vocabulary))
            order.append(block.reshape(len(group), -1).T.ravel())
            count += len(block)
        self.keys = Strings.concatenate(spelled)
        # An n-gram's keys side by side, so that its weights share a cache line.
        self._order = np.concatenate(order)

    def frequent(self, min_count: int) -> tuple[Ids, Ids]:
        """The distinct keys used this often, and each key's index among those, or -1."""
        positions = self._text.positions
        if self._is_transition:
            positions = np.delete(positions, self._text.starts[:-1])
        counts: Offsets = np.zeros(len(self.keys), np.int64)
        for codes, shift, keys in self._columns:
            counts[keys] = np.bincount(codes.take(positions + shift), minlength=len(keys))
        firsts = StringIndex(self.keys).firsts
        is_kept = np.bincount(firsts, counts, len(firsts)) >= max(min_count, 1)
        kept = self._order[is_kept[self._order]]
        index = np.full(len(firsts), -1, np.int32)
        index[kept] = np.arange(len(kept))
        return kept, index[firsts]

    def matrix(self, index: Ids, first_row: int, rows_each: int) -> Ids:
        """Each token's features as rows of weights, given each key's index among the features."""
        rows = np.where(index < 0, 0, first_row + rows_each * index).astype(np.int32)
        columns = [column._replace(rows=rows[column.rows]) for column in self._columns]
        positions = self._text.positions
        return feature_matrix(columns, positions[: 1 if self._is_shared or not columns else None])


def expand(tokens: Tokens, templates: Sequence[Template]) -> tuple[Expansion, Expansion]:
    """The state keys and the transition keys."""
    if columns_used(templates) > tokens.columns:
        raise HancrfError(
            f"the templates read {columns_used(templates)} column(s), "
            f"but the tokens have {tokens.columns}"
        )
    text = PaddedText(tokens.symbols, tokens.starts, reach_of(templates))
    states = [template for template in templates if not template.is_transition]
    transitions = [template for template in templates if template.is_transition]
    return (
        Expansion(text, tokens.vocabulary, states),
        Expansion(text, tokens.vocabulary, transitions),
    )


@dataclass(frozen=True, eq=False)
class Features:
    """Names the rows of a dataset's weights."""

    labels: tuple[str, ...]
    templates: tuple[Template, ...]
    state_keys: Strings
    transition_keys: Strings
    columns: int

    def model(self, weights: Reals) -> Model:
        count = len(self.labels)
        _, states, transitions = np.split(weights, [count, count + len(self.state_keys)])
        return Model(
            labels=self.labels,
            templates=self.templates,
            state_keys=self.state_keys,
            state_weights=states.astype(np.float32),
            transition_keys=self.transition_keys,
            transition_weights=transitions.astype(np.float32).reshape(-1, count, count),
            columns=self.columns,
        )


def dataset_of(
    tokens: Tokens,
    expansions: tuple[Expansion, Expansion],
    indices: tuple[Ids, Ids],
    key_counts: tuple[int, int],
    label_count: int,
) -> Dataset:
    """A dataset whose weights are the zero rows, the states, then the transitions."""
    first_transition = label_count + key_counts[0]
    shape = (first_transition + label_count * key_counts[1], label_count)
    if shape[0] * label_count > MAX_WEIGHTS:
        raise HancrfError(
            f"{shape[0] * label_count:,} weights are over the limit of {MAX_WEIGHTS:,}; "
            "use fewer templates or a higher frequency cut-off"
        )
    states = expansions[0].matrix(indices[0], label_count, 1)
    if not states.size:
        states = np.empty((len(tokens.symbols), 0), np.int32)
    transitions = expansions[1].matrix(indices[1], first_transition, label_count)
    # Each token is an entry of its own, which holds the features of all templates.
    entries, read = np.arange(len(states), dtype=np.int32), Read(0, 0, states.shape[1], 0)
    starts, stops = tokens.starts[:-1], tokens.starts[1:]
    return checked_dataset(starts, stops, entries[np.newaxis], [states], [read], transitions, shape)


def build_dataset(
    tokens: Tokens,
    label_names: Sequence[str],
    templates: Sequence[Template],
    min_count: int = 1,
) -> tuple[Dataset, Features]:
    """As in CRF++, every key seen at least `min_count` times gets weights for all labels."""
    if not len(tokens):
        raise HancrfError("there are no sentences to train on")
    check_label_count(len(label_names))
    states, transitions = expand(tokens, templates)
    state_keys, state_index = states.frequent(min_count)
    transition_keys, transition_index = transitions.frequent(min_count)
    data = dataset_of(
        tokens,
        (states, transitions),
        (state_index, transition_index),
        (len(state_keys), len(transition_keys)),
        len(label_names),
    )
    features = Features(
        tuple(label_names),
        tuple(templates),
        states.keys.take(state_keys),
        transitions.keys.take(transition_keys),
        tokens.columns,
    )
    return data, features
