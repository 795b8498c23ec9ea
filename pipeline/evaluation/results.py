"""Several systems scored on one benchmark, with what is needed to cite each figure."""

import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from hancrf.corpora.corpus import Corpus
from hancrf.crf.support.version import VERSION
from hancrf.downloads.bakeoff import TRACKS
from hancrf.downloads.catalogue import DEMO
from hancrf.evaluation.benchmark import Benchmark
from hancrf.evaluation.scoring import Score, ScoredOutput, score
from hancrf.evaluation.significance import (
    LEVEL,
    RESAMPLES,
    Difference,
    Interval,
    f1_interval,
    paired_test,
)
from hancrf.evaluation.systems import System
from hancrf.interop import ready

_BOOK_MSR = {
    "precision": 96.86,
    "recall": 96.64,
    "f1": 96.75,
    "oov_recall": 71.54,
    "iv_recall": 97.33,
}
_TIMING_SECONDS = 0.1
_TIMING_RUNS = 3


@dataclass(frozen=True, eq=False)
class Result:
    system: System
    output: Corpus
    score: Score
    interval: Interval | None
    difference: Difference | None  # from the first system
    speed: float | None  # characters a second
    provenance: dict[str, str]

    @property
    def signature(self) -> str:
        return "|".join(f"{name}:{value}" for name, value in self.provenance.items())


@dataclass(frozen=True, eq=False)
class Evaluation:
    benchmark: Benchmark
    results: list[Result]

    @property
    def published(self) -> dict[str, dict[str, float]]:
        """Others' figures, if they were trained and tested on the same official files."""
        track, corpus = self.benchmark.track, self.benchmark.corpus
        trained = [
            (each.system.made.training.corpus, each.provenance["data"]) for each in self.results
        ]
        if not track or not ((corpus and corpus.official) or (track, "official") in trained):
            return {}
        rows = {"He Han's book, HanLP CRF": _BOOK_MSR} if track == "msr" else {}
        return rows | {"best closed track of 2005": {"f1": TRACKS[track].best_closed_f1}}

    @property
    def notes(self) -> list[str]:
        """What a reader must know before quoting the figures."""
        benchmark, notes = self.benchmark, []
        kinds = {result.provenance["data"] for result in self.results}
        if "stand-in" in kinds or _kind_of_corpus(benchmark) == "stand-in":
            notes.append("The training corpus is a stand-in: these are not SIGHAN 2005 scores.")
        elif benchmark.track and not self.published:
            notes.append(
                "The gold is SIGHAN 2005's, but no model is known to have its official training "
                "set: treat these as stand-in scores."
            )
        if benchmark.corpus and benchmark.track and not benchmark.corpus.official:
            notes.append(
                "The word list, which decides what is OOV, is the official training set's."
            )
        if benchmark.words is None:
            notes.append("No word list was given (--words), so there are no OOV and IV columns.")
        for result in self.results:
            training = result.system.made.training
            # The PKU training text is the same month of People's Daily.
            in_pku = _kind_of_corpus(benchmark) == "demo" and training.corpus == "pku"
            if in_pku or training.checksum == benchmark.gold_checksum:
                notes.append(f"{result.system.name} was trained on this gold's text.")
            if teacher := result.system.made.teacher:
                notes.append(
                    f"{result.system.name} learnt from text model-labelled by {teacher.name}: "
                    "its score is open-track."
                )
        return notes

    def as_json(self) -> dict[str, Any]:
        benchmark = self.benchmark
        return {
            "corpus": benchmark.name,
            "sentences": len(benchmark.gold),
            "bootstrap": {"level": LEVEL, "resamples": RESAMPLES},
            "results": [
                {
                    "name": result.system.name,
                    **result.score.as_json(),
                    "f1_interval": result.interval,
                    "against_first": result.difference and asdict(result.difference),
                    "bytes": result.system.size,
                    "characters_per_second": result.speed and round(result.speed),
                    "signature": result.signature,
                    "provenance": result.provenance,
                }
                for result in self.results
            ],
            "published": [{"name": name, **row} for name, row in self.published.items()],
            "notes": self.notes,
        }


def evaluate(systems: Iterable[System], benchmark: Benchmark) -> Evaluation:
    results: list[Result] = []
    for system in systems:
        output, speed = _timed_cut(system, benchmark.gold)
        scored = score(benchmark.gold, output, benchmark.words)
        tests, provenance = _tests(scored, results), _provenance(system, benchmark)
        results.append(Result(system, output, scored, *tests, speed, provenance))
    return Evaluation(benchmark, results)


def evaluate_outputs(outputs: Iterable[ScoredOutput], benchmark: Benchmark) -> Evaluation:
    """For systems of which nothing is known but how they cut the gold's text."""
    results: list[Result] = []
    for name, output, scored in outputs:
        system = System(name, partial(_as_given, output), None)
        provenance = _provenance(system, benchmark) | {"cut": "unknown"}
        results.append(Result(system, output, scored, *_tests(scored, results), None, provenance))
    return Evaluation(benchmark, results)


def _as_given(output: Corpus, gold: Corpus) -> Corpus:
    return output


def _tests(scored: Score, earlier: list[Result]) -> tuple[Interval | None, Difference | None]:
    counts = scored.sentence_counts
    difference = paired_test(earlier[0].score.sentence_counts, counts) if earlier else None
    return f1_interval(counts), difference


def _timed_cut(system: System, gold: Corpus) -> tuple[Corpus, float]:
    system.cut(gold.take(slice(1)))  # compiling the model is not cutting
    times: list[float] = []
    while len(times) < _TIMING_RUNS and sum(times) < _TIMING_SECONDS:
        start = time.perf_counter()
        output = system.cut(gold)
        times.append(time.perf_counter() - start)
    return output, len(gold.characters) / min(times)


def _provenance(system: System, benchmark: Benchmark) -> dict[str, str]:
    made, training = system.made, system.made.training
    if training.corpus:
        data = _kind_of(training.corpus, bool(training.official))
    elif training.checksum == ready.CORPUS_CHECKSUM:
        data = ready.NAME
    elif training.checksum:
        is_same = training.checksum == benchmark.training_checksum
        data = _kind_of_corpus(benchmark) if is_same else "own"
    else:
        data = "unknown"
    return {
        "gold": benchmark.gold_checksum,
        "words": benchmark.words_checksum or "none",
        "train": training.checksum or "unknown",
        "data": data,
        "preset": "+".join([made.preset or "unknown", *made.extras]),
        **({"raw": made.raw} if made.raw else {}),
        **({"teacher": f"{made.teacher.name}@{made.teacher.checksum}"} if made.teacher else {}),
        **({} if made.seed is None else {"seed": str(made.seed)}),
        "cut": "safeguards" if system.safeguards else "exact",
        "version": made.version or VERSION,
    }


def _kind_of(corpus: str, official: bool) -> str:
    return "demo" if corpus == DEMO else "official" if official else "stand-in"


def _kind_of_corpus(benchmark: Benchmark) -> str:
    corpus = benchmark.corpus
    return _kind_of(corpus.name, corpus.official) if corpus else "own"
