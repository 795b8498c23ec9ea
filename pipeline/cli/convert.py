"""`hancrf convert`."""

from pathlib import Path

import click

from hancrf.cli import options
from hancrf.cli.terminal import say


@click.command("convert", cls=options.OnceOnly)
@options.model_argument
@click.argument("out", type=Path, metavar="OUT", help="The file to write.")
@click.option(
    "--to",
    metavar="native|hanlp|hanlp-bin|crfpp|crfpp-text",
    help="hanlp writes the text OUT and OUT.bin. "
    "Default: hanlp for .txt, hanlp-bin for .bin, else native.",
)
@options.char_table
@click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    help="The encoding of a CRF++ model whose keys are not UTF-8.",
)
def convert(model: Path, out: Path, to: str | None, char_table: str | None, encoding: str) -> None:
    """Write a model in another format. It behaves there as it does here."""
    from hancrf.interop.files import check_output
    from hancrf.interop.hanlp.char_table import named_table
    from hancrf.interop.models import format_for, needs_normalised_input, read_model, write_model
    from hancrf.interop.recognition import locate

    source, to = locate(model), format_for(out, to)
    check_output(out, source)
    loaded = read_model(source, char_table, encoding)
    target_table = None if char_table is None else named_table(char_table)
    for path in write_model(loaded, out, to, target_table=target_table, source=source):
        say(f"wrote {path} ({path.stat().st_size:,} bytes)")
    if to == "hanlp-bin" and out.suffix != ".bin":
        say("HanLP reads it only under a name that ends in .bin")
    if needs_normalised_input(loaded, to):
        say("its keys are as in the source: give crf_test text that is normalised the same way")
