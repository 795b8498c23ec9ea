"""Finds a model file, and tells its format from its content."""

import gzip
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hancrf.crf.support.errors import HancrfError
from hancrf.interop import native, ready
from hancrf.interop.crfpp import binary_model as crfpp_binary
from hancrf.interop.crfpp import text_model as crfpp_text
from hancrf.interop.files import PathLike
from hancrf.interop.hanlp import binary_model as hanlp_binary
from hancrf.interop.hanlp import old_binary_model as hanlp_old_binary

FORMAT_NAMES = {
    "native": "hancrf's own",
    "hanlp": "HanLP text",
    "hanlp-bin": "HanLP CRF binary",
    "hanlp-old-bin": "HanLP CRF binary, of the older CRFModel",
    "hanlp-perceptron": "HanLP perceptron binary",
    "crfpp": "CRF++ binary",
    "crfpp-text": "CRF++ text",
}
TEXT_FORMATS = ("hanlp", "crfpp-text")

_HEAD_SIZE = 256
_GZIP = b"\x1f\x8b"
_JAVA_OBJECT_STREAM = b"\xac\xed"


@dataclass(frozen=True)
class ModelFile:
    path: Path
    plain: Path  # `path`, or a temporary copy of what a pipe or a gzip file holds
    format: str  # one of FORMAT_NAMES


def bin_beside(path: PathLike) -> Path:
    return Path(f"{os.fspath(path)}.bin")


def locate(path: PathLike) -> Path:
    """The file meant: as in HanLP, `m.txt` may stand for `m.txt.bin`.

    `ready` is the model that comes with hancrf, unless a file of the user's has that name.
    """
    given, beside = Path(path), bin_beside(path)
    if not given.exists() and beside.is_file():
        return beside
    is_ready = os.fspath(path) == ready.NAME and (given.is_dir() or not os.path.lexists(given))
    return ready.FILE if is_ready else given


@contextmanager
def open_model(path: PathLike) -> Iterator[ModelFile]:
    """A pipe can be read only once, so whoever needs more than the model should open it here."""
    path = locate(path)
    with ExitStack() as stack:
        with naming(path), path.open("rb") as stream:
            is_packed = stream.peek(len(_GZIP)).startswith(_GZIP)
            source: Any = gzip.open(stream) if is_packed else stream  # noqa: SIM115
            try:
                head = source.read(_HEAD_SIZE)
                format, plain = _format_of(head, path), path
                if is_packed or not path.is_file():
                    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="hancrf-"))
                    plain = Path(folder, "model")
                    with plain.open("wb") as copy:
                        copy.write(head)
                        shutil.copyfileobj(source, copy)
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise HancrfError(f"it is not a whole gzip file ({error}); copy it again") from None
            if format == "hanlp-bin" and hanlp_binary.is_perceptron(plain.read_bytes()):
                format = "hanlp-perceptron"
        yield ModelFile(path, plain, format)


def detect_format(path: PathLike) -> str | None:
    """One of FORMAT_NAMES, or None for a pipe, which looking would use up."""
    if locate(path).is_fifo():
        return None
    with open_model(path) as file:
        return file.format


def format_if_model(path: PathLike) -> str | None:
    """The format, or None for anything but a whole model file."""
    try:
        return detect_format(path) if locate(path).is_file() else None
    except HancrfError:
        return None


@contextmanager
def naming(subject: PathLike) -> Iterator[None]:
    try:
        yield
    except HancrfError as error:
        raise HancrfError(f"{subject}: {error}") from None


def _format_of(head: bytes, path: Path) -> str:
    """A perceptron starts as HanLP's CRF does, and is told from it later."""
    if native.recognises(head):
        return "native"
    if crfpp_text.recognises(head):
        return "hanlp" if crfpp_text.is_by_hanlp(head) else "crfpp-text"
    if crfpp_binary.recognises(head):
        return "crfpp"
    if hanlp_old_binary.recognises(head):
        return "hanlp-old-bin"
    if hanlp_binary.recognises(head):
        return "hanlp-bin"
    if head.startswith(_JAVA_OBJECT_STREAM):
        raise HancrfError(
            "this is a Java object stream, as HanLP's port of crf_learn writes; "
            f"use the text model beside it, {path.name}.txt"
        )
    found = "this is not" if head else "the file is empty, and not"
    raise HancrfError(f"{found} a hancrf, HanLP or CRF++ model; make one with hancrf train")
