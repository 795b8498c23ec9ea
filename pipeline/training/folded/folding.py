"""Lays out class and lexicon factors for training, then adds their weights into n-gram keys."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.features.dataset import Read, checked_dataset
from hancrf.crf.model import CharTable, Model
from hancrf.crf.ngrams import Ngrams, bare_transitions, model_of_ngrams
from hancrf.crf.support.arrays import Ids, Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.threads import map_in_order
from hancrf.crf.template import MAX_REACH, Template, by_shape, leading_texts_clash, reach_of
from hancrf.interop.bmes import LABELS
from hancrf.training.folded.counts import Evidence, TrainingText
from hancrf.training.folded.factors import Factor, factors_for
from hancrf.training.lesson import Lesson
from hancrf.training.pruning import importance

_ZERO_ROWS = 2 * MAX_REACH + 4  # an absent feature reads one of these for each shift
_ROWS_IN_CACHE_LINE = 4
_BLOCK = 1 << 15  # n-grams whose evidence stays in the cache while every factor reads it
_LIKELY_GRAM_USES = 0.5  # what a key is worth that the corpus lacks


class _Group(NamedTuple):
    """The templates of one shape. A column is the n-gram itself, or one of its factors.

    A column has a block of weights: for each code, a row for each template that reads it.
    """

    templates: list[Template]  # in the order of those rows
    widths: list[int]  # how many columns each of them reads
    non_lexical: int  # how many columns are not lexical
    grams: Ids
    uses: Reals
    key_rows: Ids  # [column, key]: the first row of the key's code


def foldable(templates: Sequence[Template]) -> list[Template]:
    """The `U` templates to train. A bias or a repeat can add nothing to the others and `B`."""
    states = [template for template in templates if not template.is_transition]
    distinct = list({each.cells: each for each in states if each.cells}.values())
    if [template.text for template in templates if template.is_transition] != ["B"]:
        fault = "a bare B as their only B template"
    elif not distinct or leading_texts_clash(states):
        fault = "U templates with macros, none of whose names starts another's"
    else:
        return distinct
    raise HancrfError(
        f"the presets standard and accurate need {fault}; mend --template, "
        "or train these templates as they are with --preset classic"
    )


class Folding:
    """A dataset of factors, and the way back from its weights to keys."""

    def __init__(
        self,
        lesson: Lesson,
        entries: Corpus,
        table: CharTable | None,
        templates: Sequence[Template],
        for_words_only: Container[Template],
        threads: int,
    ) -> None:
        """`for_words_only` are the templates that get keys only where a known word has them."""
        self._templates, self._threads = templates, threads
        self._groups: list[_Group] = []
        self._rows = _ZERO_ROWS
        shapes = by_shape(foldable(templates))
        only_in_words = {shape: group[0] in for_words_only for shape, group in shapes.items()}
        text = TrainingText(lesson, entries, table, max(reach_of(templates), 1), only_in_words)
        tables = [
            self._add_group(text, group, only_in_words[shape], has_lexicon=len(entries) > 0)
            for shape, group in shapes.items()
        ]
        reads = [
            Read(index, template.shift, group.widths[offset], offset)
            for index, group in enumerate(self._groups)
            for offset, template in enumerate(group.templates)
        ]
        self.data = checked_dataset(
            text.starts,
            text.stops,
            text.sightings,
            tables,
            reads,
            transitions=np.array([[self._rows]], np.int32),
            shape=(self._rows + len(LABELS), len(LABELS)),
        )

    def widths_without_lexicon(self, templates: Container[Template]) -> list[int]:
        """What narrows the dataset to these templates' columns that are not lexical."""
        return [
            group.non_lexical * (template in templates)
            for group in self._groups
            for template in group.templates
        ]

    def model(self, weights: Reals, least_importance: float) -> Model:
        parts = {each: _without_keys(each) for each in self._templates if not each.is_transition}
        for part, importances in self._fold(weights):
            kept = np.flatnonzero(importances >= least_importance)
            grams, rows = part.grams[kept], part.weights.take(kept, axis=0)
            parts[part.template] = Ngrams(part.template, grams, rows)
        matrix = weights[-len(LABELS) :].astype(np.float32)
        return model_of_ngrams(LABELS, [*parts.values(), bare_transitions(matrix)])

    def importance(self, weights: Reals) -> Reals:
        return np.concatenate([importances for _, importances in self._fold(weights)])

    def _add_group(
        self, text: TrainingText, templates: list[Template], only_in_words: bool, has_lexicon: bool
    ) -> Ids:
        """Give these templates their weights, and return the table [sighting, column] of rows."""
        shape = templates[0].shape
        statistics, factors = text.statistics(shape), factors_for(shape, has_lexicon)
        held_out, final = statistics.held_out, statistics.final
        own = 0 if only_in_words else 1  # columns for the n-gram itself
        table = np.zeros((max(len(held_out), 1), own + len(factors)), np.int32)
        key_rows = np.zeros((own + len(factors), len(final)), np.int32)
        if own:
            table[:, 0], key_rows[0] = statistics.gram_of + 1, np.arange(1, len(final) + 1)
        _fill_codes(factors, held_out, table.T[own:], self._threads)
        _fill_codes(factors, final, key_rows[own:], self._threads)
        table[0] = 0

        templates = sorted(templates, key=lambda template: 0 not in template.rows)
        widths = [
            own + sum(not factor.is_local or 0 in template.rows for factor in factors)
            for template in templates
        ]
        for column, codes in enumerate(zip(table.T, key_rows, strict=True)):
            self._reserve(*codes, rows_each=sum(width > column for width in widths))
        non_lexical = own + sum(not factor.is_lexical for factor in factors)
        uses = final.seen.astype(np.float32) + _LIKELY_GRAM_USES
        self._groups.append(_Group(templates, widths, non_lexical, final.grams.T, uses, key_rows))
        return table

    def _reserve(self, trained: Ids, final: Ids, rows_each: int) -> None:
        """Take rows for each code that training meets, and replace every code by its first row."""
        codes = trained.astype(np.intp)
        is_met = np.zeros(max(codes.max(), final.max(initial=0)) + 1, np.bool_)
        is_met[codes], is_met[0] = True, False
        count = int(np.count_nonzero(is_met))
        first_rows = np.zeros(len(is_met), np.int32)
        first_rows[is_met] = self._rows + rows_each * np.arange(count)
        trained[:], final[:] = first_rows.take(codes), first_rows.take(final)
        self._rows += -(-rows_each * count // _ROWS_IN_CACHE_LINE) * _ROWS_IN_CACHE_LINE

    def _fold(self, weights: Reals) -> Iterator[tuple[Ngrams, Reals]]:
        """Each template's keys with the sum of their factors' weights, and their importance."""
        for group in self._groups:
            for offset, template in enumerate(group.templates):
                summed = np.zeros((len(group.grams), len(LABELS)), np.float32)
                for rows in group.key_rows[: group.widths[offset]]:
                    summed += weights[offset:].take(rows, axis=0)
                yield Ngrams(template, group.grams, summed), importance(summed, group.uses)


def _fill_codes(factors: list[Factor], evidence: Evidence, codes: Ids, threads: int) -> None:
    """`codes` is [factor, n-gram]."""

    def fill(first: int) -> None:
        part = evidence.part(slice(first, first + _BLOCK))
        for factor, row in zip(factors, codes, strict=True):
            row[first : first + len(part)] = factor.code(part)

    list(map_in_order(fill, range(0, len(evidence), _BLOCK), threads))


def _without_keys(template: Template) -> Ngrams:
    grams = np.empty((0, len(template.cells)), np.int32)
    return Ngrams(template, grams, np.empty((0, len(LABELS)), np.float32))
