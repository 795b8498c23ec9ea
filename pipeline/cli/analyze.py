"""`hancrf analyze`."""

from collections.abc import Sequence
from pathlib import Path

import click

from hancrf.cli import options


@click.command("analyze", cls=options.OnceOnly)
@options.input_files
@options.model_or_ready
@options.pos_model
@options.ner_model
@options.output
@options.exact
@click.option(
    "--format",
    type=click.Choice(["text", "jsonl"]),
    default="text",
    help="HanLP's [中央/n 电台/n]/nt, or JSON Lines with offsets.",
)
@options.encoding
@options.char_table
@options.threads
def analyze(
    files: Sequence[str],
    model: Path,
    pos: Path | None,
    ner: Path | None,
    output: str,
    exact: bool,
    format: str,
    encoding: str,
    char_table: str | None,
    threads: int | None,
) -> None:
    """Cut text into words, tag them and find entities. One line out for each line in."""
    from hancrf.crf.support.threads import thread_count
    from hancrf.interop import files as streams
    from hancrf.interop.recognition import bin_beside
    from hancrf.segmenting.segmenter import load
    from hancrf.tagging.analyzer import Analyzer
    from hancrf.tagging.stream import LineAnalyzer

    files, models = options.checked_inputs(files), [*filter(None, (model, pos, ner))]
    streams.check_output(output, *models, *map(bin_beside, models), *files)
    analyzer = Analyzer(load(model, char_table, encoding), pos, ner, encoding)
    lines = LineAnalyzer(analyzer, exact, as_json=format == "jsonl")
    with streams.atomic_write(output) as sink:
        for file in files:
            with streams.open_text(file, encoding) as source:
                lines.pipe(source, streams.display_name(file), sink, thread_count(threads))
