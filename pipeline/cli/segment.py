"""`hancrf segment`."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from hancrf.cli.options import (
    CharTableName,
    Encoding,
    InputFiles,
    ModelOrReady,
    Threads,
    checked_inputs,
)
from hancrf.cli.terminal import say
from hancrf.crf.support.errors import HancrfError
from hancrf.interop import ready


class Format(str, Enum):
    text = "text"
    jsonl = "jsonl"
    bmes = "bmes"


def segment(
    model: ModelOrReady = ready.FILE,
    files: InputFiles = None,
    output: Annotated[
        str, typer.Option("--output", "-o", help="Default: standard output.", show_default=False)
    ] = "-",
    dictionaries: Annotated[
        list[Path] | None,
        typer.Option("--dict", metavar="FILE", help="Words to favour; may be repeated."),
    ] = None,
    force_dict: Annotated[
        bool, typer.Option("--force-dict", help="Make each entry a word wherever it occurs.")
    ] = False,
    index: Annotated[
        bool, typer.Option("--index", help="Also give the shorter words inside each word.")
    ] = False,
    exact: Annotated[bool, typer.Option("--exact", help="HanLP's cut: no safeguards.")] = False,
    format: Annotated[
        Format, typer.Option(help="Spaced words, JSON Lines with offsets, or BMES columns.")
    ] = Format.text,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Add each word's probability to JSON Lines.")
    ] = False,
    nbest: Annotated[
        int | None, typer.Option(min=1, help="Add this many best cuts to JSON Lines.")
    ] = None,
    encoding: Encoding = "utf-8",
    dict_encoding: Annotated[
        str | None, typer.Option(help="The dictionaries' encoding, if it is not --encoding.")
    ] = None,
    char_table: CharTableName = None,
    threads: Threads = None,
) -> None:
    """Cut text into words: one line out for each line in, as UTF-8."""
    from hancrf.crf.support.threads import thread_count
    from hancrf.interop.files import atomic_write, check_output, display_name, open_text
    from hancrf.interop.recognition import bin_beside
    from hancrf.segmenting.segmenter import load
    from hancrf.segmenting.stream import LineCutter

    if (confidence or nbest) and format is not Format.jsonl:
        raise HancrfError("--confidence and --nbest need --format jsonl")
    if index and (confidence or nbest or format is Format.bmes):
        raise HancrfError(
            "--index gives words that overlap; leave out bmes, --confidence and --nbest"
        )
    if force_dict and not dictionaries:
        raise HancrfError("--force-dict is for the entries of --dict; give one, or leave it out")
    files, dictionaries = checked_inputs(files), dictionaries or []
    check_output(output, model, bin_beside(model), *files, *dictionaries)
    segmenter = load(model, char_table, encoding)
    for dictionary in dictionaries:
        try:
            segmenter = segmenter.with_dictionary(
                dictionary, dict_encoding or encoding, say, force=force_dict
            )
        except HancrfError as error:
            raise HancrfError(str(error).replace(" --encoding", " --dict-encoding")) from None
    lines = LineCutter(segmenter.cutter, exact, format.value, confidence, nbest, index)
    with atomic_write(output) as sink:
        for file in files:
            with open_text(file, encoding) as source:
                lines.pipe(source, display_name(file), sink, thread_count(threads))
