"""The one training loop, and training for any labelling task."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from hancrf.crf.features.dataset import Dataset
from hancrf.crf.features.expansion import Features, build_dataset
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.model import Model
from hancrf.crf.optimisers.step import Optimiser, Step
from hancrf.crf.optimisers.targets import Targets
from hancrf.crf.support.arrays import Reals
from hancrf.crf.support.heap import release_freed_memory
from hancrf.crf.support.threads import thread_count
from hancrf.crf.template import Template, parse_templates

# Sees each step, and may give it a score on held-out text.
Review = Callable[[Step], float | None]


class Fitted(NamedTuple):
    weights: Reals
    kept: Step  # the step that the weights are from
    stop_reason: str | None  # None after Ctrl-C


def fit(
    optimiser: Optimiser, data: Dataset, targets: Targets, threads: int, review: Review
) -> Fitted:
    """Keep the step that `review` scored highest, or else the last.

    Ctrl-C only ends the run early, so that the caller can save it. Before the first step there is
    nothing to save, and it is raised.
    """
    targets.check_against(data)
    release_freed_memory()  # of building the dataset, since training is the peak
    last, best, best_score = None, None, -math.inf
    try:
        for last in optimiser.steps(data, targets, threads):
            score = review(last)
            if score is not None and score >= best_score:
                best, best_score = (last.weights(), last), score
        assert last is not None
        stop_reason = last.stop_reason
    except KeyboardInterrupt:
        if last is None:
            raise
        stop_reason = None
    weights, kept = best or (last.weights(), last)
    # The step's own way to its weights would keep the optimiser's arrays alive.
    return Fitted(weights, replace(kept, weights=weights.copy), stop_reason)


def labelled_dataset(
    labelled: Tokens, templates: Sequence[Template], min_count: int = 1
) -> tuple[Dataset, Targets, Features]:
    """For tokens whose last column is their label."""
    tokens, names, labels = labelled.split_labels()
    data, features = build_dataset(tokens, names, templates, min_count)
    return data, Targets.gold(labels, len(names), tokens.starts), features


def train_model(
    sentences: Iterable[Sequence[Sequence[str]]],
    templates: str,
    optimiser: Optimiser,
    *,
    min_count: int = 1,
    threads: int | None = None,
    report: Callable[[Step], None] = lambda step: None,
) -> Model:
    """Each token is its columns followed by its label; `templates` is a CRF++ template file."""
    tokens = Tokens.of(sentences)
    data, targets, features = labelled_dataset(tokens, parse_templates(templates), min_count)
    fitted = fit(optimiser, data, targets, thread_count(threads), report)
    if fitted.stop_reason is None:
        raise KeyboardInterrupt
    return features.model(fitted.weights)
