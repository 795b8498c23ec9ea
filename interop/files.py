"""The one way that users' text files are opened, and the one way that files are written."""

import codecs
import errno
import gzip
import io
import itertools
import os
import shutil
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from hancrf.crf.support.errors import HancrfError
from hancrf.interop.temporary import temporary_beside

PathLike = str | os.PathLike[str]

STANDARD_STREAM = "-"

_OTHER_ARCHIVES = (".7z", ".bz2", ".rar", ".tar", ".tgz", ".xz", ".zip", ".zst")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_MAX_LINKS = 40


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def wrong_encoding(place: str, encoding: str) -> HancrfError:
    return HancrfError(
        f"{place} is not {encoding} text; name its encoding with --encoding, "
        "such as gb18030, big5 or utf-16"
    )


@contextmanager
def open_text(path: PathLike, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Read a file, a `.gz` file or "-", with no byte-order mark and `\\n` for every line end.

    A UTF-8 byte-order mark outranks `encoding`, which may have been meant for other files.
    """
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
        if _is_gzip_name(path):
            source = stack.enter_context(gzip.open(source))
        try:
            if not is_utf8 and hasattr(source, "peek") and source.peek(3)[:3] == codecs.BOM_UTF8:
                is_utf8, encoding = True, "utf-8"
            stream = io.TextIOWrapper(source, "utf-8-sig" if is_utf8 else encoding)
            stack.callback(stream.detach)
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
    """Before any long work, make the folder, and prove that the file can be written and that
    writing it harms no input. An input may be a folder, and "-" is a standard stream.
    """
    for each in inputs:
        _check_apart(path, each)
    if path == STANDARD_STREAM:
        return
    target = Path(path)
    if target.is_dir():
        raise HancrfError(f"{target} is a folder; name a file to write")
    if target.suffix.lower() in _OTHER_ARCHIVES:
        raise HancrfError(f"{target} would not be a {target.suffix} file; for gzip, end it in .gz")
    if _is_replaceable(target):
        if target.exists() and not os.access(target, os.W_OK):
            raise HancrfError(f"{target} is read-only; write to another file")
        with temporary_beside(_real(target)):
            pass


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Write a file that replaces `path` only once it is whole and on disk; as gzip if it is `.gz`.

    Pipes, devices and streams that are already open, such as "-", are written to as they are.
    """
    try:
        with _open_output(path) as stream:
            if _is_gzip_name(path):
                with gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0) as packed:
                    yield cast(BinaryIO, packed)
            else:
                yield stream
            stream.flush()
    except OSError as error:
        if error.errno in _NO_ROOM and error.filename is None:
            error.filename = _output_name(path)
        raise


def unused_name(path: PathLike, mark: str, suffix: str = "") -> Path:
    """PATH.mark, or PATH.mark-2 and so on, for a rescued model, which must replace nothing."""
    marks = (f"{mark}-{number}" if number > 1 else mark for number in itertools.count(1))
    names = (Path(f"{os.fspath(path)}.{each}{suffix}") for each in marks)
    return next(name for name in names if not name.exists())


def _open_output(path: PathLike) -> AbstractContextManager[BinaryIO]:
    if path == STANDARD_STREAM:
        return nullcontext(sys.stdout.buffer)
    if (descriptor := _descriptor_named(Path(path))) is not None:
        # Opening it anew would empty the file that the shell appends to.
        return open(descriptor, "wb", closefd=False)
    return _replacing(_real(path)) if _is_replaceable(Path(path)) else Path(path).open("wb")


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    with temporary_beside(target) as temporary:
        if target.is_file():
            shutil.copymode(target, temporary)
        with temporary.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(target)


def _check_apart(output: PathLike, source: PathLike) -> None:
    name, written = _output_name(output), _file_identity(output, sys.stdout)
    is_folder = source != STANDARD_STREAM and Path(source).is_dir()
    if STANDARD_STREAM not in (output, source) and _is_replaceable(Path(output)):
        if is_folder and _real(source) in _real(output).parents:
            raise HancrfError(f"{name} is inside the input folder {source}; write outside it")
        if not is_folder and _real(source) == _real(output):
            raise HancrfError(f"{name} is also an input; write to another file")
    # Links and redirections give one file several names.
    files = Path(source).rglob("*") if is_folder else [source]
    if written and any(_file_identity(file, sys.stdin) == written for file in files):
        raise HancrfError(f"{name} is also an input; write to another file")


def _file_identity(path: PathLike, standard: TextIO) -> tuple[int, int] | None:
    """Equal for all names of one ordinary file, and None for anything else."""
    try:
        status = os.fstat(standard.fileno()) if path == STANDARD_STREAM else Path(path).stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _is_replaceable(path: Path) -> bool:
    return _descriptor_named(path) is None and (path.is_file() or not path.exists())


def _descriptor_named(path: Path) -> int | None:
    """The number of the open stream that a name such as /dev/stdout or /dev/fd/3 leads to."""
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and _real(path.parent) == _real("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _real(path: PathLike) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it bears a loop of links


def _is_gzip_name(path: PathLike) -> bool:
    return os.fspath(path).lower().endswith(".gz")


def _output_name(path: PathLike) -> str:
    return "standard output" if path == STANDARD_STREAM else os.fspath(path)
