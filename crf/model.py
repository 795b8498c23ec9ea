"""The one Model that every trainer makes and every file format reads and writes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.support.arrays import Weights
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import Template, columns_used

MAX_LABELS = 256

CharTable = NDArray[np.uint16]


def check_label_count(count: int) -> None:
    if not 1 <= count <= MAX_LABELS:
        raise HancrfError(f"there are {count:,} labels; a model has from 1 to {MAX_LABELS}")


@dataclass(frozen=True, eq=False)
class Model:
    """A key is a template's text with its macros expanded, as in CRF++. Keys are distinct."""

    labels: tuple[str, ...]
    templates: tuple[Template, ...]
    state_keys: Strings
    state_weights: Weights  # [key, label]
    transition_keys: Strings
    transition_weights: Weights  # [key, previous label, label]
    columns: int = 1
    # What each of the first 65,536 code points was replaced by in training; None for itself.
    char_table: CharTable | None = None
    # How the model was made, as JSON values.
    metadata: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        count = len(self.labels)
        check_label_count(count)
        if len(set(self.labels)) != count:
            raise HancrfError("the model names a label twice")
        if columns_used(self.templates) > self.columns:
            raise HancrfError(f"a template reads beyond the model's {self.columns} column(s)")
        if self.char_table is not None and self.char_table.shape != (1 << 16,):
            raise HancrfError("the model's character table does not have 65,536 entries")
        for name, shape in (
            ("state_weights", (len(self.state_keys), count)),
            ("transition_weights", (len(self.transition_keys), count, count)),
        ):
            weights = np.require(getattr(self, name), np.float32, ["C", "A", "W"])
            if weights.shape != shape:
                raise HancrfError(f"the model's {name} have shape {weights.shape}, not {shape}")
            if not np.isfinite(weights).all():
                raise HancrfError("the model has a weight that is not a finite number")
            object.__setattr__(self, name, weights)

    @property
    def state_templates(self) -> tuple[Template, ...]:
        return tuple(template for template in self.templates if not template.is_transition)

    @property
    def transition_templates(self) -> tuple[Template, ...]:
        return tuple(template for template in self.templates if template.is_transition)

    @property
    def weight_count(self) -> int:
        return self.state_weights.size + self.transition_weights.size

    def in_label_order(self, labels: Sequence[str]) -> Model:
        """The same model, with its weights' columns in this order of its labels."""
        if tuple(labels) == self.labels:
            return self
        if sorted(labels) != sorted(self.labels):
            raise HancrfError(f"the model's labels are {list(self.labels)}, not {list(labels)}")
        return self.relabelled(labels, [self.labels.index(label) for label in labels])

    def relabelled(self, labels: Sequence[str], sources: Sequence[int]) -> Model:
        """A model in which labels[i] has the weights that label number sources[i] has here."""
        return replace(
            self,
            labels=tuple(labels),
            state_weights=self.state_weights.take(sources, axis=1),
            transition_weights=self.transition_weights.take(sources, axis=1).take(sources, axis=2),
        )
