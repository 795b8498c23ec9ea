"""The presets. Their settings were chosen on held-out training text: see docs/accuracy.md."""

from collections.abc import Sequence
from dataclasses import dataclass

from hancrf.corpora.corpus import Corpus
from hancrf.crf.model import CharTable
from hancrf.crf.optimisers.adagrad import Adagrad
from hancrf.crf.optimisers.lbfgs import Lbfgs
from hancrf.crf.optimisers.mixture import Member, Mixture
from hancrf.crf.optimisers.perceptron import Perceptron
from hancrf.crf.optimisers.step import Optimiser
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.template import Template, numbered_template
from hancrf.interop.tasks import HANLP_TEMPLATES
from hancrf.training.folded.folding import Folding, can_fold
from hancrf.training.recipe import Recipe
from hancrf.training.template_recipe import plain_recipe

PRESETS = ("standard", "accurate", "classic", "perceptron")

_PASSES = 5
_WORD_COST = 0.25  # offsets the lexicon's wish to cut a new word into known ones
_LARGE_CORPUS = 1_800_000  # characters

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


@dataclass(frozen=True)
class Folded:
    """A preset that trains with and without the lexicon, and mixes the two."""

    templates: Sequence[Template]
    share_without_lexicon: float  # more of it gives more OOV recall, and less F1
    least_importance: float  # on a large corpus
    for_words_only: Sequence[Template] = ()
    with_lexicon_only: Sequence[Template] = ()

    def recipe(
        self, corpus: Corpus, entries: Corpus, table: CharTable | None, threads: int, seed: int
    ) -> Recipe:
        folding = Folding(corpus, entries, table, self.templates, self.for_words_only, threads)
        plain = [each for each in self.templates if each not in self.with_lexicon_only]
        share, reads = self.share_without_lexicon, folding.reads_without_lexicon(plain)
        members = [
            Member(1 - share, Adagrad(_PASSES, rate=0.3, margin=1.5, seed=seed)),
            Member(share, Adagrad(_PASSES, rate=0.6, margin=3.0, seed=seed + 1), reads),
        ]
        # In a small corpus each key has few uses, yet is met more often in new text.
        scale = min(len(corpus.characters) / _LARGE_CORPUS, 1) ** 0.4
        cut_off = scale * self.least_importance
        return Recipe(
            folding.data, Mixture(members), folding.model, folding.importance, cut_off, _WORD_COST
        )


FOLDED = {
    "standard": Folded(HANLP_TEMPLATES, share_without_lexicon=0.4, least_importance=1.95),
    "accurate": Folded(
        ACCURATE_TEMPLATES,
        share_without_lexicon=0.35,
        least_importance=1.2,
        for_words_only=[each for each in ACCURATE_TEMPLATES if len(each.cells) > 2],
        with_lexicon_only=[each for each in ACCURATE_TEMPLATES if each.rows in ((-2,), (2,))],
    ),
}


def recipe_for(
    preset: str,
    corpus: Corpus,
    entries: Corpus,
    table: CharTable | None,
    templates: Sequence[Template] | None,
    threads: int,
    seed: int,
) -> Recipe:
    """`entries` is the user's lexicon, and `templates` replace the preset's own."""
    if preset in FOLDED and (templates is None or can_fold(templates)):
        folded = FOLDED[preset]
        if templates:
            folded = Folded(templates, folded.share_without_lexicon, folded.least_importance)
        return folded.recipe(corpus, entries, table, threads, seed)
    if len(entries):
        raise HancrfError(
            "--lexicon needs the preset standard or accurate, and templates that are "
            "distinct, distinctly named n-grams with a bare B"
        )
    optimisers: dict[str, Optimiser] = {"classic": Lbfgs(), "perceptron": Perceptron(seed=seed)}
    optimiser = optimisers.get(preset, Adagrad(seed=seed))
    return plain_recipe(corpus, table, templates or HANLP_TEMPLATES, optimiser)
