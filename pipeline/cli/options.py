"""Options that several commands share."""

import stat
from pathlib import Path
from typing import Annotated, Any

import typer

from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.version import VERSION
from hancrf.interop import ready


def show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"hancrf {VERSION}")
        raise typer.Exit


def version_option(*aliases: str) -> Any:
    return typer.Option(
        "--version", *aliases, callback=show_version, is_eager=True, help="Show the version."
    )


def checked_inputs(files: list[str] | None) -> list[str]:
    """The files to stream. One that is missing must not fail only after the others' output."""
    from hancrf.interop.files import STANDARD_STREAM

    for file in files or []:
        if file != STANDARD_STREAM and stat.S_ISDIR(Path(file).stat().st_mode):
            raise HancrfError(f"{file} is a folder; name the files in it")
    return files or [STANDARD_STREAM]


def model_path(typed: str) -> Path:
    """A Path drops the `./` that tells a file of the user's from the ready model."""
    path = Path(typed)
    return path.absolute() if str(path) == ready.NAME != typed else path


def model_option(*names: str, help: str) -> Any:
    return typer.Option(*names, metavar="MODEL", parser=model_path, help=help, show_default=False)


ModelArgument = Annotated[
    Path, typer.Argument(metavar="MODEL", parser=model_path, help="A model in any format.")
]
ModelFile = Annotated[Path, model_option("--model", "-m", help="A model in any format.")]
ModelOrReady = Annotated[
    Path, model_option("--model", "-m", help="A model in any format. Default: the ready one.")
]
Format = Annotated[
    str | None,
    typer.Option(
        metavar="LAYOUT",
        help="words, slashes, pos, labels, bmes, rows, conllu, jsonl or csv. "
        "Default: decided for each file.",
    ),
]
InputFiles = Annotated[
    list[str] | None, typer.Argument(metavar="FILE", help="Default: standard input.")
]
CharTableName = Annotated[
    str | None,
    typer.Option(
        "--char-table",
        metavar="FILE|hanlp|1.7.5|portable|none",
        help="How the text of a HanLP or CRF++ model was normalised.",
    ),
]
Encoding = Annotated[
    str, typer.Option(metavar="NAME", help="The encoding of the text files that are read.")
]
Threads = Annotated[int | None, typer.Option(min=1, metavar="N", help="Default: every core.")]
