"""`hancrf audit`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hancrf.cli import options
from hancrf.cli.printing import aligned, show
from hancrf.cli.terminal import printable, say

if TYPE_CHECKING:
    from hancrf.corpora.places import Places
    from hancrf.experiments.audit import Suspect

_HEADER = ("place", "corpus", "model", "context", "as here", "as the model", "where")
_ROWS_SHOWN = 20
_PLACES_NAMED = 3


@click.command("audit", cls=options.OnceOnly)
@click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="CORPUS...",
    help="Segmented text: files, folders or -.",
)
@click.option(
    "--folds", type=click.IntRange(min=2), default=5, metavar="N", help="How many models to train."
)
@click.option("--output", "-o", metavar="FILE", help="Write every row, tab-separated.")
@options.layout
@options.encoding
@options.threads
def audit(
    files: Sequence[str],
    folds: int,
    output: str | None,
    format: str | None,
    encoding: str,
    threads: int | None,
) -> None:
    """Cross-validate a corpus, and list its likely errors. The likeliest come first."""
    from statistics import mean, stdev

    from hancrf.corpora.places import read_with_places
    from hancrf.evaluation.sheets import write_sheet
    from hancrf.experiments.audit import audit
    from hancrf.interop.files import STANDARD_STREAM, check_output

    if output:
        check_output(output, *files)
    corpus, places = read_with_places(files, format, encoding, say)
    found = audit(corpus, folds, threads, say)
    f1s, suspects = found.fold_f1s, found.suspects
    summary = [
        f"Cross-validated F1 {mean(f1s):.2f}, standard deviation {stdev(f1s):.2f}, "
        f"from {min(f1s):.2f} to {max(f1s):.2f} in {folds} folds",
        f"{len(suspects):,} places are cut otherwise by a model that has not seen them",
    ]
    if output:
        write_sheet(output, _HEADER, (_row(suspect, places) for suspect in suspects))
    if output == STANDARD_STREAM:
        for line in summary:
            say(line)
        return
    show(summary)
    if rows := [_row(suspect, places) for suspect in suspects[:_ROWS_SHOWN]]:
        show(["", *aligned([_HEADER, *rows], left=(0, 1, 2, 3, 6))])
    if output:
        say(f"wrote {output}")
    elif len(suspects) > _ROWS_SHOWN:
        say(f"these are the likeliest {_ROWS_SHOWN}; -o FILE writes them all")


def _row(suspect: "Suspect", places: "Places") -> list[str]:
    from hancrf.evaluation.sheets import bracketed, places_cell

    mistake = suspect.mistake
    own, other = map(bracketed, mistake.stretch)
    cells = [
        places_cell([places.of(mistake.start)]),
        own,
        other,
        f"…{' '.join([*mistake.before, own, *mistake.after])}…",
        str(suspect.alike),
        str(len(suspect.otherwise)),
        places_cell(map(places.of, suspect.otherwise[:_PLACES_NAMED].tolist())),
    ]
    return list(map(printable, cells))
