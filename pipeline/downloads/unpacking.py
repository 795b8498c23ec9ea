"""`ensure_data`, with which HanLP's examples fetch and unpack an archive."""

import tempfile
import zipfile
import zlib
from pathlib import Path

from hancrf.crf.support.errors import HancrfError
from hancrf.downloads import bakeoff
from hancrf.downloads.download import download_zip
from hancrf.downloads.sources import describe
from hancrf.downloads.store import check_writable, data_folder
from hancrf.interop.files import PathLike

MAX_UNPACKED_BYTES = 8 << 30


def get_test_data_path() -> str:
    """The folder that `ensure_data` unpacks into, where HanLP's examples also keep their files."""
    folder = _unpacked_folder()
    folder.mkdir(parents=True, exist_ok=True)
    return str(folder)


def ensure_data(data_name: str, data_url: PathLike) -> str:
    """The folder `data_name`, unpacked from a zip's URL or path unless it is already there."""
    if Path(data_name).name != data_name or data_name in ("", ".."):
        raise HancrfError(f"{data_name!r} is not a folder's name; give one such as icwb2-data")
    target = _unpacked_folder() / data_name
    if target.exists():
        return str(target)
    check_writable(target.parent)
    failures = []
    for source in bakeoff.URLS if data_url in bakeoff.URLS else [data_url]:
        try:
            _unpack(source, target)
        except HancrfError as error:
            failures.append(f"{describe(source)} ({error})")
        else:
            return str(target)
    raise HancrfError(f"cannot get {' or '.join(failures)}; give a zip's URL or path")


def _unpacked_folder() -> Path:
    return data_folder() / "unpacked"


def _unpack(source: PathLike, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        archive, unpacked = Path(source), Path(scratch, "unpacked")
        if "://" in str(source):
            archive = Path(scratch, "archive.zip")
            download_zip(str(source), archive)
        try:
            with zipfile.ZipFile(archive) as members:
                if sum(member.file_size for member in members.infolist()) > MAX_UNPACKED_BYTES:
                    raise HancrfError(f"it holds over the limit of {MAX_UNPACKED_BYTES:,} bytes")
                unpacked.mkdir()
                members.extractall(unpacked)  # which keeps every path inside the folder
        except (zipfile.BadZipFile, zlib.error, EOFError, FileNotFoundError, RuntimeError) as error:
            raise HancrfError("not a whole, readable zip file") from error
        tops = [path for path in unpacked.iterdir() if path.name != "__MACOSX"]
        (tops[0] if len(tops) == 1 and tops[0].is_dir() else unpacked).rename(target)
