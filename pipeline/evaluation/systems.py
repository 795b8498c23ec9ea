"""Anything that cuts a corpus, with what is known of how it was made."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from hancrf.corpora.corpus import Corpus
from hancrf.interop.files import PathLike
from hancrf.interop.models import exported_size
from hancrf.interop.provenance import Provenance
from hancrf.interop.recognition import locate
from hancrf.segmenting.segmenter import Segmenter, load

Cut = Callable[[Corpus], Corpus]


@dataclass(frozen=True, eq=False)
class System:
    name: str
    cut: Cut
    size: int  # in bytes
    made: Provenance = field(default_factory=Provenance)
    safeguards: bool = False
    retrain: Callable[[Corpus], Cut] | None = None  # the same method, if it is no preset

    @classmethod
    def of_file(
        cls,
        path: PathLike,
        char_table: PathLike | None = None,
        safeguards: bool = False,
        name: str | None = None,
        encoding: str = "utf-8",
    ) -> System:
        segmenter, size = load(path, char_table, encoding), locate(path).stat().st_size
        return cls.of_segmenter(name or os.fspath(path), segmenter, safeguards, size)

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
