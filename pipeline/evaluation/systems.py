"""Anything that cuts a corpus, with what is known of how it was made."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hancrf.corpora.corpus import Corpus
from hancrf.crf.model import Model
from hancrf.interop import ready
from hancrf.interop.files import PathLike
from hancrf.interop.models import exported_size, read_opened
from hancrf.interop.provenance import Provenance
from hancrf.interop.recognition import naming, open_model
from hancrf.segmenting.segmenter import Segmenter
from hancrf.tagging.taggers import EntityRecognizer, PosTagger, tagger_of

Cut = Callable[[Corpus], Corpus]


class OpenedModel(NamedTuple):
    """A model of any task, with what a table says of its file."""

    path: Path
    model: Model
    size: int  # in bytes; of a pipe, what it held

    @classmethod
    def of(
        cls, path: PathLike, char_table: PathLike | None = None, encoding: str = "utf-8"
    ) -> OpenedModel:
        with open_model(path) as file:
            size = (file.path if file.path.is_file() else file.plain).stat().st_size
            return cls(Path(path), read_opened(file, char_table, encoding), size)

    @property
    def name(self) -> str:
        return ready.NAME if self.path == ready.FILE else str(self.path)

    def tagger(self) -> PosTagger | EntityRecognizer:
        with naming(self.name):
            return tagger_of(self.model)

    def segmenter(self) -> Segmenter:
        with naming(self.name):
            return Segmenter(self.model)

    def system(self, safeguards: bool = False) -> System:
        return System.of_segmenter(self.name, self.segmenter(), safeguards, self.size)


@dataclass(frozen=True, eq=False)
class System:
    name: str
    cut: Cut
    size: int | None  # in bytes; None if only its output is at hand
    made: Provenance = field(default_factory=Provenance)
    safeguards: bool = False
    retrain: Callable[[Corpus], Cut] | None = None  # the same method, if it is no preset

    @classmethod
    def of_file(
        cls,
        path: PathLike,
        char_table: PathLike | None = None,
        name: str | None = None,
        encoding: str = "utf-8",
    ) -> System:
        system = OpenedModel.of(path, char_table, encoding).system()
        return replace(system, name=name or system.name)

    @classmethod
    def of_segmenter(
        cls, name: str, segmenter: Segmenter, safeguards: bool = False, size: int | None = None
    ) -> System:
        """Its size is that of a native file unless given."""
        return cls(
            name,
            partial(segmenter.cut_corpus, exact=not safeguards),
            exported_size(segmenter.model, "native") if size is None else size,
            Provenance.of(segmenter.model.metadata),
            safeguards,
        )
