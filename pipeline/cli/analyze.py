"""`hancrf analyze`."""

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
from hancrf.interop import ready

PosModel = Annotated[
    Path | None, typer.Option("--pos", metavar="MODEL", help="A model of parts of speech.")
]
NerModel = Annotated[
    Path | None, typer.Option("--ner", metavar="MODEL", help="A model of entities; needs --pos.")
]


class Format(str, Enum):
    text = "text"
    jsonl = "jsonl"


def analyze(
    files: InputFiles = None,
    model: ModelOrReady = ready.FILE,
    pos: PosModel = None,
    ner: NerModel = None,
    output: Annotated[
        str, typer.Option("--output", "-o", help="Default: standard output.", show_default=False)
    ] = "-",
    exact: Annotated[bool, typer.Option("--exact", help="HanLP's cut: no safeguards.")] = False,
    format: Annotated[
        Format, typer.Option(help="HanLP's [中央/n 电台/n]/nt, or JSON Lines with offsets.")
    ] = Format.text,
    encoding: Encoding = "utf-8",
    char_table: CharTableName = None,
    threads: Threads = None,
) -> None:
    """Cut text into words, tag them and find entities. One line out for each line in."""
    from hancrf.crf.support.threads import thread_count
    from hancrf.interop import files as streams
    from hancrf.interop.recognition import bin_beside
    from hancrf.segmenting.segmenter import load
    from hancrf.tagging.analyzer import Analyzer
    from hancrf.tagging.stream import LineAnalyzer

    files, models = checked_inputs(files), [*filter(None, (model, pos, ner))]
    streams.check_output(output, *models, *map(bin_beside, models), *files)
    analyzer = Analyzer(load(model, char_table, encoding), pos, ner, encoding)
    lines = LineAnalyzer(analyzer, exact, as_json=format is Format.jsonl)
    with streams.atomic_write(output) as sink:
        for file in files:
            with streams.open_text(file, encoding) as source:
                lines.pipe(source, streams.display_name(file), sink, thread_count(threads))
