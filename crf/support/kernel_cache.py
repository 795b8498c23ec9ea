"""Compiled kernels on disk, a file for each kernel and list of argument types.

Numba's own cache looks only at a kernel's own file, so it misses a change to a subroutine in
another, and it runs whatever bytes it finds. Here a file's name is a digest of all that went into
the code, and its content has a checksum. Neither depends on a path or a time, so a cache can be
moved, and shared between installs.
"""

import functools
import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, config, sigutils

from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.machine_code import bytes_of, kernel_from

MAX_FOLDER_BYTES = 64 << 20  # several releases' worth; beyond it, the oldest files go

_SUFFIX = ".kernel"
_CHECKSUM_BYTES = hashlib.sha256().digest_size
# Parsing the sources properly would slow every start. A test holds this pattern to the parser.
_IMPORT = re.compile(r"\n(?:from|import) (hancrf[\w.]*)(?: import (\([^)]*\)|.*))?")


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """Takes the place of a Numba dispatcher's cache."""

    def __init__(self, function: Callable[..., Any], sources: dict[str, str]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._sources = sorted(sources.items())

    def load_overload(self, signature: Any, context: Any) -> Any:
        name = self._file_name(signature, context.codegen())
        passed: list[Path] = []
        for folder in cache_folders():
            # Unpickling looks up classes, which may have moved since.
            with suppress(OSError, ImportError, AttributeError):
                if (content := _read(folder / name)) is not None:
                    _store(name, content, passed)  # so that an install, once packed, has it too
                    return kernel_from(content, context)
            passed.append(folder)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold in this process only
            return
        name = self._file_name(signature, compiled.codegen)
        # With nowhere to write, kernels still run: each process compiles its own.
        _store(name, bytes_of(compiled), cache_folders())

    def _file_name(self, signature: Any, codegen: Any) -> str:
        arguments, result = sigutils.normalize_signature(signature)
        key = (
            (self._name, self._sources, [_spelled(each) for each in (*arguments, result)]),
            (sys.implementation.cache_tag, getattr(sys, "abiflags", ""), sys.flags.optimize),
            (numba.__version__, llvmlite.__version__, np.__version__),
            (codegen.magic_tuple(), config.BOUNDSCHECK, config.OPT),  # the first names the CPU
        )
        digest = hashlib.sha256(repr(key).encode()).hexdigest()
        return f"{self._name.rpartition('.')[2]}-{digest[:32]}{_SUFFIX}"


def cache_folders() -> Iterator[Path]:
    """Each is searched, and the first that can be written gets what is new."""
    if config.CACHE_DIR:
        yield Path(config.CACHE_DIR, "hancrf")
        return
    yield Path(__file__).parent / "__pycache__"
    import platformdirs  # most starts never get this far

    yield platformdirs.user_cache_path("hancrf", appauthor=False) / "kernels"


def writable_folder() -> Path:
    """The one that gets what is new."""
    for folder in cache_folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder):
                return folder
    tried = " or ".join(map(str, cache_folders()))
    raise HancrfError(f"cannot write to {tried}; set NUMBA_CACHE_DIR to another folder")


def source_digests(module: str) -> dict[str, str] | None:
    """Of a module and of all that it imports from hancrf, at any remove. None without sources."""
    digests: dict[str, str] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) not in digests:
            if (scanned := _scan(name)) is None:
                return None
            digests[name], imported = scanned
            waiting += imported
    return digests


@functools.cache
def _scan(module: str) -> tuple[str, list[str]] | None:
    """A loaded module's digest and imports. Kept, as an upgrade may change the file under us."""
    spec: Any = sys.modules[module].__spec__
    try:
        source = spec.loader.get_data(spec.origin) if spec.origin.endswith(".py") else None
    except (AttributeError, OSError):
        source = None
    if source is None:  # a frozen program, or code typed at a prompt
        return None
    names = []
    for parent, members in _IMPORT.findall("\n" + source.decode()):
        names += [parent, *(f"{parent}.{member}" for member in re.findall(r"\w+", members))]
    modules = [name for name in names if name in sys.modules]
    return hashlib.sha256(source).hexdigest(), modules


def _spelled(kind: Any) -> tuple[Any, ...]:
    """A named tuple's own spelling leaves out its fields, whose order is compiled in."""
    members = [_spelled(each) for each in getattr(kind, "types", ())]
    return str(kind), getattr(kind, "fields", ()), members


def _read(path: Path) -> bytes | None:
    stored = path.read_bytes()
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if checksum == hashlib.sha256(content).digest() else None


def _store(name: str, content: bytes, folders: Iterable[Path]) -> None:
    """In the first folder that takes it."""
    for folder in folders:
        with suppress(OSError):
            _write(folder / name, content)
            _drop_oldest(folder)
            return


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f"{os.urandom(8).hex()}{_SUFFIX}")
    try:
        temporary.write_bytes(hashlib.sha256(content).digest() + content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _drop_oldest(folder: Path) -> None:
    """By age and not by key, since what is stale to this install may serve another."""
    with suppress(OSError):  # another process is doing the same
        files = {path: path.stat() for path in folder.glob(f"*{_SUFFIX}")}
        total = 0
        for path in sorted(files, key=lambda path: files[path].st_mtime_ns, reverse=True):
            total += files[path].st_size
            if total > MAX_FOLDER_BYTES:
                path.unlink()
