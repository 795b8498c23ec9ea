"""From spans to words as UTF-8, in one buffer."""

from hancrf.crf.support.arrays import Bytes, Ids, Offsets
from hancrf.crf.support.jit import kernel, subroutine

_SPACE, _NEWLINE = map(ord, " \n")


@subroutine
def write_utf8(point: int, out: Bytes, at: int) -> int:
    if point < 0x80:
        out[at] = point
        return at + 1
    size = 2 if point < 0x800 else 3 if point < 0x10000 else 4
    out[at] = 0xF00 >> size | point >> 6 * (size - 1)
    for index in range(1, size):
        out[at + index] = 0x80 | point >> 6 * (size - 1 - index) & 0x3F
    return at + size


@kernel
def write_words(points: Ids, spans: Ids, out: Bytes, ends: Offsets) -> None:
    """Words end to end; `ends` gets where each stops."""
    at = 0
    for word in range(len(spans)):
        for index in range(spans[word, 0], spans[word, 1]):
            at = write_utf8(points[index], out, at)
        ends[word] = at


@kernel
def write_lines(points: Ids, spans: Ids, first_words: Offsets, out: Bytes) -> int:
    """A line for each text, with a space between words. Returns the number of bytes."""
    at, last = 0, len(spans) - 1
    for text in range(len(first_words) - 1):
        word, stop = first_words[text], first_words[text + 1]
        index = spans[word, 0] if word < stop else 0
        # One loop over characters, since a loop for each word would end unpredictably.
        while word < stop:
            at = write_utf8(points[index], out, at)
            out[at] = _SPACE
            ends = index + 1 == spans[word, 1]
            at, word = at + ends, word + ends
            index += 1 + ends * (spans[min(word, last), 0] - index - 1)
        at -= first_words[text] < stop
        out[at] = _NEWLINE
        at += 1
    return at
