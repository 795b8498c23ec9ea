"""The order in which a segmenter learns from all that the user gave."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import Report
from hancrf.crf.model import Model
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.errors import HancrfError
from hancrf.evaluation.scoring import score
from hancrf.interop.bmes import LABELS
from hancrf.interop.models import exported_size
from hancrf.segmenting.segmenter import Segmenter
from hancrf.segmenting.strength import unit_of
from hancrf.training.adaptation import continuing_from
from hancrf.training.corrections import Corrections
from hancrf.training.fragment_weights import with_bonuses
from hancrf.training.lesson import Lesson
from hancrf.training.presets import Folded, Preset, Setting
from hancrf.training.raw.discovery import Discoveries, discover
from hancrf.training.raw.self_teaching import lesson_of, report_changes, report_words
from hancrf.training.recipe import Recipe
from hancrf.training.rules import LEAST_MAX_SIZE, has_rules, with_rules
from hancrf.training.run import Run
from hancrf.training.teacher.asking import Taught
from hancrf.training.teacher.distilling import after_teaching

_CAUTION_WITH_NO_CORPUS = 0.5  # nothing then overrules a wrong word


class Learnt(NamedTuple):
    model: Model
    temperature: float | None = None  # None if nothing was trained
    is_finished: bool = True  # False after Ctrl-C
    shards: int = 1


@dataclass(frozen=True)
class Course:
    method: Preset
    setting: Setting
    base: Segmenter | None  # which compiles its tables once, however many steps read them
    corrections: Corrections
    dev: Corpus | None
    max_size: int | None
    report: Report
    progress: Callable[[Step], None]

    def from_corpus(self, text: Corpus) -> Learnt:
        return self._run(self._recipe(self._lesson(text)))

    def from_base_alone(self) -> Learnt:
        assert self.base is not None
        model = self.corrections.applied_to(self.base.model)
        if self.max_size is not None and (size := exported_size(model)) > self.max_size:
            raise HancrfError(
                f"this model needs {size:,} bytes, and keys cannot be dropped without the corpus "
                "that they came from; raise --max-size, or train anew"
            )
        return Learnt(model)

    def from_teacher(self, text: Corpus, ask: Callable[[], Taught]) -> tuple[Learnt, Taught]:
        lesson = self._lesson(text)
        recipe = self.method.recipe(lesson, self.setting)  # its refusals come before hours of work
        taught = ask()
        recipe = after_teaching(
            taught, self._recipe, recipe, lesson.text, self.setting, self.progress
        )
        return self._run(recipe), taught

    def from_raw(self, text: Corpus | None, raw: Corpus) -> Learnt:
        if self.base is None:
            assert text is not None
            return self._self_taught(self._lesson(text), raw)
        # A model trained on its own cut, with no corpus to hold it steady, forgets. So the words
        # go straight into its keys, and any annotated text then has the last word.
        before = self._finished_base()
        found = self._discover(before, raw, _CAUTION_WITH_NO_CORPUS)
        informed = replace(self, base=Segmenter(with_bonuses(before, found.words(), found.bonuses)))
        learnt = informed.from_base_alone() if text is None else informed.from_corpus(text)
        report_changes(self.base, Segmenter(learnt.model), raw, self.report)
        return learnt

    def _self_taught(self, lesson: Lesson, raw: Corpus) -> Learnt:
        first = self._run(self._recipe(lesson))
        if not first.is_finished:
            return first
        before = Segmenter(first.model)
        try:
            found = self._discover(before, raw)
            if not len(found):
                return first
            second = self._run(self._recipe(lesson + lesson_of(before, found)))
        except KeyboardInterrupt:
            self.report("stopped: interrupted before the raw text was learnt")
            return first._replace(is_finished=False)
        report_changes(before, Segmenter(second.model), raw, self.report)
        return second

    def _discover(self, segmenter: Segmenter, raw: Corpus, caution: float = 0.0) -> Discoveries:
        self.report("looking for new words in the raw text")
        found = discover(segmenter, raw, self.setting.threads, caution=caution)
        overruled = {*self.corrections.forbidden, *map("".join, self.corrections.fixes)}
        found = found.only(np.array([word not in overruled for word in found.words()], np.bool_))
        report_words(found.broken(), self.report)
        return found

    def _lesson(self, text: Corpus) -> Lesson:
        return Lesson.of(self.method.lines(text))

    def _recipe(self, lesson: Lesson) -> Recipe:
        recipe = self.method.recipe(lesson, self.setting)
        if self.base is None:
            return recipe
        return continuing_from(self.base.model, recipe, lesson.text, self.setting.table)

    def _run(self, recipe: Recipe) -> Learnt:
        dev_score = None if self.dev is None else partial(_f1, self.dev)
        threads, limit = self.setting.threads, self.max_size
        run = Run(recipe, threads, self._finished, limit, dev_score, self.report, self.progress)
        model, is_finished = run.train()
        return Learnt(model, recipe.temperature, is_finished, recipe.shards)

    def _finished(self, model: Model) -> Model:
        model = replace(model, char_table=self.setting.table)
        model = with_rules(model, self._unit) if self._takes_rules else model
        return self.corrections.applied_to(model)

    def _finished_base(self) -> Segmenter:
        """Five labels or more leave no room for the rules."""
        assert self.base is not None
        model = replace(self.base.model, char_table=self.setting.table)
        lacks_rules = (
            self._takes_rules and not has_rules(model) and len(model.labels) <= len(LABELS)
        )
        if lacks_rules:
            return Segmenter(with_rules(model, self._unit))
        return self.base if model.char_table is self.base.model.char_table else Segmenter(model)

    @cached_property
    def _unit(self) -> float:
        return 1.0 if self.base is None else unit_of(self.base.cutter.tables)

    @cached_property
    def _takes_rules(self) -> bool:
        if self.base is not None and has_rules(self.base.model):
            return True
        has_room = self.max_size is None or self.max_size >= LEAST_MAX_SIZE
        return isinstance(self.method, Folded) and has_room

    def report_missing_rules(self) -> None:
        if isinstance(self.method, Folded) and not self._takes_rules:
            self.report(f"the rules for messy text are left out below {LEAST_MAX_SIZE:,} bytes")


def _f1(gold: Corpus, model: Model) -> float:
    return score(gold, Segmenter(model).cut_corpus(gold)).f1
