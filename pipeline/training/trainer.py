"""`hancrf.train`: from a corpus to a segmenter."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import Report
from hancrf.crf.model import CharTable, Model
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.arrays import Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.threads import thread_count
from hancrf.crf.support.version import VERSION
from hancrf.evaluation.scoring import score
from hancrf.interop.bmes import BEGINS_WORD
from hancrf.interop.files import PathLike
from hancrf.interop.hanlp.char_table import joint_table
from hancrf.segmenting.segmenter import Segmenter, load
from hancrf.training.adaptation import continuing_from, table_after
from hancrf.training.inputs import CorpusSource, corpus_of, entries_of, templates_of
from hancrf.training.presets import PRESETS, recipe_for
from hancrf.training.pruning import fit_to_size
from hancrf.training.recipe import Recipe

_ITERATIONS_PER_REPORT = 10


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during training. `segmenter` has the model so far."""

    def __init__(self, segmenter: Segmenter) -> None:
        super().__init__()
        self.segmenter = segmenter


def train(
    corpus: CorpusSource,
    *,
    preset: str = "standard",
    template: PathLike | None = None,
    lexicon: PathLike | Iterable[str] | None = None,
    init: PathLike | Segmenter | None = None,
    dev: CorpusSource | None = None,
    max_size: int | None = None,
    threads: int | None = None,
    seed: int = 0,
    format: str | None = None,
    encoding: str = "utf-8",
    report: Report | None = None,
    progress: Callable[[Step], None] | None = None,
) -> Segmenter:
    """Learn from files, folders or lists of words. The options are those of `hancrf train`.

    `max_size` is in bytes of HanLP's .bin. `report` is given lines for the user to read.
    """
    if preset not in PRESETS:
        raise HancrfError(f"unknown preset {preset!r}; choose from {', '.join(PRESETS)}")
    threads = thread_count(threads)
    templates = None if template is None else templates_of(template, encoding)
    entries = entries_of(lexicon, encoding)
    base = init if init is None or isinstance(init, Segmenter) else load(init, None, encoding)
    text = corpus_of(corpus, format, encoding, report)
    held_out = None if dev is None else corpus_of(dev, format, encoding, report)

    table = joint_table() if base is None else table_after(base.model)
    recipe = recipe_for(preset, text, entries, table, templates, threads, seed)
    if base is not None:
        recipe = continuing_from(base.model, recipe, text, table)
    extras = {
        "templates": templates and len(templates),
        "lexicon": len(entries) and entries.checksum(),
        "init": base is not None,
        "dev": held_out and held_out.checksum(),
        "max_size": max_size,
    }
    metadata = {"preset": preset, "version": VERSION, "seed": seed, "training": _facts(text)}
    metadata |= {name: value for name, value in extras.items() if value}
    run = _Run(recipe, table, metadata, held_out, report or (lambda line: None))
    return run.train(threads, max_size, progress or (lambda step: None))


def _facts(corpus: Corpus) -> dict[str, Any]:
    return {
        "sentences": len(corpus),
        "words": int(np.count_nonzero(corpus.begins_word)),
        "characters": len(corpus.characters),
        "checksum": corpus.checksum(),
    }


@dataclass
class _Run:
    recipe: Recipe
    table: CharTable | None
    metadata: dict[str, Any]
    held_out: Corpus | None
    report: Report
    _best: tuple[float, str, Reals] | None = None  # F1 on the held-out text, when, and weights

    def train(
        self, threads: int, max_size: int | None, progress: Callable[[Step], None]
    ) -> Segmenter:
        if max_size is not None:
            # Refuse a size or templates that cannot be exported before the work, not after it.
            self._fit(np.zeros(self.recipe.data.shape, np.float32), max_size)
        last = None
        try:
            for last in self.recipe.optimiser.steps(self.recipe.data, threads):
                progress(last)
                self._review(last)
            assert last is not None
            self.report(f"stopped: {last.stop_reason}")
            if self._best:
                self.report(f"kept {self._best[1]}, the best on the dev text")
            weights = self._best[2] if self._best else last.weights()
            return Segmenter(self._fit(weights, max_size))
        except KeyboardInterrupt:
            if last is None:
                raise
            self.metadata["interrupted"] = True
            raise Interrupted(Segmenter(self._fit(last.weights(), None))) from None

    def _review(self, step: Step) -> None:
        if not step.stop_reason and step.done % (1 if step.planned else _ITERATIONS_PER_REPORT):
            return
        when = f"{'pass' if step.planned else 'iteration'} {step.done:.0f}"
        line = f"{when}: {'loss' if step.planned else 'objective'} {step.loss:,.2f}"
        if self.held_out is not None:
            weights = step.weights()
            cut = Segmenter(self._fit(weights, None)).cut_corpus(self.held_out)
            f1 = score(self.held_out, cut).f1
            line += f", dev F1 {f1:.2f}"
            if self._best is None or f1 >= self._best[0]:
                self._best = f1, when, weights
        self.report(line)

    def _fit(self, weights: Reals, max_size: int | None) -> Model:
        if max_size is None:
            return self._model(weights, self.recipe.least_importance)
        importances = self.recipe.importance(weights)
        return fit_to_size(partial(self._model, weights), importances[importances > 0], max_size)

    def _model(self, weights: Reals, least_importance: float) -> Model:
        model = self.recipe.model_of(weights, least_importance)
        transitions = model.transition_weights - np.float32(self.recipe.word_cost) * BEGINS_WORD
        return replace(
            model, transition_weights=transitions, char_table=self.table, metadata=self.metadata
        )
