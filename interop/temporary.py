"""A temporary file beside an output, which neither an error nor `kill` leaves behind."""

import secrets
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hancrf.crf.support.errors import HancrfError

_FATAL_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_unfinished: set[Path] = set()


@contextmanager
def temporary_beside(target: Path) -> Iterator[Path]:
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    with _removed_if_killed(temporary):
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


@contextmanager
def _removed_if_killed(path: Path) -> Iterator[None]:
    """A program's own handlers are left alone, and only the main thread may set one."""
    with ExitStack() as stack:
        _unfinished.add(path)
        stack.callback(_unfinished.discard, path)
        if threading.current_thread() is threading.main_thread():
            for number in _FATAL_SIGNALS:
                if signal.getsignal(number) == signal.SIG_DFL:
                    signal.signal(number, _clean_up_and_die)
                    stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _clean_up_and_die(number: int, frame: object) -> None:
    for path in list(_unfinished):
        path.unlink(missing_ok=True)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    sys.exit(128 + number)  # a container's first process survives that
