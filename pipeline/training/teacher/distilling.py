"""The student learns the teacher's labels first, and then from the corpus what to correct.

The annotated text must have the last word: taught text that is only mixed in with it does worse.
The labels are soft, so a gap that the teacher is unsure of teaches little.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.model import Model
from hancrf.crf.ngrams import sum_of
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.arrays import Reals
from hancrf.crf.tagger import Tagger
from hancrf.crf.training import fit
from hancrf.interop.hanlp.char_table import normalise
from hancrf.training.lesson import Lesson
from hancrf.training.presets import Setting
from hancrf.training.recipe import Keys, Recipe
from hancrf.training.teacher.asking import Taught

_SOFTENING = 2  # of the teacher's odds: a path meets each gap's probability twice
_SHARE_KEPT = 0.75  # of the correction


def after_teaching(
    taught: Taught,
    recipe_of: Callable[[Lesson], Recipe],
    annotated: Recipe,
    text: Corpus,
    setting: Setting,
    progress: Callable[[Step], None],
) -> Recipe:
    """Train on the taught text, and make `annotated`, the recipe for `text`, go on from there."""
    chances = 1 / (1 + np.exp(-taught.odds / _SOFTENING))
    first = recipe_of(Lesson.of(taught.clauses, chances))
    fitted = fit(first.optimiser, first.data, first.targets, setting.threads, progress)
    if fitted.stop_reason is None:
        raise KeyboardInterrupt
    keys = _Stages(first._replace(temperature=1.0), fitted.weights, annotated.keys)
    tagger = Tagger(keys.first.model(fitted.weights, first.least_importance))
    tokens = Tokens.of_characters(normalise(text.characters, setting.table), text.starts)
    return annotated._replace(
        data=annotated.data.with_prior(*tagger.scores(tokens)),
        keys=keys,
        least_importance=first.least_importance,
        word_cost=0.0,  # the first model has it
        temperature=first.temperature,
    )


@dataclass(frozen=True)
class _Stages:
    """Unlike the model of `--init`, the first one is pruned together with its correction."""

    first: Recipe
    first_weights: Reals
    correction: Keys

    def model(self, weights: Reals, least_importance: float) -> Model:
        return sum_of(
            self.first.model(self.first_weights, least_importance),
            self.correction.model(_SHARE_KEPT * weights, least_importance),
        )

    def importance(self, weights: Reals) -> Reals:
        first = self.first.keys.importance(self.first_weights)
        return np.append(first, self.correction.importance(_SHARE_KEPT * weights))
