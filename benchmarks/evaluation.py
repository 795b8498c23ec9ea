"""Times reading each corpus format, and the evaluation commands, on small and large input.

Usage: python benchmarks/evaluation.py [--corpus NAME] [--page FILE]

The large input is the training file of a named corpus (default: pku98), written in each format.
The commands' times go into docs/speed.md, and the readers' are only printed.
"""

import subprocess
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from page import Table, parser_of
from timing import best_seconds, hancrf_command

import hancrf
from hancrf.corpora.reading import FORMATS, read_corpus
from hancrf.corpora.word_lists import read_words
from hancrf.downloads.catalogue import prepare

SMALL_SENTENCES, ENTRIES = 20, 1_000_000


def bmes_rows(_, word):
    labels = "S" if len(word) == 1 else f"B{'M' * (len(word) - 2)}E"
    return "".join(f"{each}\t{label}\n" for each, label in zip(word, labels, strict=True))


WRITERS = {
    "words": lambda _, word: f"{word}  ",
    "pos": lambda _, word: f"{word}/nr  ",
    "bmes": bmes_rows,
    "conllu": lambda number, word: f"{number}\t{word}\t{word}\tNOUN\tNN\t_\t0\troot\t_\t_\n",
}


def write(path, corpus, format):
    lines = ("".join(WRITERS[format](*each) for each in enumerate(words, 1)) for words in corpus)
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def command(*arguments):
    return partial(subprocess.run, hancrf_command(*arguments), check=True, capture_output=True)


def print_table(header, rows):
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for name, works in rows:
        print(f"| {name} | {' | '.join(f'{best_seconds(work):.3f}' for work in works)} |")


def main(folder):
    options = parser_of(__doc__).parse_args()
    named = prepare(options.corpus)
    large, gold = read_corpus(named.train), read_corpus(named.gold)
    corpora = [gold.take(slice(SMALL_SENTENCES)), gold, large]
    sizes = [f"{len(corpus.characters):,} characters" for corpus in corpora]
    print(f"{named.title}; seconds")

    def readers(format):
        return (partial(read_corpus, write(folder / format, each, format)) for each in corpora)

    print_table(["read_corpus", *sizes], ((FORMATS[each], readers(each)) for each in WRITERS))

    def word_reader(layout):
        entries = islice(cycle(read_words(named.words)), ENTRIES)
        (folder / "words").write_text("\n".join(map(layout.format, entries)), "utf-8")
        return [partial(read_words, folder / "words")]

    layouts = ("{}", "{} 3 n", "{} nz 1024")
    rows = ((layout.format("词"), word_reader(layout)) for layout in layouts)
    print_table(["read_words", f"{ENTRIES:,} entries"], rows)

    segmenter, model, page = hancrf.train(large), folder / "model", folder / "report.html"
    segmenter.save(model)
    commands = {}
    for number, corpus in enumerate(corpora):
        gold_file = write(folder / f"gold{number}", corpus, "words")
        output = write(folder / f"output{number}", segmenter.cut_corpus(corpus), "words")
        evaluate = ["eval", "-m", model, gold_file, "--words", named.words]
        for name, arguments in {
            "`score`": ["score", gold_file, output, "--words", named.words],
            "`eval`": evaluate,
            "`eval --report`, with no curve": [*evaluate, "--report", page],
        }.items():
            commands.setdefault(name, []).append(command(*arguments))
    caption = f"A default `{named.name}` model."
    table = Table(options.page, "commands", caption, "Seconds, for a gold of", *sizes)
    for name, works in commands.items():
        table.add(name, *(f"{best_seconds(work):.1f}" for work in works))
    on_corpus = ["-m", model, "--corpus", named.name]
    others = {
        "`eval --report`, with its curve": ["eval", *on_corpus, "--report", page],
        "`baselines`": ["baselines", *on_corpus],
        "`audit`": ["audit", named.train, "-o", folder / "suspects.tsv"],
    }
    table = Table(options.page, "experiments", f"Corpus: {named.title}.", "Command", "s")
    for name, arguments in others.items():
        table.add(name, f"{best_seconds(command(*arguments), runs=2):.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
