"""The one way that users' text files are opened, and the one way that files are written."""

import gzip
import io
import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from hancrf.crf.support.errors import HancrfError

PathLike = str | os.PathLike[str]

STANDARD_STREAM = "-"


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def wrong_encoding(place: str, encoding: str) -> HancrfError:
    return HancrfError(
        f"{place} is not {encoding} text; name its encoding with --encoding, "
        "such as gb18030, big5 or utf-16"
    )


@contextmanager
def open_text(path: PathLike, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Read a file, a `.gz` file or "-", with no byte-order mark and `\\n` for every line end."""
    name = display_name(path)
    try:
        is_utf8 = "é".encode(encoding, "replace") == "é".encode()
    except LookupError:
        raise HancrfError(f"unknown --encoding {encoding!r}; try gb18030, big5 or utf-16") from None
    with ExitStack() as stack:
        source: Any = (
            sys.stdin.buffer
            if path == STANDARD_STREAM
            else stack.enter_context(Path(path).open("rb"))
        )
        if name.endswith(".gz"):
            source = stack.enter_context(gzip.open(source))
        stream = io.TextIOWrapper(source, "utf-8-sig" if is_utf8 else encoding)
        stack.callback(stream.detach)
        try:
            yield stream
        except UnicodeError as error:
            raise wrong_encoding(name, encoding) from error
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise HancrfError(f"{name} is not a whole gzip file ({error})") from error


def read_text(path: PathLike, encoding: str = "utf-8") -> str:
    with open_text(path, encoding) as stream:
        # Only the UTF codecs drop a byte-order mark themselves; GB18030 has one too.
        return stream.read().removeprefix("\ufeff")


def check_output(path: PathLike, *inputs: PathLike) -> None:
    """Make the folder and prove that the file can be written, before any long work."""
    target = Path(path)
    if target.is_dir():
        raise HancrfError(f"{target} is a folder; name a file to write")
    if target.is_file() and any(Path(each).exists() and target.samefile(each) for each in inputs):
        raise HancrfError(f"{target} is also an input; write to another file")
    if not _is_device(target):
        with _temporary_beside(target.resolve()):
            pass


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Write a file that replaces `path` only once it is whole and on disk."""
    if _is_device(Path(path)):
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    with _temporary_beside(target) as temporary:
        if target.is_file():
            shutil.copymode(target, temporary)
        with temporary.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(target)


def _is_device(path: Path) -> bool:
    """Pipes and devices such as /dev/null are written to, never replaced."""
    return path.is_char_device() or path.is_fifo()


@contextmanager
def _temporary_beside(target: Path) -> Iterator[Path]:
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch(exist_ok=False)
    except OSError as error:
        raise HancrfError(
            f"cannot write {target}: {error.strerror}; choose another place"
        ) from error
    try:
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)
