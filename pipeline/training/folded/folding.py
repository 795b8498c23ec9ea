"""Trains with class and lexicon factors, then adds their weights into plain n-gram keys.

Two models are trained and summed. One has every factor. The other has no lexical ones, and so
keeps what it learns about the words that no lexicon has.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.features.dataset import Dataset
from hancrf.crf.features.matrix import Column, feature_matrix
from hancrf.crf.model import CharTable, Model
from hancrf.crf.ngrams import Ngrams, bare_transitions, model_of_ngrams
from hancrf.crf.support.arrays import Ids, Offsets, Reals
from hancrf.crf.support.threads import map_in_order
from hancrf.crf.template import MAX_REACH, Template, by_shape, leading_texts_clash, reach_of
from hancrf.interop.bmes import LABELS, labels_of
from hancrf.training.folded.counts import Statistics, TrainingText
from hancrf.training.folded.factors import Factor, factors_for
from hancrf.training.pruning import importance

_ZERO_ROWS = 2 * MAX_REACH + 4  # an absent feature reads one of these for each shift
_LIKELY_GRAM_USES = 0.5  # what a key is worth that the corpus lacks


class _Block(NamedTuple):
    """One factor's weights: for each code from 1, a row for each of its templates."""

    templates: list[Template]
    is_lexical: bool
    held_out: Ids  # each sighting's code
    final: Ids  # each key's code

    @property
    def size(self) -> int:
        return len(self.templates) * int(
            max(self.held_out.max(initial=0), self.final.max(initial=0))
        )

    def place_at(self, first_row: int) -> None:
        """Turn each code into its first row of weights, in place to spare memory."""
        for codes in (self.held_out, self.final):
            codes[:] = (first_row + len(self.templates) * (codes - 1)) * (codes > 0)
        self.held_out[0] = 0


class _Group(NamedTuple):
    """The templates of one shape."""

    templates: list[Template]
    grams: Ids
    uses: Reals
    blocks: list[tuple[list[Template], Ids]]  # each block's templates, and each key's first row


def can_fold(templates: Sequence[Template]) -> bool:
    """Whether every key belongs to one n-gram of one template, with a bare B beside them."""
    states = [template for template in templates if not template.is_transition]
    return (
        [template.text for template in templates if template.is_transition] == ["B"]
        and bool(states)
        and all(template.cells for template in states)
        and len({template.rows for template in states}) == len(states)
        and not leading_texts_clash(states)
    )


class Folding:
    def __init__(
        self,
        corpus: Corpus,
        entries: Corpus,
        table: CharTable | None,
        templates: Sequence[Template],
        for_words_only: Sequence[Template],
        threads: int,
    ) -> None:
        """`for_words_only` are the templates that get keys only where a known word has them."""
        self._states = [template for template in templates if not template.is_transition]
        text = TrainingText(corpus, entries, table, max(reach_of(templates), 1))
        columns: list[Column] = []
        reads = []
        self._groups: list[_Group] = []
        self._readers: list[Template | None] = []  # for each read; None where it is lexical
        row = _ZERO_ROWS
        for group in by_shape(self._states).values():
            only_in_words = group[0] in for_words_only
            statistics = text.statistics(group[0].shape, only_in_words)
            blocks = _blocks(group, statistics, only_in_words, len(entries) > 0, threads)
            sightings, grams = statistics.sightings, statistics.final.grams.T
            uses = statistics.final.seen.astype(np.float32) + _LIKELY_GRAM_USES
            del statistics  # the largest arrays, which the next ones can then reuse
            self._groups.append(_Group(group, grams, uses, []))
            for block in blocks if len(grams) else []:
                size = block.size
                block.place_at(row)
                for offset, template in enumerate(block.templates):
                    reads.append((template.shift, len(columns), offset))
                    self._readers.append(None if block.is_lexical else template)
                columns.append(Column(sightings, 0, block.held_out))
                self._groups[-1].blocks.append((block.templates, block.final))
                row += -(-size // 4) * 4

        shifts, indices, offsets = np.array(reads, np.int64).T
        self.data = Dataset(
            starts=text.starts,
            gap=text.gap,
            states=feature_matrix(columns, np.arange(text.lines, dtype=np.int32), threads),
            reads=np.column_stack([shifts * len(columns) + indices, offsets]),
            transitions=np.array([[row]], np.int32),
            labels=labels_of(text.begins_word[: text.lines]).astype(np.uint8),
            shape=(row + len(LABELS), len(LABELS)),
        )

    def reads_without_lexicon(self, templates: Sequence[Template]) -> Offsets:
        """The dataset's reads for these templates' factors that are not lexical."""
        return self.data.reads[[reader in templates for reader in self._readers]]

    def model(self, weights: Reals, least_importance: float) -> Model:
        parts = {}
        for part, importances in self._fold(weights):
            kept = np.flatnonzero(importances >= least_importance)
            grams, rows = part.grams[kept], part.weights.take(kept, axis=0)
            parts[part.template] = Ngrams(part.template, grams, rows)
        matrix = weights[-len(LABELS) :].astype(np.float32)
        return model_of_ngrams(
            LABELS, [*map(parts.__getitem__, self._states), bare_transitions(matrix)]
        )

    def importance(self, weights: Reals) -> Reals:
        return np.concatenate([importances for _, importances in self._fold(weights)])

    def _fold(self, weights: Reals) -> Iterator[tuple[Ngrams, Reals]]:
        """Each template's keys with the sum of their factors' weights, and their importance."""
        for group in self._groups:
            for template in group.templates:
                summed = np.zeros((len(group.grams), len(LABELS)), np.float32)
                for templates, rows in group.blocks:
                    if template in templates:
                        summed += weights[templates.index(template) :].take(rows, axis=0)
                yield Ngrams(template, group.grams, summed), importance(summed, group.uses)


def _blocks(
    group: list[Template],
    statistics: Statistics,
    only_in_words: bool,
    has_lexicon: bool,
    threads: int,
) -> list[_Block]:
    def block_of(factor: Factor) -> _Block:
        templates = [each for each in group if not factor.is_local or 0 in each.rows]
        held_out, final = (
            factor.code(evidence).astype(np.int32)
            for evidence in (statistics.held_out, statistics.final)
        )
        return _Block(templates, factor.is_lexical, held_out, final)

    blocks = list(map_in_order(block_of, factors_for(group[0].shape, has_lexicon), threads))
    if only_in_words:
        return blocks
    # The n-gram itself, for those that the corpus has.
    itself = np.arange(1, statistics.final.grams.shape[1] + 1, dtype=np.int32)
    itself[statistics.gram_of.max() + 1 :] = 0
    return [_Block(group, False, statistics.gram_of + 1, itself), *blocks]
