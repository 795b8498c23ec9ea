"""Named files out of a URL, a zip or a folder.

A member's own path is never written to: callers get bytes, and choose where they go.
"""

import hashlib
import logging
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from hancrf.crf.support.errors import HancrfError
from hancrf.downloads.store import data_folder
from hancrf.interop.files import PathLike

MAX_FILE_BYTES = 1 << 30

_FOLDER_DEPTH = 4


def read_source(
    source: PathLike, names: Sequence[str], mend: str, optional: Sequence[str] = ()
) -> dict[str, bytes]:
    """The content of each file whose path ends in one of these names. Some may be optional."""
    if _is_url(source):
        return read_download([os.fspath(source)], names, mend, keep=False, optional=optional)
    path = Path(source).expanduser()
    try:
        if not path.exists():
            raise HancrfError("no such file or folder")
        return (_read_folder if path.is_dir() else _read_zip)(path, names, optional)
    except HancrfError as error:
        raise HancrfError(f"{path}: {error}; {mend}") from error


def read_download(
    urls: Sequence[str], names: Sequence[str], mend: str, keep: bool, optional: Sequence[str] = ()
) -> dict[str, bytes]:
    """Like read_source, from the first of these mirrors that works. `keep` keeps its archive."""
    from hancrf.downloads.download import download_zip  # requests is slow to import

    failures = []
    for url in sorted(urls, key=lambda url: not _archive_of(url).exists()):
        archive = _archive_of(url)
        try:
            if not (keep and archive.exists()):
                logging.getLogger("hancrf").warning("downloading %s", describe(url))
                download_zip(url, archive)
            contents = _read_zip(archive, names, optional)
        except HancrfError as error:
            failures.append(f"{describe(url)} ({error})")
            archive.unlink(missing_ok=True)
            continue
        if not keep:
            archive.unlink()
        return contents
    raise HancrfError(f"cannot download {' or '.join(failures)}; {mend}")


def describe(source: PathLike) -> str:
    """A source as it may be shown and stored: a URL loses its password and its query."""
    if _is_url(source):
        return re.sub(r"(?<=://)[^/]*@|[?#].*", "", os.fspath(source))
    return str(Path(source).expanduser().absolute())


def _is_url(source: PathLike) -> bool:
    return os.fspath(source).lower().startswith(("http://", "https://"))


def _archive_of(url: str) -> Path:
    return data_folder() / "downloads" / f"{hashlib.sha256(os.fsencode(url)).hexdigest()[:16]}.zip"


def _read_folder(folder: Path, names: Sequence[str], optional: Sequence[str]) -> dict[str, bytes]:
    contents = {}
    for name in names:
        levels = (list(folder.glob("*/" * depth + name)) for depth in range(_FOLDER_DEPTH + 1))
        nearest = next(filter(None, levels), [])
        if not nearest and name in optional:
            continue
        path = folder / _only(name, (str(path.relative_to(folder)) for path in nearest))
        _check_size(name, path.stat().st_size)
        contents[name] = path.read_bytes()
    return contents


def _read_zip(path: Path, names: Sequence[str], optional: Sequence[str]) -> dict[str, bytes]:
    contents = {}
    try:
        with zipfile.ZipFile(path) as archive:
            members = {info.filename.replace("\\", "/"): info for info in archive.infolist()}
            for name in names:
                matches = [member for member in members if f"/{member}".endswith(f"/{name}")]
                if not matches and name in optional:
                    continue
                info = members[_only(name, matches)]
                _check_size(name, info.file_size)
                with archive.open(info) as member:
                    contents[name] = member.read(info.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise HancrfError("not a whole, readable zip file") from error
    return contents


def _only(name: str, paths: Iterable[str]) -> str:
    found = sorted(paths)
    if len(found) != 1:
        raise HancrfError(
            f"it has both {found[0]} and {found[1]}" if found else f"it has no {name}"
        )
    return found[0]


def _check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise HancrfError(f"its {name} is over the limit of {MAX_FILE_BYTES:,} bytes")
