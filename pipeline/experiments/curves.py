"""Learning curves: the same method trained on growing shares of its corpus."""

from collections.abc import Callable
from functools import partial

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import Report, read_corpus
from hancrf.downloads.catalogue import prepared
from hancrf.evaluation.benchmark import Benchmark
from hancrf.evaluation.results import Result
from hancrf.evaluation.scoring import score
from hancrf.evaluation.systems import Cut, System
from hancrf.training.presets import PRESETS
from hancrf.training.trainer import train

SHARES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2)


def training_corpus(system: System, benchmark: Benchmark) -> Corpus | None:
    """The very sentences that a system was trained on, if they are at hand."""
    checksum = system.made.training.checksum
    if checksum == benchmark.training_checksum:
        return benchmark.training
    if named := prepared(system.made.training.corpus or ""):
        corpus = read_corpus(named.train)
        return corpus if corpus.checksum() == checksum else None
    return None


def learning_curve(
    result: Result, benchmark: Benchmark, report: Report | None = None
) -> list[tuple[float, float]]:
    """(share, F1) pairs that end with the result itself; none if it cannot be trained again."""
    system, gold = result.system, benchmark.gold
    retrain = _method_of(system)
    corpus = training_corpus(system, benchmark) if retrain else None
    if not retrain or not corpus or len(corpus) * SHARES[-1] < 1:
        return []
    if report:
        report(f"training {system.name} on shares of its corpus, for the learning curve")
    # Each share holds the smaller ones, so that the curve shows more data and not other data.
    order = np.random.default_rng(0).permutation(len(corpus))
    points = []
    for share in SHARES:
        if count := int(share * len(corpus)):
            cut = retrain(corpus.take(np.sort(order[:count])))
            points.append((share, score(gold, cut(gold)).f1))
    return [*points, (1.0, result.score.f1)]


def _method_of(system: System) -> Callable[[Corpus], Cut] | None:
    preset, seed = system.made.preset or "", system.made.seed or 0
    if preset not in PRESETS or system.made.extras:
        return system.retrain

    def retrain(corpus: Corpus) -> Cut:
        again = train(corpus, preset=preset, seed=seed)
        return partial(again.cut_corpus, exact=not system.safeguards)

    return retrain
