"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hancrf.crf.support.version import VERSION


def show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"hancrf {VERSION}")
        raise typer.Exit


def version_option(*aliases: str) -> Any:
    return typer.Option(
        "--version", *aliases, callback=show_version, is_eager=True, help="Show the version."
    )


ModelFile = Annotated[
    Path, typer.Option("--model", "-m", help="A model in any format.", show_default=False)
]
ModelOrReady = Annotated[
    Path,
    typer.Option(
        "--model", "-m", help="A model in any format. Default: the ready one.", show_default=False
    ),
]
CharTableName = Annotated[
    str | None,
    typer.Option(
        "--char-table",
        metavar="FILE|hanlp|1.7.5|portable|none",
        help="How the text of a HanLP or CRF++ model was normalised.",
    ),
]
Encoding = Annotated[str, typer.Option(help="The encoding of the text files that are read.")]
Threads = Annotated[int | None, typer.Option(min=1, help="Default: every core.")]
