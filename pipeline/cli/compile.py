"""`hancrf compile`."""

from pathlib import Path
from typing import Annotated

import typer

from hancrf.cli.options import model_path
from hancrf.cli.terminal import say


def compile_kernels(
    context: typer.Context,
    models: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="MODEL",
            parser=model_path,
            help="Also for these: taggers, and segmenters with more than four labels.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Build every kernel now, for an image or a packed environment."""
    from hancrf.cli.rehearsal import rehearse
    from hancrf.crf.support.kernel_cache import writable_folder
    from hancrf.interop.models import read_model

    folder = writable_folder()
    own = [read_model(path) for path in models or []]
    rehearse(context.find_root().command, own, say)
    say(f"the kernels are in {folder}")
