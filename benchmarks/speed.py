"""Times segmenting beside HanLP, CRF++, python-crfsuite, rjieba and jieba.

It writes its tables into docs/speed.md, and the chart beside that page.
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import peers
import rjieba
from inputs import dictionary_words, queries_of, unseen_lines, write_lines, write_shuffled
from matplotlib.figure import Figure
from page import Table, parser_of, times, write_block
from timing import best_seconds, hancrf_command, in_turns, process_cost

import hancrf
from hancrf.corpora.reading import read_corpus
from hancrf.downloads.catalogue import NamedCorpus, prepare
from hancrf.hanlp import CRFLexicalAnalyzer
from hancrf.interop import ready
from hancrf.interop.java.install import find_hanlp
from hancrf.interop.models import read_model

PRESETS = ("classic", "standard", "accurate")
QUERY_LENGTH, ROUNDS = 8, 11
DICTIONARY_WORDS, LARGE_BATCH_MEGABYTES = 100_000, 50
LINES, QUERIES, BATCH = "line by line", f"{QUERY_LENGTH}-character queries", "`segment_batch`"
STANDARD, RJIEBA = "hancrf `standard`", f"rjieba {version('rjieba')}"


class Setup(NamedTuple):
    """One way to run hancrf."""

    name: str
    model: Path
    dictionary: Path | None = None

    def load(self) -> hancrf.Segmenter:
        segmenter = hancrf.load(self.model)
        return segmenter.with_dictionary(self.dictionary) if self.dictionary else segmenter

    def command(self, source: Path, output: Path) -> list[str]:
        words = ["--dict", self.dictionary] if self.dictionary else []
        return hancrf_command("segment", "-m", self.model, *words, source, "-o", output)


class Rate(NamedTuple):
    system: str
    use: str
    characters_per_second: float
    megabytes: float | None = None


def cut_each(cut: Callable[[str], object], texts: list[str]) -> None:
    for text in texts:
        cut(text)


def python_rates(setups: list[Setup], lines: list[str], folder: Path) -> list[Rate]:
    texts = {LINES: lines, QUERIES: queries_of(lines, QUERY_LENGTH), BATCH: lines}
    segmenters = {setup.name: setup.load() for setup in setups}
    cuts = {name: each.segment for name, each in segmenters.items()} | {RJIEBA: rjieba.cut}
    works: dict[tuple[str, str], Callable[[list[str]], object]] = {
        (name, use): partial(cut_each, cut)
        for use in (LINES, QUERIES)
        for name, cut in cuts.items()
    }
    works |= {(name, BATCH): each.segment_batch for name, each in segmenters.items()}
    seconds = in_turns({key: partial(work, texts[key[1]]) for key, work in works.items()}, ROUNDS)
    jieba = partial(cut_each, peers.jieba_cut(folder))
    for use in (LINES, QUERIES):
        seconds[f"jieba {version('jieba')}", use] = best_seconds(partial(jieba, texts[use]), runs=2)
    return [
        Rate(name, use, sum(map(len, texts[use])) / best) for (name, use), best in seconds.items()
    ]


def large_batch_rates(setup: Setup, lines: list[str], folder: Path) -> list[Rate]:
    characters = write_shuffled(folder / "large", lines, LARGE_BATCH_MEGABYTES)
    texts = (folder / "large").read_text("utf-8").split("\n")
    works: dict[str, Callable[[], object]] = {
        setup.name: partial(setup.load().segment_batch, texts),
        RJIEBA: partial(cut_each, rjieba.cut, texts),
    }
    use = f"{BATCH}, {characters / 1e6:.0f} M characters"
    return [Rate(name, use, characters / best) for name, best in in_turns(works, 3).items()]


def time_other_calls(page: Path, caption: str, model: Path, lines: list[str]) -> None:
    segmenter = hancrf.load(model)
    calls: dict[str, Callable[[str], object]] = {
        "`spans`": segmenter.spans,
        "`index`": segmenter.index,
        "`confidences`": segmenter.confidences,
        "`nbest` of 5": partial(segmenter.nbest, n=5),
        "`CRFLexicalAnalyzer.seg`": CRFLexicalAnalyzer(model).seg,
        "rjieba's `tokenize`": rjieba.tokenize,
        "rjieba's `tokenize`, search mode": partial(rjieba.tokenize, mode="search"),
    }
    works = {name: partial(cut_each, call, lines) for name, call in calls.items()}
    table = Table(page, "calls", caption, "Call, line by line", "M chars/s")
    for name, seconds in in_turns(works, ROUNDS).items():
        table.add(name, f"{sum(map(len, lines)) / seconds / 1e6:.2f}")


def crf_rates(corpus: NamedCorpus, lines: list[str], folder: Path) -> list[Rate]:
    crfsuite = partial(cut_each, peers.crfsuite_cut(read_corpus(corpus.train), folder), lines)
    crfsuite_rate = sum(map(len, lines)) / best_seconds(crfsuite, runs=2)
    crfpp_rate = peers.crfpp_rate(read_model(folder / "classic"), lines, folder)
    return [
        Rate("CRF++ 0.59 `crf_test`", LINES, crfpp_rate),
        Rate(f"python-crfsuite {version('python-crfsuite')}", LINES, crfsuite_rate),
    ]


def java_rates(page: Path, caption: str, lines: list[str], folder: Path) -> Rate:
    """Write each export's rate in HanLP, and return that of `classic`, which is HanLP's recipe."""
    header = ("Export", "MB", "M chars/s in HanLP", "Against `classic`")
    table, rates = Table(page, "java", caption, *header), {}
    for preset in PRESETS:
        rates[preset], release = peers.hanlp_rate(read_model(folder / preset), lines, folder)
        size, rate = (folder / "hanlp.bin").stat().st_size / 1e6, rates[preset]
        table.add(f"`{preset}`", f"{size:.0f}", f"{rate / 1e6:.2f}", times(rate / rates["classic"]))
    return Rate(f"HanLP {release}", LINES, rates["classic"])


def file_rates(setups: list[Setup], lines: list[str], size: float, folder: Path) -> list[Rate]:
    """The default setup also runs on a tenth of the size, to show whether its memory grows."""
    rates, source, output = [], folder / "large", folder / "out"
    for megabytes, chosen in ((size / 10, setups[:1]), (size, setups)):
        characters = write_shuffled(source, lines, megabytes)
        for setup in chosen:
            output.unlink(missing_ok=True)
            process_cost(setup.command(folder / "line", output))  # fills Numba's cache
            cost = process_cost(setup.command(source, output), runs=3)
            use = f"`hancrf segment`, {megabytes:g} MB file"
            rates.append(Rate(setup.name, use, characters / cost.seconds, cost.megabytes))
    return rates


def write_rates(page: Path, caption: str, rates: list[Rate], hanlp: Rate) -> None:
    header = ("Use", "System", "M chars/s", "Against HanLP", "Against rjieba", "Peak MB")
    table = Table(page, "segmenting", caption, *header)
    rjieba_rates = {each.use: each.characters_per_second for each in rates if each.system == RJIEBA}
    uses = list(dict.fromkeys(each.use for each in rates))
    for system, use, rate, megabytes in sorted(rates, key=lambda each: uses.index(each.use)):
        table.add(
            use,
            system,
            f"{rate / 1e6:.2f}",
            "" if use == QUERIES else times(rate / hanlp.characters_per_second),
            times(rate / rjieba_rates.get(use, rjieba_rates[LINES])),
            "" if megabytes is None else f"{megabytes:.0f}",
        )


def draw_chart(page: Path, title: str, rates: list[Rate]) -> None:
    shown = [each for each in rates if each.use == LINES]
    shown.sort(key=lambda each: each.characters_per_second)
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        [each.system.replace("`", "") for each in shown],
        [each.characters_per_second / 1e6 for each in shown],
        color=["#c2410c" if each.system.startswith("hancrf") else "#94a3b8" for each in shown],
    )
    axes.bar_label(bars, fmt="%.2f", padding=3)
    axes.set_xlabel("million characters a second, line by line on one thread")
    axes.set_title(title, loc="left", fontsize="medium")
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(page.with_suffix(".png"), dpi=120)
    write_block(page, "chart", f"![Characters a second, by segmenter]({page.stem}.png)")


def main(folder: Path) -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--megabytes", type=float, default=200, help="the size of the large file")
    options = parser.parse_args()
    find_hanlp()  # so that a missing peer stops the run at once
    page, corpus = options.page, prepare(options.corpus)
    lines, sources = unseen_lines(corpus)
    write_lines(folder / "line", lines[:1])
    for preset in PRESETS:
        train = hancrf_command("train", corpus.train, "-o", folder / preset, "--preset", preset)
        process_cost(train)
    words = write_lines(folder / "words", dictionary_words(DICTIONARY_WORDS))
    setups = [
        Setup(STANDARD, folder / "standard"),
        Setup("hancrf `accurate`", folder / "accurate"),
        Setup("hancrf, the ready model", ready.FILE),
        Setup(f"{STANDARD} + {DICTIONARY_WORDS:,} words", folder / "standard", words),
    ]
    caption = (
        f"Models: {corpus.title}. Text: {len(lines):,} lines, {sum(map(len, lines)):,} characters, "
        f"from the test files of {', '.join(sources)}."
    )
    hanlp = java_rates(page, caption, lines, folder)
    rates = [*python_rates(setups, lines, folder), hanlp, *crf_rates(corpus, lines, folder)]
    rates += large_batch_rates(setups[0], lines, folder)
    rates += file_rates(setups, lines, options.megabytes, folder)
    write_rates(page, caption, rates, hanlp)
    time_other_calls(page, f"Model: {corpus.title}; the same text.", folder / "standard", lines)
    draw_chart(page, f"Models: {corpus.title}", rates)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try:
            main(Path(scratch))
        except hancrf.HancrfError as error:
            sys.exit(str(error))
