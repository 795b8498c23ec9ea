"""Text worked on as it arrives: in large blocks while it flows, and at once when it stops.

A program that writes a sentence and waits for the answer must get it before we read again. So a
stream of blocks holds a None wherever the next read might wait, and work never runs on past one.
"""

import codecs
import io
import os
import select
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, takewhile
from typing import Any, NamedTuple, TextIO, TypeVar

from hancrf.crf.support.threads import map_in_order
from hancrf.interop.files import wrong_encoding

Item = TypeVar("Item")
Result = TypeVar("Result")

# A writer that has just sent this much is probably about to send more, and is worth a short wait.
_BULK_BYTES = 1 << 14
_BULK_WAIT_SECONDS = 0.002


class Block(NamedTuple):
    text: str  # whole lines, each ending in a newline
    first_line: int


def answer_blocks(
    work: Callable[[Item], Result], blocks: Iterable[Item | None], threads: int
) -> Iterator[Result]:
    """Each block's result in order, on several threads while the input flows."""
    remaining = iter(blocks)
    for first in (block for block in remaining if block is not None):
        run: Iterator[Any] = takewhile(lambda block: block is not None, remaining)
        head = [first, *islice(run, 1)]
        yield from map_in_order(work, chain(head, run), threads if len(head) > 1 else 1)


def line_blocks(
    source: TextIO, name: str, size: int, check_length: Callable[[int, str], None] | None = None
) -> Iterator[Block | None]:
    """Blocks of up to about `size` bytes. `check_length` sees a long line as it grows."""
    # A text stream can only wait for one line or for a full block, so this reads beneath it.
    characters = codecs.getincrementaldecoder(source.encoding)()
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    unfinished: list[str] = []
    is_first, length, line = True, 0, 1
    for data in _arrivals(source.buffer, size):
        if data is None:
            yield None
            continue
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError:
            place = f"{name}, line {line + _good_lines(decoder, data):,}"
            raise wrong_encoding(place, source.encoding.removesuffix("-sig")) from None
        if is_first and text:
            text, is_first = text.removeprefix("\ufeff"), False
        if not data and (text or length) and not text.endswith("\n"):
            text += "\n"
        length += len(text.partition("\n")[0])
        if check_length:
            check_length(length, f"{name}, line {line:,}")
        if end := text.rfind("\n") + 1:
            unfinished.append(text[:end])
            yield Block(_drained(unfinished), line)
            length, line = len(text) - end, line + text.count("\n")
        unfinished.append(text[end:])


def _drained(pieces: list[str]) -> str:
    joined = "".join(pieces)
    pieces.clear()
    return joined


def _arrivals(source: Any, size: int) -> Iterator[bytes | None]:
    """Bytes, with a None before each read that might wait, and empty bytes at the end."""
    pieces: list[bytes] = []
    room = size
    while piece := source.read1(room):
        pieces.append(piece)
        room -= len(piece)
        has_more = _is_ready(source, _BULK_WAIT_SECONDS if size - room >= _BULK_BYTES else 0)
        if not (room and has_more):
            yield b"".join(pieces)
            pieces, room = [], size
        if not has_more:
            yield None
    if pieces:
        yield b"".join(pieces)
    yield b""


def _is_ready(source: Any, seconds: float) -> bool:
    """Whether a read surely returns at once. On Windows, pipes say they are seekable files."""
    try:
        if stat.S_ISREG(os.fstat(source.fileno()).st_mode):
            return True
        return bool(select.select([source], [], [], seconds)[0])
    except (OSError, ValueError):  # Windows can ask only sockets
        return False


def _good_lines(decoder: io.IncrementalNewlineDecoder, data: bytes) -> int:
    """The lines that end before the fault. Counting bytes would be wrong in UTF-16."""
    count = 0
    with suppress(UnicodeError):
        for at in range(len(data)):
            count += decoder.decode(data[at : at + 1]).count("\n")
    return count
