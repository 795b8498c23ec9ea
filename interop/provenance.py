"""How a model was made. A native file keeps this record as its JSON metadata."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, TypeVar, get_type_hints

from hancrf.crf.support.errors import HancrfError

Record = TypeVar("Record")

# A model made with any of these cannot be remade from its preset and its corpus alone.
_EXTRAS = ("dev", "fix", "init", "lexicon", "max_size", "raw", "shards", "teacher", "templates")


@dataclass(frozen=True)
class TrainingData:
    sentences: int | None = None
    words: int | None = None
    characters: int | None = None
    checksum: str | None = None
    corpus: str | None = None  # its name in `hancrf data`
    official: bool | None = None


@dataclass(frozen=True)
class TeacherRecord:
    name: str | None = None
    checksum: str | None = None  # of the encoder before it was tuned
    layers: int | None = None
    held_out_f1: int | float | None = None
    model_labelled_characters: int | None = None


@dataclass(frozen=True)
class Provenance:
    """None stands for what was not used, or is not known. Texts are named by their checksums."""

    preset: str | None = None
    version: str | None = None
    seed: int | None = None
    training: TrainingData = TrainingData()
    templates: int | None = None
    lexicon: str | None = None
    fix: str | None = None
    init: bool | None = None
    dev: str | None = None
    raw: str | None = None
    teacher: TeacherRecord | None = None
    max_size: int | None = None
    temperature: int | float | None = None  # what the trained weights were divided by
    shards: int | None = None  # of each model in the mixture, if there were several
    interrupted: bool | None = None

    @classmethod
    def of(cls, metadata: Mapping[str, Any]) -> Provenance:
        """From `Model.metadata`. Entries that this release does not know are passed over."""
        inner = {
            name: _checked(record, metadata[name])
            for name, record in (("training", TrainingData), ("teacher", TeacherRecord))
            if isinstance(metadata.get(name), dict)
        }
        return _checked(cls, {**metadata, **inner})

    def as_metadata(self) -> dict[str, Any]:
        return asdict(self, dict_factory=_without_none)

    @property
    def extras(self) -> list[str]:
        return [name for name in _EXTRAS if getattr(self, name)]


def _checked(record: type[Record], values: Mapping[str, Any]) -> Record:
    types = get_type_hints(record)
    known = {name: value for name, value in values.items() if name in types}
    for name, value in known.items():
        if not isinstance(value, types[name]):
            raise HancrfError(
                f"its record of training has {value!r:.40} for {name}; copy the file again"
            )
    return record(**known)


def _without_none(items: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in items if value not in (None, {})}
