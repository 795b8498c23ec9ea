"""Features that are just the templates' keys, as in HanLP and CRF++."""

from collections.abc import Sequence
from dataclasses import replace

from hancrf.crf.features.dataset import feature_counts
from hancrf.crf.features.expansion import build_dataset
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Reals
from hancrf.crf.template import Template
from hancrf.training.pruning import importance


class TemplateKeys:
    def __init__(
        self,
        tokens: Tokens,
        labels: Sequence[str],
        templates: Sequence[Template],
        min_count: int = 1,
    ) -> None:
        self.data, self._features = build_dataset(tokens, labels, templates, min_count)
        self._states = slice(len(labels), len(labels) + len(self._features.state_keys))

    def model(self, weights: Reals, least_importance: float) -> Model:
        model = self._features.model(weights)
        if not least_importance:
            return model
        kept = self.importance(weights) >= least_importance
        return replace(
            model, state_keys=model.state_keys.take(kept), state_weights=model.state_weights[kept]
        )

    def importance(self, weights: Reals) -> Reals:
        return importance(weights[self._states], feature_counts(self.data)[self._states])
