"""The taggers' presets. Their settings were chosen on held-out training text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hancrf.crf.optimisers.adagrad import Adagrad
from hancrf.crf.optimisers.lbfgs import Lbfgs
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.template import Cells, Template, numbered_template
from hancrf.interop.tasks import ENTITIES, PARTS_OF_SPEECH, SEPARATOR, Task
from hancrf.training.recipe import Recipe
from hancrf.training.tagging.lesson import TaggingLesson
from hancrf.training.tagging.traits import Trait, last_character, ranked_label, usual_labels
from hancrf.training.tagging.word_keys import WordKeys
from hancrf.training.template_keys import TemplateKeys

_LARGE_CORPUS = 1_000_000  # words
_SMALL_CORPUS = 200_000  # in which even a key that is seen once gets weights

_WORD, _FIRST, _FIRST_TWO, _LAST, _LAST_TWO = range(PARTS_OF_SPEECH.columns)
_TAG = 1


def _templates(*cells: Cells) -> tuple[Template, ...]:
    """Give the shortest first: in that order HanLP cannot confuse their keys."""
    states = (
        numbered_template(index, each, [*[SEPARATOR] * (len(each) - 1), ""])
        for index, each in enumerate(cells)
    )
    return (*states, Template.parse("B"))


@dataclass(frozen=True)
class Folded:
    templates: Sequence[Template]
    traits: Sequence[Trait]
    optimiser: Adagrad
    least_importance: float  # on a large corpus
    compound_bonus: float = 0.0  # for each word in one; likelihood alone finds too few

    def recipe(self, lesson: TaggingLesson, seed: int) -> Recipe:
        size = len(lesson.labels)
        keys = WordKeys(lesson, self.templates, self.traits, 1 if size < _SMALL_CORPUS else 2)
        optimiser = replace(self.optimiser, seed=seed)
        least_importance = self.least_importance * min(size / _LARGE_CORPUS, 1) ** 0.5
        return Recipe(keys.data, lesson.targets(), optimiser, keys, least_importance)


@dataclass(frozen=True)
class Classic:
    """HanLP's recipe, which learns from words as they are written."""

    templates: Sequence[Template]
    min_count: int

    def recipe(self, lesson: TaggingLesson, seed: int) -> Recipe:
        keys = TemplateKeys(lesson.written, lesson.label_names, self.templates, self.min_count)
        return Recipe(keys.data, lesson.targets(), Lbfgs(), keys)


Preset = Folded | Classic

PRESETS: dict[Task, dict[str, Preset]] = {
    PARTS_OF_SPEECH: {
        "standard": Folded(
            _templates(
                *(((row, _WORD),) for row in (-1, 0, 1)),
                *(((0, affix),) for affix in (_FIRST, _FIRST_TWO, _LAST, _LAST_TWO)),
                ((-1, _LAST),),
                ((1, _FIRST),),
                ((1, _LAST),),
                ((-1, _WORD), (0, _WORD)),
                ((0, _WORD), (1, _WORD)),
            ),
            [*(Trait(ranked_label(rank)) for rank in range(3)), Trait(usual_labels)],
            Adagrad(passes=4, rate=0.7, margin=3.0),
            least_importance=3.2,
        ),
        "classic": Classic(PARTS_OF_SPEECH.templates, min_count=10),
    },
    ENTITIES: {
        "standard": Folded(
            _templates(
                *(((row, column),) for column in (_WORD, _TAG) for row in (-1, 0, 1)),
                ((-1, _TAG), (0, _TAG)),
                ((0, _TAG), (1, _TAG)),
                ((0, _WORD), (0, _TAG)),
            ),
            [Trait(last_character), Trait(usual_labels)],
            Adagrad(passes=6, rate=0.6, margin=2.0),
            least_importance=0.3,
            compound_bonus=0.5,
        ),
        "classic": Classic(ENTITIES.templates, min_count=1),
    },
}


def preset_named(task: Task, name: str, templates: Sequence[Template] | None) -> Preset:
    presets = PRESETS[task]
    if name not in presets:
        raise HancrfError(
            f"--task {task.code} has no preset {name!r}; choose {' or '.join(presets)}"
        )
    return replace(presets[name], templates=templates) if templates else presets[name]
