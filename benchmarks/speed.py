"""Times segmenting beside HanLP, CRF++, python-crfsuite, rjieba and jieba, and start-up.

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
from timing import Cost, best_seconds, hancrf_command, process_cost

import hancrf
from hancrf.corpora.reading import read_corpus
from hancrf.downloads.catalogue import NamedCorpus, prepare
from hancrf.interop.java.install import find_hanlp
from hancrf.interop.models import read_model

PRESETS = ("classic", "standard", "accurate")
QUERY_LENGTH, ROUNDS = 8, 7
DICTIONARY_WORDS, MANY_WORDS = 100_000, 1_000_000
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


def cut_each(cut: peers.Cut, texts: list[str]) -> None:
    for text in texts:
        cut(text)


def python_rates(setups: list[Setup], lines: list[str], folder: Path) -> list[Rate]:
    """The systems take turns, so that they meet the same noise and none keeps the CPU's cache."""
    texts = {LINES: lines, QUERIES: queries_of(lines, QUERY_LENGTH), BATCH: lines}
    segmenters = {setup.name: setup.load() for setup in setups}
    cuts = {name: each.segment for name, each in segmenters.items()} | {RJIEBA: rjieba.cut}
    works: dict[tuple[str, str], Callable[[list[str]], object]] = {
        (name, use): partial(cut_each, cut)
        for use in (LINES, QUERIES)
        for name, cut in cuts.items()
    }
    works |= {(name, BATCH): each.segment_batch for name, each in segmenters.items()}
    rounds = [
        [best_seconds(partial(work, texts[use]), runs=1) for (_, use), work in works.items()]
        for _ in range(ROUNDS)
    ]
    seconds = dict(zip(works, map(min, *rounds), strict=True))
    jieba = partial(cut_each, peers.jieba_cut(folder))
    for use in (LINES, QUERIES):
        seconds[f"jieba {version('jieba')}", use] = best_seconds(partial(jieba, texts[use]), runs=2)
    return [
        Rate(name, use, sum(map(len, texts[use])) / best) for (name, use), best in seconds.items()
    ]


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
            cost = process_cost(setup.command(source, output))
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


def time_start_up(page: Path, corpus: NamedCorpus, folder: Path) -> None:
    """The first run of `hancrf train` also makes the `standard` model that the rest uses."""
    table = Table(page, "start-up", f"Model: {corpus.title}.", "Whole process", "s", "Peak MB")

    def add(name: str, cost: Cost) -> None:
        table.add(name, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}")

    model, line, output = folder / "standard", folder / "line", folder / "out"
    segment = Setup(STANDARD, model).command(line, output)
    train = hancrf_command("train", corpus.train, "-o", model)
    for name, command in (("train", train), ("segment", segment)):
        empty = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)}
        add(f"`hancrf {name}`, first run ever", process_cost(command, settings=empty))
    add("`hancrf --help`", process_cost(hancrf_command("--help"), runs=3))
    add("`hancrf segment`, one line", process_cost(segment, runs=3))
    script = "import hancrf, sys; hancrf.load(sys.argv[1]).segment('商品和服务')"
    in_python = [sys.executable, "-c", script, str(model)]
    add("Python: import, `load`, one `segment`", process_cost(in_python, runs=3))
    many = Setup(STANDARD, model, write_lines(folder / "many", dictionary_words(MANY_WORDS)))
    name = f"`hancrf segment`, one line, with {MANY_WORDS:,} dictionary entries"
    add(name, process_cost(many.command(line, output), runs=2))
    loading = best_seconds(partial(hancrf.load(model).with_dictionary, many.dictionary), runs=2)
    table.add("of which `with_dictionary`, timed in Python", f"{loading:.2f}", "")


def main(folder: Path) -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--megabytes", type=float, default=200, help="the size of the large file")
    options = parser.parse_args()
    find_hanlp()  # so that a missing peer stops the run at once
    page, corpus = options.page, prepare(options.corpus)
    lines, sources = unseen_lines(corpus)
    write_lines(folder / "line", lines[:1])
    time_start_up(page, corpus, folder)
    for preset in ("classic", "accurate"):
        train = hancrf_command("train", corpus.train, "-o", folder / preset, "--preset", preset)
        process_cost(train)
    words = write_lines(folder / "words", dictionary_words(DICTIONARY_WORDS))
    setups = [
        Setup(STANDARD, folder / "standard"),
        Setup("hancrf `accurate`", folder / "accurate"),
        Setup(f"{STANDARD} + {DICTIONARY_WORDS:,} words", folder / "standard", words),
    ]
    caption = (
        f"Models: {corpus.title}. Text: {len(lines):,} lines, {sum(map(len, lines)):,} characters, "
        f"from the test files of {', '.join(sources)}."
    )
    hanlp = java_rates(page, caption, lines, folder)
    rates = [*python_rates(setups, lines, folder), hanlp, *crf_rates(corpus, lines, folder)]
    rates += file_rates(setups, lines, options.megabytes, folder)
    write_rates(page, caption, rates, hanlp)
    draw_chart(page, f"Models: {corpus.title}", rates)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try:
            main(Path(scratch))
        except hancrf.HancrfError as error:
            sys.exit(str(error))
