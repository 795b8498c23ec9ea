"""`hancrf data`."""

import click

from hancrf.cli import options
from hancrf.cli.printing import show


@click.command("data", cls=options.OnceOnly)
@click.argument(
    "name",
    default="msr",
    metavar="[msr|pku|cityu|as|pku98|reference]",
    help="A SIGHAN 2005 corpus, People's Daily of January 1998, or HanLP's own models.",
)
@click.option(
    "--source", metavar="URL|ZIP|DIR", help="Take it from here, replacing what is stored."
)
def data(name: str, source: str | None) -> None:
    """Fetch a corpus or HanLP's reference models.

    They are kept in $HANCRF_DATA, or else in the user's cache.
    """
    from hancrf.downloads.bakeoff import TRACKS
    from hancrf.downloads.catalogue import prepare
    from hancrf.downloads.reference import prepare_reference

    if name == "reference":
        lines = [f"{model}: {path}" for model, path in prepare_reference(source).items()]
    else:
        corpus = prepare(name, source)
        lines = [f"{corpus.title}, from {corpus.source}"]
        if name in TRACKS and not corpus.official:
            lines += [
                "The training file is not the official one: its scores are not SIGHAN scores."
            ]
        lines += [f"{path.stem}: {path}" for path in (corpus.train, corpus.gold, corpus.words)]
    show(lines)
