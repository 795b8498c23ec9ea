"""Trains on a column file with CRF++'s settings, and reports as its crf_learn does."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from hancrf.crf.model import Model
from hancrf.crf.optimisers.lbfgs import Lbfgs
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.threads import thread_count
from hancrf.crf.template import columns_used, parse_templates
from hancrf.crf.training import fit, labelled_dataset
from hancrf.interop.crfpp.column_files import read_labelled
from hancrf.interop.files import PathLike, display_name, read_text

_PENALTIES: dict[str, Literal["l1", "l2"]] = {"CRF": "l2", "CRF-L2": "l2", "CRF-L1": "l1"}


@dataclass(frozen=True)
class Settings:
    """crf_learn's options, in the order in which HanLP's `train` takes them."""

    max_iterations: int = 100_000
    min_count: int = 1
    eta: float = 1e-4
    cost: float = 1.0
    threads: int = 0  # every core
    shrinking_size: int = 20  # only MIRA would use it
    algorithm: str = "CRF"

    def optimiser(self) -> Lbfgs:
        name = self.algorithm.upper().replace("_", "-")
        if name not in _PENALTIES:
            fault = "MIRA is not supported" if name == "MIRA" else f"unknown algorithm {name!r}"
            raise HancrfError(f"{fault}; use -a {' or '.join(_PENALTIES)}")
        return Lbfgs(self.cost, _PENALTIES[name], self.eta, self.max_iterations, count_errors=True)


def learn(
    template_file: PathLike,
    training_file: PathLike,
    settings: Settings,
    report: Callable[[str], None],
    encoding: str = "utf-8",
) -> tuple[Model, bool]:
    """The model, and whether training ran to its end and was not stopped with Ctrl-C."""
    optimiser, threads = settings.optimiser(), thread_count(settings.threads or None)
    templates = parse_templates(read_text(template_file, encoding), display_name(template_file))
    started = time.perf_counter()
    labelled = read_labelled(training_file, encoding)
    try:
        data, targets, features = labelled_dataset(labelled, templates, settings.min_count)
    except HancrfError as error:
        raise HancrfError(f"{display_name(training_file)}: {error}") from None
    count = len(features.labels)
    size = count * (len(features.state_keys) + count * len(features.transition_keys))
    if not size:
        raise HancrfError(f"no feature occurs {settings.min_count} times; lower -f")
    report(f"reading training data: \nDone!{time.perf_counter() - started:.2f} s\n")
    report(f"Number of sentences: {len(labelled)}")
    report(f"Number of features:  {size}")
    report(f"Number of thread(s): {threads}")
    report(f"Freq:                {settings.min_count}")
    report(f"eta:                 {settings.eta:.5f}")
    report(f"C:                   {settings.cost:.5f}")
    report(f"shrinking size:      {settings.shrinking_size}")

    started, losses = time.perf_counter(), [0.0]

    def review(step: Step) -> None:
        wrong_tokens, wrong_sentences = step.errors or (0, 0)
        active = np.count_nonzero(step.weights()) if optimiser.penalty == "l1" else size
        change = abs(losses[-1] - step.loss) / losses[-1] if losses[-1] else 1.0
        losses.append(step.loss)
        report(
            f"iter={int(step.done) - 1} terr={wrong_tokens / len(targets.choices):.5f} "
            f"serr={wrong_sentences / len(labelled):.5f} act={active} "
            f"obj={step.loss:.5f} diff={change:.5f}"
        )

    weights, _, stop_reason = fit(optimiser, data, targets, threads, review)
    if stop_reason:
        report(f"Stopped: {stop_reason}\n\nDone!{time.perf_counter() - started:.2f} s\n")
    # As in CRF++, a model asks only for the columns that its templates read.
    model = replace(features, columns=columns_used(templates) or 1).model(weights)
    return model, stop_reason is not None
