"""The options of `train` that every task has, and what its model records of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from hancrf.corpora.reading import Report
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.threads import thread_count
from hancrf.crf.support.version import VERSION
from hancrf.downloads.catalogue import NamedCorpus
from hancrf.interop.files import PathLike
from hancrf.interop.provenance import Provenance, TrainingData


@dataclass(frozen=True)
class Options:
    corpus: Any
    preset: str
    template: PathLike | None
    init: Any
    dev: Any
    max_size: int | None
    given_threads: int | None
    seed: int
    format: str | None
    encoding: str
    report: Report
    progress: Callable[[Step], None]

    @property
    def threads(self) -> int:
        return thread_count(self.given_threads)

    def provenance(self, data: TrainingData | None, is_finished: bool) -> Provenance:
        """With no `data` nothing was trained, so there is no preset to name."""
        made = Provenance(
            init=self.init is not None or None,
            max_size=None if self.max_size is None else int(self.max_size),
            interrupted=not is_finished or None,
        )
        if data is None:
            return made
        if isinstance(self.corpus, NamedCorpus):
            data = replace(data, corpus=self.corpus.name, official=self.corpus.official)
        return replace(made, preset=self.preset, version=VERSION, seed=self.seed, training=data)
