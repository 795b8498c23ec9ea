"""The presets. Their settings were chosen on held-out training text: see docs/accuracy.md."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from hancrf.corpora.corpus import Corpus
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.model import CharTable
from hancrf.crf.optimisers.adagrad import Adagrad
from hancrf.crf.optimisers.lbfgs import Lbfgs
from hancrf.crf.optimisers.mixture import Member, Mixture
from hancrf.crf.optimisers.perceptron import Perceptron
from hancrf.crf.optimisers.step import Optimiser
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.template import Template, numbered_template
from hancrf.interop.bmes import LABELS
from hancrf.interop.hanlp.char_table import normalise
from hancrf.interop.tasks import HANLP_TEMPLATES
from hancrf.training.folded.folding import Folding
from hancrf.training.lesson import Lesson
from hancrf.training.long_lines import as_one_line, in_pieces
from hancrf.training.recipe import Recipe
from hancrf.training.template_keys import TemplateKeys

_LARGE_CORPUS = 1_800_000  # characters
_TINY_CORPUS = 1000  # too few to be cut into pieces, from which line ends are learnt
_WITH_LEXICON = Adagrad(passes=5, rate=0.3, margin=1.5)
_WITHOUT_LEXICON = Adagrad(passes=5, rate=0.6, margin=3.0)
# Each shard costs a little accuracy, and the less text it has the more.
_CHARACTERS_PER_SHARD, _MOST_SHARDS = 3_000_000, 4
_TEMPERATURE = 1.85  # at which confidences are right on average, on held-out text
_FAR_ROWS = ((-2,), (2,))

# Shortest first, the order in which HanLP cannot confuse their keys.
_ACCURATE_ROWS = (
    *((row,) for row in range(-2, 3)),
    *((row, row + 1) for row in range(-2, 2)),
    (-1, 1),
    *(tuple(range(row, row + 3)) for row in range(-2, 1)),
    *(tuple(range(row, row + 4)) for row in range(-2, 0)),
)
ACCURATE_TEMPLATES = (
    *(
        numbered_template(index, tuple((row, 0) for row in rows))
        for index, rows in enumerate(_ACCURATE_ROWS)
    ),
    Template.parse("B"),
)


class Setting(NamedTuple):
    """What the user gives a preset beside the text."""

    table: CharTable | None
    entries: Corpus = Corpus.of_sentences([])  # of a lexicon
    threads: int = 1
    seed: int = 0
    pass_threads: int = 2  # the most that the passes may use; unlike `threads`, it moves the model


@dataclass(frozen=True)
class Folded:
    """Trains two models and mixes them. One has every factor. The other has no lexical ones, and
    so keeps what it learns about the words that no lexicon has."""

    templates: Sequence[Template]
    share_without_lexicon: float  # more of it gives more OOV recall, and less F1
    least_importance: float  # on a large corpus
    is_wide: bool = False  # its long n-grams and far characters serve only the lexicon
    word_cost: float = 0.25  # offsets the lexicon's wish to cut a new word into known ones
    with_lexicon: Adagrad = _WITH_LEXICON
    without_lexicon: Adagrad = _WITHOUT_LEXICON

    def lines(self, corpus: Corpus) -> Corpus:
        return in_pieces(corpus, size=100, longest=1024)

    def recipe(self, lesson: Lesson, setting: Setting) -> Recipe:
        long = [each for each in self.templates if self.is_wide and len(each.cells) > 2]
        near = [each for each in self.templates if not self.is_wide or each.rows not in _FAR_ROWS]
        folding = Folding(
            lesson, setting.entries, setting.table, self.templates, long, setting.threads
        )
        share, widths = self.share_without_lexicon, folding.widths_without_lexicon(near)
        size, seed = len(lesson.text.characters), setting.seed
        shards = max(1, min(setting.pass_threads // 2, size // _CHARACTERS_PER_SHARD, _MOST_SHARDS))
        members = [
            Member(1 - share, replace(self.with_lexicon, seed=seed, shards=shards)),
            Member(share, replace(self.without_lexicon, seed=seed + 1, shards=shards), widths),
        ]
        # In a small corpus each key has few uses, yet is met more often in new text.
        scale = min(size / _LARGE_CORPUS, 1) ** 0.4
        return Recipe(
            folding.data,
            lesson.targets(),
            Mixture(members),
            folding,
            least_importance=scale * self.least_importance,
            word_cost=self.word_cost,
            temperature=_TEMPERATURE,
            shards=shards,
        )


@dataclass(frozen=True)
class Classic:
    """HanLP's recipe."""

    templates: Sequence[Template] = HANLP_TEMPLATES

    def lines(self, corpus: Corpus) -> Corpus:
        # A paragraph stays whole, so that the objective is CRF++'s.
        return in_pieces(corpus, size=100, longest=2000)

    def recipe(self, lesson: Lesson, setting: Setting) -> Recipe:
        return template_recipe(lesson, setting, self.templates, Lbfgs())


@dataclass(frozen=True)
class AveragedPerceptron:
    templates: Sequence[Template] = HANLP_TEMPLATES

    def lines(self, corpus: Corpus) -> Corpus:
        # Any change in its steps moves its F1, so it takes no notice of the corpus's own lines.
        is_tiny = len(corpus.characters) < _TINY_CORPUS
        return in_pieces(corpus if is_tiny else as_one_line(corpus), size=40, longest=80)

    def recipe(self, lesson: Lesson, setting: Setting) -> Recipe:
        recipe = template_recipe(lesson, setting, self.templates, Perceptron(seed=setting.seed))
        return recipe._replace(temperature=4.0)


def template_recipe(
    lesson: Lesson, setting: Setting, templates: Sequence[Template], optimiser: Optimiser
) -> Recipe:
    # HanLP applies its table twice to training text, which matters for 23 characters.
    points = normalise(normalise(lesson.text.characters, setting.table), setting.table)
    keys = TemplateKeys(Tokens.of_characters(points, lesson.text.starts), LABELS, templates)
    return Recipe(keys.data, lesson.targets(), optimiser, keys)


Preset = Folded | Classic | AveragedPerceptron

PRESETS: dict[str, Preset] = {
    "standard": Folded(HANLP_TEMPLATES, share_without_lexicon=0.4, least_importance=2.0),
    "accurate": Folded(
        ACCURATE_TEMPLATES, share_without_lexicon=0.35, least_importance=1.2, is_wide=True
    ),
    "classic": Classic(),
    "perceptron": AveragedPerceptron(),
}


def preset_named(name: str, templates: Sequence[Template] | None = None) -> Preset:
    if name not in PRESETS:
        raise HancrfError(f"unknown preset {name!r}; choose from {', '.join(PRESETS)}")
    return replace(PRESETS[name], templates=templates) if templates else PRESETS[name]
