"""The `hancrf` command: its subcommands, and how errors reach the user."""

import atexit
import gc
import os
import sys
from typing import Any

import click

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
    options,
    segment,
    train,
)
from hancrf.cli.compile import compile_kernels
from hancrf.cli.terminal import STATUS_AFTER_CTRL_C, printable, say
from hancrf.crf.support.errors import HancrfError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000

_COMMANDS = (
    *(data.data, train.train, segment.segment, discover.discover, analyze.analyze),
    *(convert.convert, compare.compare, crfpp.crf_learn, crfpp.crf_test),
    *(evaluate.evaluate, evaluate.score, evaluate.baselines, audit.audit),
    *(explain.explain, explain.inspect, compile_kernels),
)


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order of a user's work, and not of the alphabet."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(STATUS_AFTER_CTRL_C)
        except click.UsageError as error:  # it may quote what was typed
            raise click.UsageError(printable(error.format_message()), error.ctx) from None


@click.group(cls=_Program, commands=_COMMANDS, context_settings={"show_default": True})
@options.version()
def app() -> None:
    """Train, run and score CRF Chinese word segmenters that stock HanLP 1.x loads."""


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
