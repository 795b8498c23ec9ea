"""Model files: which format one is in, reading it, and writing it."""

from pathlib import Path

from hancrf.crf.errors import HancrfError
from hancrf.crf.model import Model
from hancrf.interop.files import PathLike, atomic_write
from hancrf.interop.formats import native


def detect_format(path: PathLike) -> str:
    return "native"


def read_model(
    path: PathLike, char_table: PathLike | None = None, encoding: str = "utf-8"
) -> Model:
    try:
        return native.read(Path(path))
    except HancrfError as error:
        raise HancrfError(f"{path}: {error}") from None


def write_model(model: Model, path: PathLike, to: str = "native") -> None:
    with atomic_write(path) as stream:
        stream.write(native.encode(model))
