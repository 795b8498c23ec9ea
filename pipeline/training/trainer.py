"""`hancrf.train`: from a corpus to a segmenter."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import check_segmented, read_corpus
from hancrf.crf.errors import HancrfError
from hancrf.crf.optimisers.adagrad import Adagrad
from hancrf.crf.optimisers.lbfgs import Lbfgs
from hancrf.crf.optimisers.perceptron import Perceptron
from hancrf.crf.threads import thread_count
from hancrf.crf.version import VERSION
from hancrf.interop.char_table import hanlp_table
from hancrf.interop.rewriting import HANLP_TEMPLATES
from hancrf.segmenting.segmenter import Segmenter
from hancrf.training.plain import plain_recipe


class Interrupted(KeyboardInterrupt):
    pass


def train(corpus, *, preset="standard", threads=None, seed=0, encoding="utf-8", format=None):
    if isinstance(corpus, str | os.PathLike):
        corpus = read_corpus(corpus, format, encoding)
    elif not isinstance(corpus, Corpus):
        corpus = Corpus.of_sentences(corpus)
    optimiser = {"classic": Lbfgs(), "perceptron": Perceptron(seed=seed)}.get(preset, Adagrad(seed=seed))
    recipe = plain_recipe(corpus, hanlp_table(), HANLP_TEMPLATES, optimiser)
    *_, step = recipe.optimiser.steps(recipe.data, thread_count(threads))
    metadata = {"preset": preset, "version": VERSION, "seed": seed, "training": {"checksum": corpus.checksum()}}
    return Segmenter(replace(recipe.model_of(step.weights()), char_table=hanlp_table(), metadata=metadata))
