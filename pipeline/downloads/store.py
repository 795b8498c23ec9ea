"""Where prepared data lives: a folder for each name, whole once it has its record."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import platformdirs

from hancrf.interop.files import atomic_write, check_output

_RECORD = "source.json"


def data_folder() -> Path:
    """$HANCRF_DATA, or else the user's cache folder."""
    if chosen := os.environ.get("HANCRF_DATA"):
        return Path(chosen).expanduser()
    return platformdirs.user_cache_path("hancrf", appauthor=False, opinion=False)


def read_record(folder: Path, files: Iterable[str]) -> dict[str, Any] | None:
    """What was noted when these files were stored, if they are all still there."""
    if not all((folder / name).is_file() for name in (*files, _RECORD)):
        return None
    try:
        record: dict[str, Any] = json.loads((folder / _RECORD).read_bytes())
    except ValueError:
        return None
    return record


def check_writable(folder: Path) -> None:
    check_output(folder / _RECORD)


def store(folder: Path, contents: dict[str, bytes], record: dict[str, Any]) -> None:
    """Write only the files that differ, so that make reruns nothing without cause."""
    contents = contents | {_RECORD: json.dumps(record, indent=2).encode()}
    if not all(_holds(folder / name, content) for name, content in contents.items()):
        # The record goes first and comes back last: a run killed in between leaves no mixture.
        (folder / _RECORD).unlink(missing_ok=True)
    for name, content in contents.items():
        if not _holds(folder / name, content):
            with atomic_write(folder / name) as stream:
                stream.write(content)


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
