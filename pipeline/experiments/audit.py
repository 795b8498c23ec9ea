"""Cross-validation, and the places where a corpus is probably cut wrongly."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus, positions_in
from hancrf.corpora.reading import Report
from hancrf.crf.support.arrays import Offsets, Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.evaluation.mistakes import Mistake, mistakes_of
from hancrf.evaluation.occurrences import occurrences
from hancrf.evaluation.scoring import score
from hancrf.segmenting.cutter import Cuts
from hancrf.segmenting.segmenter import Segmenter
from hancrf.training.long_lines import in_pieces
from hancrf.training.trainer import train

_CONTEXT_WORDS = 3
# Only the rules for messy text make a model this sure, and a corpus may well have other rules.
_RULED_OUT, _SURPRISE_OF_A_RULE = math.exp(-12), 4.0


class Suspect(NamedTuple):
    """The gold of its mistake is the corpus, and the output that of a model that never saw it."""

    mistake: Mistake
    alike: int  # how many other places have the corpus's cut
    otherwise: Offsets  # the places that have the model's


@dataclass(frozen=True, eq=False)
class Audit:
    fold_f1s: list[float]
    suspects: list[Suspect]  # most likely first


def audit(
    corpus: Corpus, folds: int = 5, threads: int | None = None, report: Report | None = None
) -> Audit:
    corpus = in_pieces(corpus, size=100, longest=1024)  # so that one long line has folds too
    fold_of = _deal(corpus, folds)
    begins_word, probabilities = corpus.begins_word.copy(), np.empty(len(corpus.characters))
    fold_f1s = []
    for fold in range(folds):
        is_held = fold_of == fold
        held, segmenter = corpus.take(is_held), train(corpus.take(~is_held), threads=threads)
        cut = segmenter.cut_corpus(held)
        positions = positions_in(corpus.starts[:-1][is_held], np.diff(held.starts))
        begins_word[positions] = cut.begins_word
        probabilities[positions[held.begins_word]] = _word_probabilities(segmenter, held)
        fold_f1s.append(score(held, cut).f1)
        if report:
            report(f"fold {fold + 1} of {folds}: F1 {fold_f1s[-1]:.2f}")
    output = replace(corpus, begins_word=begins_word)
    return Audit(fold_f1s, _ranked(corpus, output, probabilities[corpus.begins_word]))


def _deal(corpus: Corpus, folds: int) -> Offsets:
    """Each sentence's fold, at random. Copies share one, or a model would know its test."""
    index_of: dict[str, int] = {}
    indices = [index_of.setdefault(text, len(index_of)) for text in corpus.texts()]
    if not 2 <= folds <= len(index_of):
        raise HancrfError(
            f"cannot deal {len(index_of):,} different sentences into {folds:,} folds; "
            "--folds must be 2 or more, with a sentence for each"
        )
    return np.random.default_rng(0).permutation(len(index_of))[indices] % folds


def _word_probabilities(segmenter: Segmenter, text: Corpus) -> Reals:
    """What the model makes of each of the text's own words."""
    bounds = text.word_bounds().astype(np.int32)
    spans = np.stack([bounds[:-1], bounds[1:]], axis=1)
    cuts = Cuts(text.characters, text.starts[:-1], text.starts[1:], spans, text.first_words())
    return segmenter.cutter.word_probabilities(cuts, exact=True)


def _ranked(corpus: Corpus, output: Corpus, probabilities: Reals) -> list[Suspect]:
    mistakes = mistakes_of(corpus, output, _CONTEXT_WORDS)
    places = occurrences(corpus, (cut for each in mistakes for cut in each.stretch))
    counts = Counter(corpus.words())
    suspects = [
        Suspect(each, len(places[each.stretch.gold]) - 1, places[each.stretch.output])
        for each in mistakes
    ]
    return sorted(suspects, key=lambda suspect: -_suspicion(suspect, probabilities, counts))


def _suspicion(suspect: Suspect, probabilities: Reals, counts: Counter[str]) -> float:
    """The weights are a logistic regression's, on errors planted in pku98 and the msr stand-in."""
    own, other = suspect.mistake.stretch
    probability = probabilities[suspect.mistake.first_word :][: len(own)].min()
    surprise = -math.log(probability) if probability > _RULED_OUT else _SURPRISE_OF_A_RULE
    rarest_own, rarest_other = (min(map(counts.__getitem__, cut)) for cut in (own, other))
    evidence = (
        (3.9, 1 + surprise),
        (-1.6, suspect.alike + 0.5),
        (0.7, len(suspect.otherwise) + 0.5),
        (0.27, (rarest_other + 0.5) / (rarest_own - 0.5)),
        (-3.1, len(own) + len(other) - 2),  # a slip changes one gap
        (1.2, sum(map(len, own))),
    )
    return sum(weight * math.log(value) for weight, value in evidence)
