"""`hancrf segment`."""

from collections.abc import Sequence
from pathlib import Path

import click

from hancrf.cli import options
from hancrf.cli.terminal import say
from hancrf.crf.support.errors import HancrfError


@click.command("segment", cls=options.OnceOnly)
@options.input_files
@options.model_or_ready
@options.output
@click.option(
    "--dict",
    "dictionaries",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="Words to favour; may be repeated.",
)
@click.option("--force-dict", is_flag=True, help="Make each entry a word wherever it occurs.")
@click.option("--index", is_flag=True, help="Also give the shorter words inside each word.")
@options.exact
@click.option(
    "--format",
    type=click.Choice(["text", "jsonl", "bmes"]),
    default="text",
    help="Spaced words, JSON Lines with offsets, or BMES columns.",
)
@click.option("--confidence", is_flag=True, help="Add each word's probability to JSON Lines.")
@click.option(
    "--nbest",
    type=click.IntRange(min=1),
    metavar="N",
    help="Add this many best cuts to JSON Lines.",
)
@options.encoding
@click.option(
    "--dict-encoding", metavar="NAME", help="The dictionaries' encoding, if it is not --encoding."
)
@options.char_table
@options.threads
def segment(
    model: Path,
    files: Sequence[str],
    output: str,
    dictionaries: Sequence[Path],
    force_dict: bool,
    index: bool,
    exact: bool,
    format: str,
    confidence: bool,
    nbest: int | None,
    encoding: str,
    dict_encoding: str | None,
    char_table: str | None,
    threads: int | None,
) -> None:
    """Cut text into words: one line out for each line in, as UTF-8."""
    from hancrf.crf.support.threads import thread_count
    from hancrf.interop.files import atomic_write, check_output, display_name, open_text
    from hancrf.interop.recognition import bin_beside
    from hancrf.segmenting.segmenter import load
    from hancrf.segmenting.stream import LineCutter

    if (confidence or nbest) and format != "jsonl":
        raise HancrfError("--confidence and --nbest need --format jsonl")
    if index and (confidence or nbest or format == "bmes"):
        raise HancrfError(
            "--index gives words that overlap; leave out bmes, --confidence and --nbest"
        )
    if force_dict and not dictionaries:
        raise HancrfError("--force-dict is for the entries of --dict; give one, or leave it out")
    files = options.checked_inputs(files)
    check_output(output, model, bin_beside(model), *files, *dictionaries)
    segmenter = load(model, char_table, encoding)
    for dictionary in dictionaries:
        try:
            segmenter = segmenter.with_dictionary(
                dictionary, dict_encoding or encoding, say, force=force_dict
            )
        except HancrfError as error:
            raise HancrfError(str(error).replace(" --encoding", " --dict-encoding")) from None
    lines = LineCutter(segmenter.cutter, exact, format, confidence, nbest, index)
    with atomic_write(output) as sink:
        for file in files:
            with open_text(file, encoding) as source:
                lines.pipe(source, display_name(file), sink, thread_count(threads))
