"""Zip archives over HTTP, with timeouts, resumption and a progress bar."""

import time
import zipfile
import zlib
from pathlib import Path

import requests
from rich.console import Console
from rich.progress import (
    BarColumn,
    DownloadColumn,
    Progress,
    TimeRemainingColumn,
    TransferSpeedColumn,
)

from hancrf.crf.support.errors import HancrfError

CONNECT_SECONDS = 3.0
READ_SECONDS = 15.0
BUSY_SECONDS = 1.0  # the first pause for a busy server; each further one is longer
MAX_ARCHIVE_BYTES = 4 << 30

_CHUNK_BYTES = 1 << 14  # the most that a dropped connection loses
_TRIES_WITHOUT_PROGRESS = 3
_BUSY_STATUSES = (408, 429, 500, 502, 503, 504)


def download_zip(url: str, target: Path) -> None:
    """Write a whole, checked archive to `target`. Errors give only the reason, without the URL."""
    partial = target.with_suffix(".part")
    partial.parent.mkdir(parents=True, exist_ok=True)
    # What an earlier run left may belong to an older file, so a failure earns one fresh start.
    for _ in range(2 if partial.exists() else 1):
        _fetch(url, partial)
        if _is_whole_zip(partial):
            partial.replace(target)
            return
        partial.unlink(missing_ok=True)
    raise HancrfError("the zip file is cut short or damaged")


def _fetch(url: str, partial: Path) -> None:
    furthest, tries = _size_of(partial), 0
    while tries < _TRIES_WITHOUT_PROGRESS:
        try:
            _fetch_rest(url, partial)
            return
        except requests.HTTPError as error:
            status, tries = error.response.status_code, tries + 1
            if status not in _BUSY_STATUSES or tries == _TRIES_WITHOUT_PROGRESS:
                raise HancrfError(f"HTTP status {status}") from None  # the cause shows the URL
            time.sleep(BUSY_SECONDS * tries)
        except requests.Timeout as error:
            raise HancrfError("no answer") from error
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError) as error:
            size = _size_of(partial)
            furthest, tries = (size, 0) if size > furthest else (furthest, tries + 1)
            if not furthest:
                secure = "secure " * isinstance(error, requests.exceptions.SSLError)
                raise HancrfError(f"no {secure}connection") from error
        except requests.RequestException as error:
            raise HancrfError(f"the request failed: {type(error).__name__}") from error
    raise HancrfError("the connection keeps dropping; run the command again to resume")


def _fetch_rest(url: str, partial: Path) -> None:
    done = _size_of(partial)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={done}-"} if done else {})
    timeout = (CONNECT_SECONDS, READ_SECONDS)
    with requests.get(url, headers=headers, stream=True, timeout=timeout) as response:
        if done and response.status_code == requests.codes.range_not_satisfiable:
            return
        response.raise_for_status()
        if response.status_code != requests.codes.partial_content:
            done = 0
        length = response.headers.get("Content-Length", "")
        total = done + int(length) if length.isdecimal() else None
        with _progress_bar() as progress:
            task = progress.add_task("download", total=total, completed=done)
            for chunk in response.iter_content(_CHUNK_BYTES):
                if not done and not b"PK".startswith(chunk[:2]):
                    raise HancrfError("the server sent something other than a zip file")
                if max(total or 0, done + len(chunk)) > MAX_ARCHIVE_BYTES:
                    raise HancrfError(f"it is over the limit of {MAX_ARCHIVE_BYTES:,} bytes")
                with partial.open("ab" if done else "wb") as stream:
                    done += stream.write(chunk)
                progress.update(task, completed=done)


def _progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def _size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _is_whole_zip(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError):
        return False
