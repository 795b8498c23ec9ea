"""Runs a recipe: reports its passes, scores them on dev text, and fits the model to its size."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from hancrf.corpora.reading import Report
from hancrf.crf.model import Model
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.arrays import Reals
from hancrf.crf.training import fit
from hancrf.training.pruning import fit_to_size
from hancrf.training.recipe import Recipe

_ITERATIONS_PER_REPORT = 10


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    threads: int = 1
    finish: Callable[[Model], Model] = lambda model: model  # its result must fit `max_size`
    max_size: int | None = None
    dev_score: Callable[[Model], float] | None = None
    report: Report = lambda line: None
    progress: Callable[[Step], None] = lambda step: None
    dev_measure: str = "F1"

    def train(self) -> tuple[Model, bool]:
        """The model, and whether training ran to its end and was not stopped with Ctrl-C."""
        recipe = self.recipe
        if self.max_size is not None:
            # Refuse a size or templates that cannot be exported before the work, not after it.
            self._sized(np.zeros(recipe.data.shape, np.float32))
        fitted = fit(recipe.optimiser, recipe.data, recipe.targets, self.threads, self._review)
        self.report(f"stopped: {fitted.stop_reason or 'interrupted'}")
        if self.dev_score and _is_reported(fitted.kept):
            self.report(f"kept {_name_of(fitted.kept)}, the best on the dev text")
        return self._sized(fitted.weights), fitted.stop_reason is not None

    def _review(self, step: Step) -> float | None:
        self.progress(step)
        if not _is_reported(step):
            return None
        line = f"{_name_of(step)}: {'loss' if step.planned else 'objective'} {step.loss:,.2f}"
        if step.skipped:
            line += f", {step.skipped:,} sentences skipped since their loss is not finite"
        score = None
        if self.dev_score:
            score = self.dev_score(self._model(step.weights(), self.recipe.least_importance))
            line += f", dev {self.dev_measure} {score:.2f}"
        self.report(line)
        return score

    def _sized(self, weights: Reals) -> Model:
        if self.max_size is None:
            return self._model(weights, self.recipe.least_importance)
        importances = self.recipe.keys.importance(weights)
        model_at = partial(self._model, weights)
        return fit_to_size(model_at, importances[importances > 0], self.max_size)

    def _model(self, weights: Reals, least_importance: float) -> Model:
        return self.finish(self.recipe.model(weights, least_importance))


def _is_reported(step: Step) -> bool:
    return bool(step.stop_reason) or not step.done % (1 if step.planned else _ITERATIONS_PER_REPORT)


def _name_of(step: Step) -> str:
    return f"{'pass' if step.planned else 'iteration'} {step.done:.0f}"
