"""Training on templates alone, as HanLP and CRF++ do."""

from collections.abc import Sequence

from hancrf.corpora.corpus import Corpus
from hancrf.crf.features import build_dataset
from hancrf.crf.model import CharTable
from hancrf.crf.optimisers.step import Optimiser
from hancrf.crf.template import Template
from hancrf.crf.tokens import Tokens
from hancrf.interop.char_table import normalise
from hancrf.segmenting.labels import LABELS, labels_of
from hancrf.training.recipe import Recipe


def plain_recipe(
    corpus: Corpus, table: CharTable | None, templates: Sequence[Template], optimiser: Optimiser
) -> Recipe:
    # HanLP applies its table twice to training text, which matters for 23 characters.
    points = normalise(normalise(corpus.characters, table), table)
    tokens = Tokens.of_characters(points, corpus.starts)
    data, features = build_dataset(tokens, LABELS, labels_of(corpus.begins_word), templates)
    return Recipe(data, optimiser, features.model)
