"""What word lists and fixes gain, for docs/accuracy.md, and cost in Java, for docs/speed.md.

Usage: python benchmarks/dictionaries.py [--speed]

Models are `standard`, and everything about `--lexicon` and `--fix` is cut by real HanLP.
"""

import argparse
import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from page import ACCURACY, PAGE, Rows, Table, times, write_rows

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.corpora.word_lists import read_words
from hancrf.downloads.catalogue import prepare
from hancrf.evaluation.scoring import score
from hancrf.interop.java.bridge import run_hanlp

CORPORA = ("pku98", "msr")
FIXES, DRAWS = 200, 5
JAVA_TURNS = 4

Cuts = Sequence[Sequence[str]]


class Setup(NamedTuple):
    text: Corpus
    gold: Corpus
    base: hancrf.Segmenter
    lists: dict[str, list[str]]
    folder: Path


class WrongCut(NamedTuple):
    sentence: int
    start: int
    words: list[str]  # as they should be


def spans_of(words: Sequence[str], start: int = 0) -> list[tuple[int, int]]:
    return list(pairwise(accumulate(map(len, words), initial=start)))


def f1(gold: Corpus, cuts: Cuts) -> float:
    return score(gold, Corpus.of_sentences(cuts)).f1


def kept_whole(gold: Corpus, cuts: Cuts, entries: list[str]) -> str:
    """Of the gold's words that are entries, each time that they occur."""
    listed, kept = set(entries), []
    for words, cut in zip(gold, cuts, strict=True):
        found = set(spans_of(cut))
        placed = zip(words, spans_of(words), strict=True)
        kept += [span in found for word, span in placed if word in listed]
    return f"{100 * sum(kept) / len(kept):.1f}%"


def in_java(setup: Setup, model: hancrf.Segmenter, lines: list[str]) -> Cuts:
    model.save(setup.folder / "model.bin", "hanlp-bin")
    return run_hanlp([setup.folder / "model.bin"], lines)[0].cuts


def dictionaries(setup: Setup) -> Rows:
    gold, texts = setup.gold, setup.gold.texts()
    plain = setup.base.segment_batch(texts)
    yield ["Change in F1", "`--dict`", "`--force-dict`"]
    for name, words in setup.lists.items():
        row = [name]
        for force in (False, True):
            cuts = setup.base.with_dictionary(words, force=force).segment_batch(texts)
            whole = f", {kept_whole(gold, cuts, words)} whole" if name == "New words" else ""
            row.append(f"{f1(gold, cuts) - f1(gold, plain):+.2f}{whole}")
        yield row


def lexicons(setup: Setup) -> Rows:
    yield ["`--lexicon`", "F1", "New words whole", "`.bin`"]
    models = {"No lexicon": setup.base}
    for name in ("New words", "jieba's list"):
        models[f"{name}, with the corpus"] = hancrf.train(setup.text, lexicon=setup.lists[name])
        models[f"{name}, `--init` alone"] = hancrf.train(init=setup.base, lexicon=setup.lists[name])
    for name, model in models.items():
        cuts = in_java(setup, model, setup.gold.texts())
        yield [
            name,
            f"{f1(setup.gold, cuts):.2f}",
            kept_whole(setup.gold, cuts, setup.lists["New words"]),
            f"{(setup.folder / 'model.bin').stat().st_size / 1e6:.1f} MB",
        ]


def time_in_java(setup: Setup) -> None:
    """The two models take turns in one JVM, and each has its best pass."""
    models = setup.base, hancrf.train(init=setup.base, lexicon=setup.lists["New words"])
    paths = [setup.folder / f"{number}.bin" for number in range(2)]
    for model, path in zip(models, paths, strict=True):
        model.save(path, "hanlp-bin")
    runs = run_hanlp(paths * JAVA_TURNS, setup.gold.texts()[:300], seconds=1.5)
    rates = [max(run.characters_per_second or 0 for run in runs[turn::2]) for turn in range(2)]
    header = ("Export", "Templates", "Speed in HanLP")
    table = Table(PAGE, "lexicon", f"Corpus: `{CORPORA[0]}`.", *header)
    for name, model, rate in zip(("`standard`", "with `--lexicon`"), models, rates, strict=True):
        table.add(name, str(len(model.model.state_templates)), times(rate / rates[0]))


def wrong_cuts(gold: Corpus, cuts: Cuts, neighbours: int) -> Iterator[WrongCut]:
    """Each stretch between two right boundaries that is cut wrongly, with words on each side."""
    for sentence, (words, cut) in enumerate(zip(gold, cuts, strict=True)):
        bounds, found = list(accumulate(map(len, words), initial=0)), set(spans_of(cut))
        found_bounds = {0, *(stop for _, stop in found)}
        shared = [index for index, bound in enumerate(bounds) if bound in found_bounds]
        for first, stop in pairwise(shared):
            if stop > first + 1 or (bounds[first], bounds[stop]) not in found:
                first = max(first - neighbours, 0)
                yield WrongCut(sentence, bounds[first], words[first : stop + neighbours])


def fixes(setup: Setup) -> Rows:
    """Means of several draws from the gold's first half. Its second is the other text."""
    yield ["`--fix`", "Hold alone", "In their sentences", "Change in F1"]
    half = len(setup.gold) // 2
    before = in_java(setup, setup.base, setup.gold.texts())
    for name, neighbours in (("With a word on each side", 1), ("Only the wrong words", 0)):
        wrong = list(wrong_cuts(setup.gold.take(slice(half)), before[:half], neighbours))
        draws = [random.Random(seed).sample(wrong, FIXES) for seed in range(DRAWS)]
        results = [after_fixing(setup, chosen, before, half) for chosen in draws]
        alone, in_place, changes = zip(*results, strict=True)
        change = f"{mean(changes):+.2f}, at worst {min(changes):+.2f}"
        yield [name, f"{mean(alone):.1%}", f"{mean(in_place):.1%}", change]


def after_fixing(setup: Setup, chosen: list[WrongCut], before: Cuts, half: int) -> list[float]:
    """The shares that hold alone and in place, and the change in F1."""
    fixed = hancrf.train(init=setup.base, fix=[" ".join(fix.words) for fix in chosen])
    texts, other = setup.gold.texts(), setup.gold.take(slice(half, None))
    cuts = in_java(setup, fixed, texts + ["".join(fix.words) for fix in chosen])
    alone = mean(cut == fix.words for cut, fix in zip(cuts[len(texts) :], chosen, strict=True))
    in_place = mean(
        set(spans_of(fix.words, fix.start)) <= set(spans_of(cuts[fix.sentence])) for fix in chosen
    )
    change = f1(other, cuts[half : len(texts)]) - f1(other, before[half:])
    return [alone, in_place, change]


def setup_of(name: str, folder: Path) -> Setup:
    named = prepare(name)
    text, gold = read_corpus(named.train), read_corpus(named.gold)
    vocabulary = set(text.words())
    lists = {
        "Training words": sorted(vocabulary),
        "jieba's list": read_words(str(files("jieba") / "dict.txt")),
        "New words": sorted(set(gold.words()) - vocabulary),
    }
    return Setup(text, gold, hancrf.train(text), lists, folder)


def side_by_side(table: Callable[[Setup], Rows], setups: list[Setup]) -> Rows:
    rows = zip(*map(table, setups), strict=True)
    title, first, *others = next(rows)[0]
    yield [title, *(cell for name in CORPORA for cell in (f"{name}: {first}", *others))]
    for parts in rows:
        yield [parts[0][0], *(cell for part in parts for cell in part[1:])]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed", action="store_true", help="only time the exports")
    only_speed = parser.parse_args().speed
    with tempfile.TemporaryDirectory(prefix="hancrf-") as temporary:
        setups = [setup_of(name, Path(temporary)) for name in CORPORA]
        if not only_speed:
            write_rows(ACCURACY, "dictionaries", side_by_side(dictionaries, setups))
            write_rows(ACCURACY, "lexicons", side_by_side(lexicons, setups))
            write_rows(ACCURACY, "fixes", side_by_side(fixes, setups))
        time_in_java(setups[0])
