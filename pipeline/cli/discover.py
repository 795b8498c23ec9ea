"""`hancrf discover`."""

from typing import Annotated

import typer

from hancrf.cli.options import CharTableName, Encoding, ModelOrReady, Threads
from hancrf.cli.terminal import printable, say
from hancrf.interop import ready

_HEADER = "# word\tcount\tscore\texample"


def discover(
    files: Annotated[
        list[str], typer.Argument(metavar="RAW", help="Unsegmented text: files, folders or -.")
    ],
    model: ModelOrReady = ready.FILE,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="WORDS", help="Default: standard output.")
    ] = "-",
    encoding: Encoding = "utf-8",
    char_table: CharTableName = None,
    threads: Threads = None,
) -> None:
    """List the words of a text that the model breaks. Best first, for --lexicon or --dict."""
    from hancrf.corpora.raw_text import read_raw
    from hancrf.crf.support.threads import thread_count
    from hancrf.interop.files import atomic_write, check_output
    from hancrf.interop.recognition import bin_beside
    from hancrf.segmenting.segmenter import load
    from hancrf.training.raw import discovery

    check_output(output, model, bin_beside(model), *files)
    segmenter = load(model, char_table, encoding)
    raw = read_raw(files, encoding, say)
    found = discovery.discover(segmenter, raw, thread_count(threads), is_wary=False).broken()
    rows = zip(found.words(), found.counts, found.scores, found.examples(), strict=True)
    # The leading mark also keeps a spreadsheet from running an example that starts with = or +.
    lines = [
        f"{word}\t{count}\t{score:.2f}\t…{printable(example)}…"
        for word, count, score, example in rows
    ]
    with atomic_write(output) as stream:
        stream.write("\n".join([_HEADER, *lines, ""]).encode())
    say(f"found {len(found):,} new words")
