"""Trains a CRF for any labelling task."""

from collections.abc import Callable, Iterable, Sequence

from hancrf.crf.features.expansion import build_dataset
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.model import Model
from hancrf.crf.optimisers.step import Optimiser, Step
from hancrf.crf.support.threads import thread_count
from hancrf.crf.template import parse_templates


def train_model(
    sentences: Iterable[Sequence[Sequence[str]]],
    templates: str,
    optimiser: Optimiser,
    *,
    min_count: int = 1,
    threads: int | None = None,
    report: Callable[[Step], None] | None = None,
) -> Model:
    """Each token is its columns followed by its label; `templates` is a CRF++ template file."""
    labelled = Tokens.of(sentences).split_labels()
    data, features = build_dataset(*labelled, parse_templates(templates), min_count)
    for step in optimiser.steps(data, thread_count(threads)):
        if report:
            report(step)
    return features.model(step.weights())
