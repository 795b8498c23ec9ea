"""Times training each preset, and `crf_learn` and `crf_test` on a tagging task beside real CRF++.

It writes its tables into docs/speed.md.
"""

import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from inputs import Tagged, bmes_sentences, write_columns, write_lines, write_warm_up
from page import Table, parser_of, times
from real_crfpp import crfpp_command
from timing import Cost, hancrf_command, process_cost

from hancrf import HancrfError
from hancrf.corpora.reading import read_corpus
from hancrf.crf.support.threads import thread_count
from hancrf.downloads.catalogue import NamedCorpus, installed_demo, prepare
from hancrf.interop.tasks import HANLP_TEMPLATES

PRESETS = ("classic", "standard", "accurate")
TAGGING_TEMPLATES = (*(f"U{row + 2}:%x[{row},0]" for row in range(-2, 3)), "B")
TEST_TO_TRAINING = 50


def cells_of(cost: Cost) -> tuple[str, str]:
    return f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"


def time_presets(page: Path, corpus: NamedCorpus, folder: Path) -> dict[str, Cost]:
    """Return each preset's cost on every core."""
    text, cores, costs = read_corpus(corpus.train), thread_count(), {}
    caption = f"Corpus: {corpus.title}, {len(text.characters):,} characters."
    header = ("Preset", "Threads", "s", "Peak MB", "Against one thread")
    table, warm_up = Table(page, "training", caption, *header), write_warm_up(folder / "few", text)
    for preset in PRESETS:
        train = hancrf_command("train", "--preset", preset, "-o", folder / "model")
        process_cost([*train, str(warm_up)])
        for threads in sorted({1, cores}):
            costs[preset, threads] = cost = process_cost(
                [*train, str(corpus.train), "--threads", str(threads)]
            )
            gain = costs[preset, 1].seconds / cost.seconds
            table.add(f"`{preset}`", str(threads), *cells_of(cost), times(gain))
    return {preset: costs[preset, cores] for preset in PRESETS}


def time_crf_learn(page: Path, corpus: NamedCorpus, ours: dict[str, Cost], folder: Path) -> None:
    template = write_lines(folder / "template", (each.text for each in HANLP_TEMPLATES))
    columns = write_columns(folder / "train", bmes_sentences(read_corpus(corpus.train)))
    header = ("Trainer, on every core", "s", "Peak MB", "Speed against CRF++")
    table = Table(page, "training-peers", f"Corpus: {corpus.title}.", *header)
    arguments = ("-p", thread_count(), template, columns, folder / "model")
    theirs = process_cost(crfpp_command("crf_learn", *arguments))
    costs = {"CRF++ 0.59 `crf_learn`": theirs} | {f"hancrf `{each}`": ours[each] for each in ours}
    for name, cost in costs.items():
        table.add(name, *cells_of(cost), times(theirs.seconds / cost.seconds))


def tagged_sentences() -> Iterator[Tagged]:
    """People's Daily, January 1998, with its parts of speech."""
    for line in installed_demo().read_text("utf-8").splitlines():
        pairs = (token.rpartition("/") for token in line.split())
        if sentence := [(word, tag) for word, _, tag in pairs if word and tag]:
            yield sentence


def take_tokens(sentences: Iterable[Tagged], count: int) -> list[Tagged]:
    taken = []
    for sentence in sentences:
        taken.append(sentence)
        if (count := count - len(sentence)) <= 0:
            break
    return taken


def accuracy_of(output: Path) -> str:
    rows = [line.split("\t") for line in output.read_text("utf-8").split("\n") if line]
    return f"{sum(row[-2] == row[-1] for row in rows) / len(rows):.2%}"


def time_tagging(page: Path, tokens: int, folder: Path) -> None:
    """Each `crf_test` runs the model that its own `crf_learn` wrote."""
    sentences = tagged_sentences()
    training, test = (take_tokens(sentences, each * tokens) for each in (1, TEST_TO_TRAINING))
    labels = {label for sentence in training for _, label in sentence}
    caption = (
        f"{len(labels)} labels; {sum(map(len, training)):,} words to train on and "
        f"{sum(map(len, test)):,} to tag."
    )
    header = ("Command", "s", "Peak MB", "Speed against CRF++", "Tags right")
    table = Table(page, "tagging", caption, *header)
    template = write_lines(folder / "template", TAGGING_TEMPLATES)
    train, gold = write_columns(folder / "train", training), write_columns(folder / "test", test)
    model, output = folder / "tagger", folder / "out"
    commands = {
        "crf_learn": ("-p", thread_count(), template, train, model),
        "crf_test": ("-m", model, "-o", output, gold),
    }
    process_cost(hancrf_command("crf_learn", "-m", 3, *commands["crf_learn"]))
    process_cost(hancrf_command("crf_test", "-m", model, train))
    theirs: dict[str, Cost] = {}
    for system, command_of in (("CRF++ 0.59", crfpp_command), ("hancrf", hancrf_command)):
        for program, arguments in commands.items():
            cost = process_cost(command_of(program, *arguments))
            gain = theirs.setdefault(program, cost).seconds / cost.seconds
            right = accuracy_of(output) if program == "crf_test" else ""
            table.add(f"{system} `{program}`", *cells_of(cost), times(gain), right)


def main(folder: Path) -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--peers", action="store_true", help="also train real CRF++ on the corpus")
    parser.add_argument("--tokens", type=int, default=15_000, help="words to train the tagger on")
    options = parser.parse_args()
    corpus = prepare(options.corpus)
    ours = time_presets(options.page, corpus, folder)
    time_tagging(options.page, options.tokens, folder)
    if options.peers:
        time_crf_learn(options.page, corpus, ours, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try:
            main(Path(scratch))
        except HancrfError as error:
            sys.exit(str(error))
