"""The `hancrf` command: its subcommands, and how errors reach the user."""

import os
import sys
from typing import Annotated

import typer

from hancrf.cli import compare, convert, crfpp, data, evaluate, explain, segment, train
from hancrf.cli.options import version_option
from hancrf.cli.terminal import say
from hancrf.crf.support.errors import HancrfError

app = typer.Typer(
    help="Train, run and score CRF Chinese word segmenters that stock HanLP 1.x loads.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(data.data)
app.command()(train.train)
app.command()(segment.segment)
app.command()(convert.convert)
app.command()(compare.compare)
for name, command in (("crf_learn", crfpp.crf_learn), ("crf_test", crfpp.crf_test)):
    app.command(name, context_settings={"help_option_names": ["-h", "--help"]})(command)
app.command("eval")(evaluate.evaluate)
app.command()(evaluate.score)
app.command()(evaluate.baselines)
app.command()(explain.explain)
app.command()(explain.inspect)


@app.callback()
def _common_options(version: Annotated[bool, version_option()] = False) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="hancrf")
    except HancrfError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _fail("out of memory; use a smaller input or a larger machine")


def _fail(message: str) -> None:
    say(f"hancrf: error: {message}")
    try:
        sys.stdout.flush()
    except OSError:  # or Python would try again as it exits, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(1)
