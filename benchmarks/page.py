"""The tables of docs/speed.md and docs/accuracy.md, each between its own marker comments."""

import argparse
import platform
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from hancrf.crf.support.threads import thread_count
from hancrf.downloads.catalogue import NAMES

PAGE = Path(__file__).resolve().parents[1] / "docs" / "speed.md"
ACCURACY = PAGE.with_name("accuracy.md")

Rows = Iterator[list[str]]  # a header, and then the rows under it


class Table:
    """Each row is printed and written as it is added, so a run cut short leaves its rows."""

    def __init__(self, page: Path, name: str, caption: str, *header: str) -> None:
        self._page, self._name = page, name
        self._lines = [f"{caption} {machine()}.", "", _row(header), "|---" * len(header) + "|"]
        print("", *self._lines, sep="\n", flush=True)

    def add(self, *cells: str) -> None:
        self._lines.append(_row(cells))
        print(self._lines[-1], flush=True)
        write_block(self._page, self._name, "\n".join(self._lines))


def write_rows(page: Path | None, name: str, rows: Rows) -> None:
    """A table that is the same on any machine. With no page it is only printed."""
    header = next(rows)
    lines = [_row(header), "|---" * len(header) + "|"]
    print("", *lines, sep="\n", flush=True)
    for cells in rows:
        lines.append(_row(cells))
        print(lines[-1], flush=True)
    if page:
        write_block(page, name, "\n".join(lines))


def write_block(page: Path, name: str, block: str) -> None:
    start, end = f"<!-- {name}:start -->", f"<!-- {name}:end -->"
    before, found, rest = page.read_text("utf-8").partition(start)
    if not found or end not in rest:
        raise SystemExit(f"{page} lacks {start} or {end}")
    page.write_text(f"{before}{start}\n{block}\n\n{rest[rest.index(end) :]}", "utf-8")


def parser_of(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--corpus", choices=NAMES, default="pku98", help="what to train on")
    parser.add_argument("--page", type=Path, default=PAGE, help="the page that gets the tables")
    return parser


def machine() -> str:
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", details.read_text() if details.exists() else "")
    return (
        f"{named[1] if named else platform.machine()}, {thread_count()} cores, "
        f"Python {platform.python_version()}, Numba {version('numba')}"
    )


def times(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 10 else 1}f}×"


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
