"""Training on templates alone, as HanLP and CRF++ do."""

from collections.abc import Sequence
from dataclasses import replace

from hancrf.corpora.corpus import Corpus
from hancrf.crf.features.dataset import feature_counts
from hancrf.crf.features.expansion import build_dataset
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.model import CharTable, Model
from hancrf.crf.optimisers.step import Optimiser
from hancrf.crf.support.arrays import Reals
from hancrf.crf.template import Template
from hancrf.interop.bmes import LABELS, labels_of
from hancrf.interop.hanlp.char_table import normalise
from hancrf.training.pruning import importance
from hancrf.training.recipe import Recipe


def plain_recipe(
    corpus: Corpus, table: CharTable | None, templates: Sequence[Template], optimiser: Optimiser
) -> Recipe:
    # HanLP applies its table twice to training text, which matters for 23 characters.
    points = normalise(normalise(corpus.characters, table), table)
    tokens = Tokens.of_characters(points, corpus.starts)
    data, features = build_dataset(tokens, LABELS, labels_of(corpus.begins_word), templates)
    states = slice(len(LABELS), len(LABELS) + len(features.state_keys))

    def importance_of(weights: Reals) -> Reals:
        return importance(weights[states], feature_counts(data)[states])

    def model_of(weights: Reals, least_importance: float) -> Model:
        model = features.model(weights)
        if not least_importance:
            return model
        kept = importance_of(weights) >= least_importance
        return replace(
            model, state_keys=model.state_keys.take(kept), state_weights=model.state_weights[kept]
        )

    return Recipe(data, optimiser, model_of, importance_of)
