"""Options that several commands share."""

import stat
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.version import VERSION
from hancrf.interop import ready

Function = TypeVar("Function", bound=Callable[..., Any])


class OnceOnly(click.Command):
    """Refuses an option that is given twice but takes one value, where the last would win."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple and not getattr(option, "is_flag", False):
                raise HancrfError(f"{option.opts[0]} takes one value; give it once")
        return super().parse_args(ctx, args)


def checked_inputs(files: Sequence[str]) -> Sequence[str]:
    """The files to stream. One that is missing must not fail only after the others' output."""
    from hancrf.interop.files import STANDARD_STREAM

    for file in files:
        if file != STANDARD_STREAM and stat.S_ISDIR(Path(file).stat().st_mode):
            raise HancrfError(f"{file} is a folder; name the files in it")
    return files or [STANDARD_STREAM]


def model_path(typed: str | Path) -> Path:
    """A Path drops the `./` that tells a file of the user's from the ready model."""
    path = Path(typed)
    return path.absolute() if str(path) == ready.NAME != typed else path


def model(*names: str, **settings: Any) -> Callable[[Function], Function]:
    return click.option(*names, type=model_path, metavar="MODEL", **settings)


def version(*aliases: str) -> Callable[[Function], Function]:
    return click.version_option(VERSION, "--version", *aliases, message="hancrf %(version)s")


model_argument = click.argument("model", type=model_path, help="A model in any format.")
model_or_ready = model(
    "--model",
    "-m",
    default=ready.FILE,
    show_default=False,
    help="A model in any format. Default: the ready one.",
)
pos_model = model("--pos", help="A model of parts of speech.")
ner_model = model("--ner", help="A model of entities; needs --pos.")
input_files = click.argument(
    "files", nargs=-1, metavar="[FILE]...", help="Default: standard input."
)
output = click.option(
    "--output",
    "-o",
    default="-",
    show_default=False,
    metavar="FILE",
    help="Default: standard output.",
)
exact = click.option("--exact", is_flag=True, help="HanLP's cut: no safeguards.")
layout = click.option(
    "--format",
    metavar="LAYOUT",
    help="words, slashes, pos, labels, bmes, rows, conllu, jsonl or csv. "
    "Default: decided for each file.",
)
char_table = click.option(
    "--char-table",
    metavar="FILE|hanlp|1.7.5|portable|none",
    help="How the text of a HanLP or CRF++ model was normalised.",
)
encoding = click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    help="The encoding of the text files that are read.",
)
threads = click.option(
    "--threads", type=click.IntRange(min=1), metavar="N", help="Default: every core."
)
