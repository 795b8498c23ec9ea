"""Continues from a model: its scores stay fixed, and training learns what to add to them.

So every key that the new text does not have keeps the weights that it had.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.model import CharTable, Model
from hancrf.crf.ngrams import sum_of
from hancrf.crf.support.arrays import Reals
from hancrf.crf.tagger import Tagger
from hancrf.interop.bmes import LABELS
from hancrf.interop.hanlp.char_table import hanlp_table, joint_table, normalise
from hancrf.interop.provenance import Provenance
from hancrf.interop.tasks import as_bmes
from hancrf.training.recipe import Keys, Recipe, scaled
from hancrf.training.rules import without_rules

# Of what is learnt. All of it fits the new text a little better, and forgets twice as much.
_SHARE_KEPT = 0.75


class Base(NamedTuple):
    """What is corrected. Those of its keys that have an importance are pruned with the rest."""

    model_at: Callable[[float], Model]  # from the least importance to keep
    importances: Reals

    @classmethod
    def whole(cls, model: Model) -> "Base":
        return cls(lambda least_importance: model, np.empty(0, np.float32))


def table_after(base: Model) -> CharTable | None:
    """The base's table, but HanLP's is widened so that both of its builds serve the result."""
    is_hanlps = base.char_table is not None and np.array_equal(base.char_table, hanlp_table())
    return joint_table() if is_hanlps else base.char_table


def continuing_from(base: Model, recipe: Recipe, text: Corpus, table: CharTable | None) -> Recipe:
    temperature = Provenance.of(base.metadata).temperature or 1.0
    as_trained = scaled(as_bmes(without_rules(base)).in_label_order(LABELS), temperature)
    return correcting(Base.whole(as_trained), recipe, tokens_of(text, table), sum_of)._replace(
        word_cost=0.0,  # or it would grow each time that a model is continued
        temperature=temperature,
    )


def tokens_of(text: Corpus, table: CharTable | None) -> Tokens:
    return Tokens.of_characters(normalise(text.characters, table), text.starts)


def correcting(
    base: Base, recipe: Recipe, tokens: Tokens, add: Callable[[Model, Model], Model]
) -> Recipe:
    """For any task. The base has the recipe's labels, and `tokens` are the recipe's text."""
    data = recipe.data.with_prior(*Tagger(base.model_at(recipe.least_importance)).scores(tokens))
    return recipe._replace(data=data, keys=_Corrected(base, recipe.keys, add))


@dataclass(frozen=True)
class _Corrected:
    base: Base
    correction: Keys
    add: Callable[[Model, Model], Model]

    def model(self, weights: Reals, least_importance: float) -> Model:
        correction = self.correction.model(_SHARE_KEPT * weights, least_importance)
        return self.add(self.base.model_at(least_importance), correction)

    def importance(self, weights: Reals) -> Reals:
        return np.append(self.base.importances, self.correction.importance(_SHARE_KEPT * weights))
