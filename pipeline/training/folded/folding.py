"""Lays out class and lexicon factors for training, then adds their weights into n-gram keys."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.features.dataset import checked_dataset
from hancrf.crf.features.matrix import Column, feature_matrix
from hancrf.crf.model import CharTable, Model
from hancrf.crf.ngrams import Ngrams, bare_transitions, model_of_ngrams
from hancrf.crf.support.arrays import Flags, Ids, Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.threads import map_in_order
from hancrf.crf.template import MAX_REACH, Template, by_shape, leading_texts_clash, reach_of
from hancrf.interop.bmes import LABELS
from hancrf.training.folded.counts import Statistics, TrainingText
from hancrf.training.folded.factors import Factor, factors_for
from hancrf.training.lesson import Lesson
from hancrf.training.pruning import importance

_ZERO_ROWS = 2 * MAX_REACH + 4  # an absent feature reads one of these for each shift
_ROWS_IN_CACHE_LINE = 4
_LIKELY_GRAM_USES = 0.5  # what a key is worth that the corpus lacks


class _Coded(NamedTuple):
    """One factor's codes, and the templates that read them."""

    templates: list[Template]
    is_lexical: bool
    held_out: Ids  # each sighting's code
    final: Ids  # each key's code


class _Block(NamedTuple):
    """One factor's weights: for each code from 1, a row for each of its templates."""

    templates: list[Template]
    key_rows: Ids  # the first row of each key's code


class _Group(NamedTuple):
    """The templates of one shape."""

    templates: list[Template]
    grams: Ids
    uses: Reals
    blocks: list[_Block]


class _Read(NamedTuple):
    template: Template
    is_lexical: bool
    column: int
    offset: int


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
        self._reads: list[_Read] = []
        self._rows = _ZERO_ROWS
        text = TrainingText(lesson, entries, table, max(reach_of(templates), 1))
        columns: list[Column] = []
        for group in by_shape(foldable(templates)).values():
            self._add_group(text, group, group[0] in for_words_only, len(entries) > 0, columns)
        self.data = checked_dataset(
            text.starts,
            text.stops,
            feature_matrix(columns, np.arange(text.lines, dtype=np.int32), threads),
            np.array([read.template.shift * len(columns) + read.column for read in self._reads]),
            np.array([read.offset for read in self._reads]),
            transitions=np.array([[self._rows]], np.int32),
            shape=(self._rows + len(LABELS), len(LABELS)),
        )

    def reads_without_lexicon(self, templates: Container[Template]) -> Flags:
        """Which of the dataset's reads are these templates' factors that are not lexical."""
        return np.array(
            [each.template in templates and not each.is_lexical for each in self._reads]
        )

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
        self,
        text: TrainingText,
        templates: list[Template],
        only_in_words: bool,
        has_lexicon: bool,
        columns: list[Column],
    ) -> None:
        """Give each factor of these templates a block of weights, and append its column."""
        statistics = text.statistics(templates[0].shape, only_in_words)
        grams, blocks = statistics.final.grams.T, []
        coded = _coded(templates, statistics, only_in_words, has_lexicon, self._threads)
        for readers, is_lexical, held_out, final in coded if len(grams) else []:
            for offset, template in enumerate(readers):
                self._reads.append(_Read(template, is_lexical, len(columns), offset))
            first_rows = self._reserve(max(held_out.max(), final.max()), len(readers))
            sighting_rows = first_rows.take(held_out)
            sighting_rows[0] = 0
            columns.append(Column(statistics.sightings, 0, sighting_rows))
            blocks.append(_Block(readers, first_rows.take(final)))
        uses = statistics.final.seen.astype(np.float32) + _LIKELY_GRAM_USES
        self._groups.append(_Group(templates, grams, uses, blocks))

    def _reserve(self, last_code: int, rows_each: int) -> Ids:
        """Take rows for each code from 1, and say where each code's start. Code 0 has none."""
        first_rows = self._rows + rows_each * np.arange(-1, last_code, dtype=np.int32)
        first_rows[0] = 0
        self._rows += -(-rows_each * int(last_code) // _ROWS_IN_CACHE_LINE) * _ROWS_IN_CACHE_LINE
        return first_rows

    def _fold(self, weights: Reals) -> Iterator[tuple[Ngrams, Reals]]:
        """Each template's keys with the sum of their factors' weights, and their importance."""
        for group in self._groups:
            for template in group.templates:
                summed = np.zeros((len(group.grams), len(LABELS)), np.float32)
                for templates, rows in group.blocks:
                    if template in templates:
                        summed += weights[templates.index(template) :].take(rows, axis=0)
                yield Ngrams(template, group.grams, summed), importance(summed, group.uses)


def _coded(
    group: list[Template],
    statistics: Statistics,
    only_in_words: bool,
    has_lexicon: bool,
    threads: int,
) -> Iterator[_Coded]:
    def codes_of(factor: Factor) -> _Coded:
        templates = [each for each in group if not factor.is_local or 0 in each.rows]
        held_out, final = map(factor.code, (statistics.held_out, statistics.final))
        return _Coded(templates, factor.is_lexical, held_out, final)

    if not only_in_words:
        # The n-gram itself, for those that the text has.
        itself = np.arange(1, statistics.final.grams.shape[1] + 1, dtype=np.int32)
        itself[statistics.gram_of.max() + 1 :] = 0
        yield _Coded(group, False, statistics.gram_of + 1, itself)
    yield from map_in_order(codes_of, factors_for(group[0].shape, has_lexicon), threads)


def _without_keys(template: Template) -> Ngrams:
    grams = np.empty((0, len(template.cells)), np.int32)
    return Ngrams(template, grams, np.empty((0, len(LABELS)), np.float32))
