"""Continues from a model: its scores stay fixed, and training learns what to add to them.

So every key that the new corpus does not have keeps the weights that it had.
"""

import numpy as np

from hancrf.corpora.corpus import Corpus, positions_in
from hancrf.crf.features.dataset import Dataset
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.model import CharTable, Model
from hancrf.crf.ngrams import sum_of
from hancrf.crf.support.arrays import Reals
from hancrf.crf.tagger import Tagger
from hancrf.interop.bmes import LABELS
from hancrf.interop.hanlp.char_table import hanlp_table, joint_table, normalise
from hancrf.training.recipe import Recipe

_SIZE = len(LABELS)
# Of what is learnt. All of it fits the new text a little better, and forgets twice as much.
_SHARE_KEPT = 0.75


def table_after(base: Model) -> CharTable | None:
    """The base's table, but HanLP's is widened so that both of its builds serve the result."""
    is_hanlps = base.char_table is not None and np.array_equal(base.char_table, hanlp_table())
    return joint_table() if is_hanlps else base.char_table


def continuing_from(base: Model, recipe: Recipe, corpus: Corpus, table: CharTable | None) -> Recipe:
    tokens = Tokens.of_characters(normalise(corpus.characters, table), corpus.starts)

    def model_of(weights: Reals, least_importance: float) -> Model:
        return sum_of(base, recipe.model_of(_SHARE_KEPT * weights, least_importance))

    return recipe._replace(
        data=_with_prior(recipe.data, sum_of(base.in_label_order(LABELS)), tokens),
        model_of=model_of,
        importance=lambda weights: recipe.importance(_SHARE_KEPT * weights),
        word_cost=0.0,  # or it would grow each time that a model is continued
    )


def _with_prior(data: Dataset, base: Model, tokens: Tokens) -> Dataset:
    lattices = list(Tagger(base).lattices(tokens))
    lines = len(data.states)
    scores = np.zeros((lines, _SIZE), np.float32)
    scores[positions_in(data.starts[:-1], np.diff(tokens.starts))] = np.concatenate(
        [lattice.scores for lattice in lattices]
    )
    if len(data.transitions) == 1 and not any(each.cells for each in base.transition_templates):
        matrix = base.transition_weights.sum(axis=0, keepdims=True)
        return data._replace(prior_scores=scores, prior_edges=matrix)
    edges = np.zeros((lines, _SIZE, _SIZE), np.float32)
    for start, lattice in zip(data.starts.tolist(), lattices, strict=False):
        edges[start + 1 : start + len(lattice.scores)] = lattice.transitions
    transitions = np.repeat(data.transitions, lines // len(data.transitions), axis=0)
    return data._replace(prior_scores=scores, prior_edges=edges, transitions=transitions)
