"""The tables of docs/dictionaries.md. Run it with the corpora wanted, or none for pku98 and msr.

Models are `standard`, and everything about `--lexicon` and `--fix` is cut by real HanLP.
"""

import random
import sys
import tempfile
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from timing import hancrf_command, process_cost

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.corpora.word_lists import read_words
from hancrf.downloads.catalogue import prepare
from hancrf.evaluation.scoring import score
from hancrf.interop.java.bridge import run_hanlp

FIXES, DRAWS = 200, 5
JAVA_TURNS = 4

Rows = Iterator[list[str]]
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
    yield [f"F1 {f1(gold, plain):.2f} with no list", "Entries", "`--dict`", "`--force-dict`"]
    for name, words in setup.lists.items():
        row = [name, f"{len(words):,}"]
        for force in (False, True):
            cuts = setup.base.with_dictionary(words, force=force).segment_batch(texts)
            whole = f", {kept_whole(gold, cuts, words)} whole" if name == "New words" else ""
            row.append(f"{f1(gold, cuts) - f1(gold, plain):+.2f}{whole}")
        yield row


def lexicons(setup: Setup) -> Rows:
    yield ["In HanLP", "F1", "New words whole", "`.bin`", "Templates"]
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
            str(len(model.model.state_templates)),
        ]


def java_speed(setup: Setup) -> Rows:
    """The two models take turns in one JVM, and each has its best pass."""
    yield ["Templates", "Characters a second in HanLP"]
    models = setup.base, hancrf.train(init=setup.base, lexicon=setup.lists["New words"])
    paths = [setup.folder / f"{number}.bin" for number in range(2)]
    for model, path in zip(models, paths, strict=True):
        model.save(path, "hanlp-bin")
    runs = run_hanlp(paths * JAVA_TURNS, setup.gold.texts()[:300], seconds=1.5)
    for number, model in enumerate(models):
        best = max(run.characters_per_second or 0 for run in runs[number::2])
        yield [str(len(model.model.state_templates)), f"{best / 1e6:.2f} M"]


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
    yield [f"{FIXES} fixes, in HanLP", "Hold alone", "In their sentences", "Other F1", "Command"]
    half = len(setup.gold) // 2
    before = in_java(setup, setup.base, setup.gold.texts())
    setup.base.save(setup.folder / "base")
    for name, neighbours in (("With a word on each side", 1), ("Only the wrong words", 0)):
        wrong = list(wrong_cuts(setup.gold.take(slice(half)), before[:half], neighbours))
        draws = [random.Random(seed).sample(wrong, FIXES) for seed in range(DRAWS)]
        results = [after_fixing(setup, chosen, before, half) for chosen in draws]
        alone, in_place, changes, seconds = zip(*results, strict=True)
        change = f"{mean(changes):+.2f}, at worst {min(changes):+.2f}"
        yield [name, f"{mean(alone):.1%}", f"{mean(in_place):.1%}", change, f"{min(seconds):.1f} s"]


def after_fixing(
    setup: Setup, chosen: list[WrongCut], before: Cuts, half: int
) -> tuple[float, float, float, float]:
    """The shares that hold alone and in place, the change in F1, and the command's seconds."""
    base, listed, fixed = (setup.folder / name for name in ("base", "fixes.txt", "fixed"))
    listed.write_text("".join(" ".join(fix.words) + "\n" for fix in chosen), "utf-8")
    cost = process_cost(hancrf_command("train", "--init", base, "--fix", listed, "-o", fixed))
    texts, other = setup.gold.texts(), setup.gold.take(slice(half, None))
    cuts = in_java(setup, hancrf.load(fixed), texts + ["".join(fix.words) for fix in chosen])
    alone = mean(cut == fix.words for cut, fix in zip(cuts[len(texts) :], chosen, strict=True))
    in_place = mean(
        set(spans_of(fix.words, fix.start)) <= set(spans_of(cuts[fix.sentence])) for fix in chosen
    )
    change = f1(other, cuts[half : len(texts)]) - f1(other, before[half:])
    return alone, in_place, change, cost.seconds


def setup_of(name: str, folder: Path) -> Setup:
    named = prepare(name)
    text, gold = read_corpus(named.train), read_corpus(named.gold)
    vocabulary = set(text.words())
    lists = {
        "Training words": sorted(vocabulary),
        "jieba's list": read_words(str(files("jieba") / "dict.txt")),
        "New words": sorted(set(gold.words()) - vocabulary),
    }
    print(f"{named.title}\n")
    return Setup(text, gold, hancrf.train(text), lists, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="hancrf-") as temporary:
        for corpus in sys.argv[1:] or ("pku98", "msr"):
            prepared = setup_of(corpus, Path(temporary))
            for table in (dictionaries, lexicons, java_speed, fixes):
                for number, cells in enumerate(table(prepared)):
                    print("|", " | ".join(cells), "|", flush=True)
                    if not number:
                        print("|" + "---|" * len(cells))
                print()
