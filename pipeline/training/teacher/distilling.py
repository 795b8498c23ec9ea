"""The student learns the teacher's labels first, and then from the corpus what to correct.

The annotated text must have the last word: taught text that is only mixed in with it does worse.
The labels are soft, so a gap that the teacher is unsure of teaches little.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.ngrams import sum_of
from hancrf.crf.optimisers.step import Step
from hancrf.crf.training import fit
from hancrf.training.adaptation import Base, correcting, tokens_of
from hancrf.training.lesson import Lesson
from hancrf.training.presets import Setting
from hancrf.training.recipe import Recipe
from hancrf.training.teacher.asking import Taught

_SOFTENING = 2  # of the teacher's odds: a path meets each gap's probability twice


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
    as_trained = partial(first._replace(temperature=1.0).model, fitted.weights)
    second = annotated._replace(
        least_importance=first.least_importance,
        word_cost=0.0,  # the first model has it
        temperature=first.temperature,
    )
    # Unlike the model of `--init`, the first one is pruned together with its correction.
    base = Base(as_trained, first.keys.importance(fitted.weights))
    return correcting(base, second, tokens_of(text, setting.table), sum_of)
