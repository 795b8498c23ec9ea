"""`hancrf compile`."""

from collections.abc import Sequence
from pathlib import Path

import click

from hancrf.cli import options
from hancrf.cli.terminal import say


@click.command("compile", cls=options.OnceOnly)
@click.argument(
    "models",
    type=options.model_path,
    nargs=-1,
    metavar="[MODEL]...",
    help="Also for these: taggers, and segmenters with more than four labels.",
)
@click.pass_context
def compile_kernels(context: click.Context, models: Sequence[Path]) -> None:
    """Build every kernel now, for an image or a packed environment."""
    from hancrf.cli.rehearsal import rehearse
    from hancrf.crf.support.kernel_cache import writable_folder
    from hancrf.interop.models import read_model

    folder = writable_folder()
    own = [read_model(path) for path in models]
    rehearse(context.find_root().command, own, say)
    say(f"the kernels are in {folder}")
