"""The `hancrf` command: its subcommands, and how errors reach the user."""

import atexit
import gc
import os
import sys
from collections import Counter
from functools import partial
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from hancrf.cli import (
    analyze,
    audit,
    compare,
    convert,
    crfpp,
    data,
    discover,
    evaluate,
    explain,
    segment,
    train,
)
from hancrf.cli.compile import compile_kernels
from hancrf.cli.options import version_option
from hancrf.cli.terminal import say
from hancrf.crf.support.errors import HancrfError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000

app = typer.Typer(
    help="Train, run and score CRF Chinese word segmenters that stock HanLP 1.x loads.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


class _OnceOnly(TyperCommand):
    """Refuses an option that is given twice but takes one value, where the last would win."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple and not getattr(option, "is_flag", False):
                raise HancrfError(f"{option.opts[0]} takes one value; give it once")
        return super().parse_args(ctx, args)


_command = partial(app.command, cls=_OnceOnly)
_command()(data.data)
_command()(train.train)
_command()(segment.segment)
_command()(discover.discover)
_command()(analyze.analyze)
_command()(convert.convert)
_command()(compare.compare)
for name, command in (("crf_learn", crfpp.crf_learn), ("crf_test", crfpp.crf_test)):
    app.command(name, context_settings={"help_option_names": ["-h", "--help"]})(command)
_command("eval")(evaluate.evaluate)
_command()(evaluate.score)
_command()(evaluate.baselines)
_command()(audit.audit)
_command()(explain.explain)
_command()(explain.inspect)
_command("compile")(compile_kernels)


@app.callback()
def _common_options(version: Annotated[bool, version_option()] = False) -> None:
    pass


def main() -> None:
    # Searching Numba's modules for garbage, as they load and again at the exit, slows every start.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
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
