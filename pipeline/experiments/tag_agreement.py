"""Whether real HanLP tags words, and analyses text, as hancrf does, given the same models."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from hancrf.corpora.tagged_corpus import TaggedCorpus
from hancrf.crf.model import Model
from hancrf.evaluation.tag_scoring import EntityScore, score_tagger
from hancrf.experiments.agreement import SECONDS, Lines, best_speed, is_beyond_bmp, share_of
from hancrf.interop.java.bridge import HANLP_READS, run_analyzer, run_tagger
from hancrf.interop.java.install import find_hanlp
from hancrf.interop.models import write_model
from hancrf.interop.recognition import format_if_model, locate
from hancrf.tagging.analyzer import Analyzer
from hancrf.tagging.taggers import EntityRecognizer, PosTagger

_SHOWN_DIFFERENCES = 5
_CONTEXT_TOKENS = 3
_SHOWN_CHARACTERS = 25


@dataclass(frozen=True)
class TagAgreement:
    heading: list[str]
    places: Sequence[str]
    ours: Sequence[str]  # for each line, its tokens with spaces between
    theirs: Sequence[str]
    figures: list[str]

    def differences(self) -> list[tuple[str, str, str]]:
        rows = zip(self.places, self.ours, self.theirs, strict=True)
        return [(place, ours, theirs) for place, ours, theirs in rows if ours != theirs]

    def report(self) -> Iterator[str]:
        yield from self.heading
        differences = self.differences()
        yield f"Lines alike: {share_of(len(self.ours) - len(differences), len(self.ours))}"
        for place, *lines in differences[:_SHOWN_DIFFERENCES]:
            ours, theirs = (line.split(" ") for line in lines)
            pairs = enumerate(zip(ours, theirs, strict=False))
            first = next((at for at, (one, other) in pairs if one != other), 0)
            around = slice(max(first - _CONTEXT_TOKENS, 0), first + _CONTEXT_TOKENS + 1)
            yield f"{place.capitalize()}:"
            yield f"  hancrf: {' '.join(ours[around])}"
            yield f"  HanLP:  {' '.join(theirs[around])}"
        yield from self.figures


def cross_check_tagger(
    tagger: PosTagger | EntityRecognizer, path: Path, gold: TaggedCorpus
) -> TagAgreement:
    """Both label the gold's own words, and each scores itself."""
    words, tags = gold.words.words(), gold.tags.tolist()
    ranges = list(pairwise(gold.words.first_words().tolist()))
    sentences = [(words[first:stop], tags[first:stop]) for first, stop in ranges]
    gold = gold.without_one_word_compounds()
    with tempfile.TemporaryDirectory(prefix="hancrf-") as folder:
        (served,), title = _served([(path, tagger.model)], Path(folder))
        run = run_tagger(served, tagger.task.code, sentences, "\n".join(gold.lines()))

    def spelled(words: list[str], labels: list[str]) -> str:
        return " ".join(map("/".join, zip(words, labels, strict=True)))

    labels, score = tagger.label_names(tagger.label_corpus(gold)), score_tagger(tagger, gold)
    if isinstance(score, EntityScore):
        own = {kind: list(counts.rates()) for kind, counts in score.by_type.items()}
    else:
        own = {"accuracy": [score.headline]}
    return TagAgreement(
        [title],
        [gold.words.place(at) for at in range(len(gold))],
        [spelled(words[first:stop], labels[first:stop]) for first, stop in ranges],
        [spelled(each, found) for (each, _), found in zip(sentences, run.labels, strict=True)],
        [f"hancrf: {_scores(own)}", f"HanLP:  {_scores(run.scores)}"],
    )


def cross_check_analyzer(analyzer: Analyzer, paths: Sequence[Path], lines: Lines) -> TagAgreement:
    """`paths` are its models' files. Lines beyond the BMP, which Java cuts otherwise, go."""
    kept = [(place, text) for place, text in lines if not is_beyond_bmp(text)]
    texts = [text for _, text in kept]
    models = [each.model for each in (analyzer.segmenter, analyzer.pos, analyzer.ner) if each]
    with tempfile.TemporaryDirectory(prefix="hancrf-") as folder:
        served, title = _served(list(zip(paths, models, strict=True)), Path(folder))
        run = run_analyzer(served, texts, SECONDS)
    heading, figures = [title], []
    if apart := len(lines) - len(kept):
        heading.append(f"Lines beyond the BMP, left out: {apart:,}")
    ours = [str(each) for each in analyzer.analyze_batch(texts, exact=True)]
    others = np.flatnonzero(run.char_table != analyzer.char_table)[:_SHOWN_CHARACTERS]
    if ours != run.analyses and len(others):
        heading.append(f"Character tables differ in: {' '.join(map(chr, others))}")
    if texts:
        speed = best_speed(partial(analyzer.analyze, exact=True), texts)
        figures.append(
            f"Speed, one thread: hancrf {speed:,.0f} characters/s, "
            f"HanLP {run.characters_per_second:,.0f}"
        )
    return TagAgreement(heading, [place for place, _ in kept], ours, run.analyses, figures)


def _served(models: list[tuple[Path, Model]], folder: Path) -> tuple[list[Path], str]:
    """Each model's own file if HanLP can read it as a CRF, or else its export; and a heading."""
    jar = find_hanlp().jar  # before an export that would be for nothing
    served, names = [], []
    for number, (path, model) in enumerate(models):
        kind = format_if_model(locate(path))
        if kind in HANLP_READS and kind != "hanlp-perceptron":
            served.append(locate(path))
            names.append(str(served[-1]))
        else:
            served += write_model(model, folder / f"{number}.bin")
            names.append(f"{path} exported as .bin")
    return served, f"HanLP: {jar}, running {', '.join(names)}"


def _scores(scores: dict[str, list[float]]) -> str:
    def fields(rates: list[float]) -> str:
        names = ("P:", "R:", "F1:") if len(rates) > 1 else ("",)
        return " ".join(f"{name}{rate:.2f}" for name, rate in zip(names, rates, strict=True))

    return "; ".join(f"{name} {fields(rates)}" for name, rates in sorted(scores.items()))
