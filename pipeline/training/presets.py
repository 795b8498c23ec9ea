"""The presets. Their settings were chosen on held-out training text: see docs/accuracy.md."""

from collections.abc import Sequence

from hancrf.corpora.corpus import Corpus
from hancrf.crf.errors import HancrfError
from hancrf.crf.model import CharTable
from hancrf.crf.optimisers.adagrad import Adagrad
from hancrf.crf.optimisers.lbfgs import Lbfgs
from hancrf.crf.optimisers.mixture import Member, Mixture
from hancrf.crf.optimisers.perceptron import Perceptron
from hancrf.crf.template import Template
from hancrf.interop.rewriting import HANLP_TEMPLATES, numbered_template
from hancrf.training.folding import Folding, can_fold
from hancrf.training.plain import plain_recipe
from hancrf.training.recipe import Recipe

PRESETS = ("standard", "accurate", "classic", "perceptron")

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

_PASSES = 5
_SHARE_WITHOUT_LEXICON = 0.4
_LEAST_IMPORTANCE = 1.9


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
    for_words_only = []
    if templates is None and preset == "accurate":
        templates = ACCURATE_TEMPLATES
        for_words_only = [template for template in templates if len(template.cells) > 2]
    templates = templates or HANLP_TEMPLATES
    plain = {"classic": Lbfgs(), "perceptron": Perceptron(seed=seed)}.get(preset)
    if plain or not can_fold(templates):
        if len(entries):
            raise HancrfError(
                "--lexicon needs the preset standard or accurate, and templates that are "
                "distinct, distinctly named n-grams with a bare B"
            )
        return plain_recipe(corpus, table, templates, plain or Adagrad(seed=seed))  # type: ignore[arg-type]
    folding = Folding(corpus, entries, table, templates, for_words_only, threads)
    with_lexicon = Adagrad(_PASSES, rate=0.3, margin=1.5, seed=seed)
    without = Adagrad(_PASSES, rate=0.6, margin=3.0, seed=seed + 1)
    members = [
        Member(1 - _SHARE_WITHOUT_LEXICON, with_lexicon),
        Member(_SHARE_WITHOUT_LEXICON, without, folding.reads_without_lexicon),
    ]
    return Recipe(
        folding.data, Mixture(members), folding.model, folding.importance, _LEAST_IMPORTANCE
    )
