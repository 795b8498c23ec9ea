"""`hancrf discover`."""

from collections.abc import Sequence
from pathlib import Path

import click

from hancrf.cli import options
from hancrf.cli.terminal import printable, say

_HEADER = "# word\tcount\tscore\texample"


@click.command("discover", cls=options.OnceOnly)
@click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="RAW...",
    help="Unsegmented text: files, folders or -.",
)
@options.model_or_ready
@click.option(
    "--output",
    "-o",
    default="-",
    show_default=False,
    metavar="WORDS",
    help="Default: standard output.",
)
@options.encoding
@options.char_table
@options.threads
def discover(
    files: Sequence[str],
    model: Path,
    output: str,
    encoding: str,
    char_table: str | None,
    threads: int | None,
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
