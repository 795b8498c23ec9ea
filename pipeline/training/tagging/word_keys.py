"""Features of words and of their traits, and the way from those to keys that HanLP runs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hancrf.crf.features.dataset import feature_counts
from hancrf.crf.features.expansion import build_dataset
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.keys import between, spell_keys
from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Ids, Reals
from hancrf.crf.support.strings import StringIndex, Strings
from hancrf.crf.template import EDGE_NAMES, Template, template_of
from hancrf.interop.tasks import SEPARATOR
from hancrf.training.pruning import importance
from hancrf.training.tagging.lesson import TaggingLesson
from hancrf.training.tagging.spellings import all_spellings
from hancrf.training.tagging.traits import Indices, Trait, trait_values

_TRAIT_NAME = f"U{SEPARATOR}"  # how the keys of traits start, and no user's template does
_EDGES = np.arange(-len(EDGE_NAMES), 0, dtype=np.int32)


class WordKeys:
    """Rows are those of the dataset's weights, where row 0 is zero and stands for none."""

    def __init__(
        self,
        lesson: TaggingLesson,
        templates: Sequence[Template],
        traits: Sequence[Trait],
        min_count: int,
    ) -> None:
        tokens, self._templates = lesson.normalised, tuple(templates)
        self._columns = tokens.columns
        _, first_tokens, words = np.unique(
            tokens.symbols[:, 0], return_index=True, return_inverse=True
        )
        values = trait_values(traits, words, lesson.labels, lesson.last_characters[first_tokens])

        # Each trait is one more column, whose values are spelled as numbers. 0 is for new words.
        zero = len(tokens.vocabulary)
        numbers = Strings.of(map(str, range(int(values.of_words.max(initial=0)) + 2)))
        known = (values.of_tokens < len(numbers) - 1) & ~values.is_new[:, np.newaxis]
        symbols = np.column_stack([tokens.symbols, zero + known * (values.of_tokens + 1)])
        self._vocabulary = Strings.concatenate([tokens.vocabulary, numbers])
        folds = self._trait_templates(traits)
        self.data, self._features = build_dataset(
            Tokens(symbols, tokens.starts, self._vocabulary),
            lesson.label_names,
            [*(each for group in folds.values() for each in group), *templates],
            min_count,
        )
        self._index = StringIndex(self._features.state_keys)
        # A new word has no key that could hold a weight, so its traits must have none.
        row_of = np.arange(self.data.shape[0], dtype=np.int32)
        for template in (each for group in folds.values() for each in group):
            row_of[self._rows(template, np.array([zero], np.int32))] = 0
        np.take(row_of, self.data.states, out=self.data.states, mode="clip")

        cells = np.column_stack([tokens.symbols[first_tokens], zero + 1 + values.of_words])
        self._lay_out_keys(folds, cells, np.bincount(words))
        self._spellings, self._meant = all_spellings(
            self._keys, [each for each in templates if each.cells], lesson.written, tokens
        )

    def _trait_templates(self, traits: Sequence[Trait]) -> dict[Template, list[Template]]:
        """For each template of one word, those of the traits that fold into it."""
        of_word = {each.cells: each for each in self._templates if not each.is_transition}
        folds: dict[Template, list[Template]] = {}
        for column, trait in enumerate(traits, self._columns):
            for row in trait.rows:
                if holder := of_word.get(((row, 0),)):
                    template = template_of([f"{_TRAIT_NAME}{row},{column}:", ""], ((row, column),))
                    folds.setdefault(holder, []).append(template)
        return folds

    def _rows(self, template: Template, symbols: Ids) -> Ids:
        found = self._index.find(spell_keys(template, symbols[:, np.newaxis], self._vocabulary))
        return np.where(found < 0, 0, found + self.data.shape[1])

    def _lay_out_keys(
        self, folds: dict[Template, list[Template]], cells: Ids, frequencies: Indices
    ) -> None:
        """`cells` has each word's columns. Even a word that was too rare for a row gets a key."""
        trained = self._features.state_keys
        plain = np.delete(np.arange(len(trained)), between(trained, _TRAIT_NAME)[0])
        cells = np.vstack([cells, np.repeat(_EDGES[:, np.newaxis], cells.shape[1], axis=1)])
        spelled = [spell_keys(holder, cells[:, :1], self._vocabulary) for holder in folds]
        ids, self._keys = Strings.concatenate([trained.take(plain), *spelled]).numbered()
        self._own_rows = np.zeros(len(self._keys), np.int32)
        self._own_rows[: len(plain)] = plain + self.data.shape[1]
        self._uses = feature_counts(self.data)[self._own_rows]
        self._folded = []  # keys, and the rows that are added to them
        for group, keys in zip(
            folds.values(), ids[len(plain) :].reshape(-1, len(cells)), strict=True
        ):
            self._uses[keys[: len(frequencies)]] = frequencies
            self._folded += [(keys, self._rows(each, cells[:, each.cells[0][1]])) for each in group]

    def _key_weights(self, weights: Reals) -> Reals:
        summed = weights.take(self._own_rows, axis=0)
        for keys, rows in self._folded:
            summed[keys] += weights.take(rows, axis=0)
        return summed

    def model(self, weights: Reals, least_importance: float) -> Model:
        summed = self._key_weights(weights)
        importances = importance(summed, self._uses)[self._meant]
        kept = (importances >= least_importance) & (importances > 0)
        return replace(
            self._features.model(weights),
            templates=self._templates,
            state_keys=self._spellings.take(kept),
            state_weights=summed.take(self._meant[kept], axis=0),
            columns=self._columns,
        )

    def importance(self, weights: Reals) -> Reals:
        return importance(self._key_weights(weights), self._uses)[self._meant]
