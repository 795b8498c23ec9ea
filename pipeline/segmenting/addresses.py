"""Finds URLs and e-mail addresses. They are ASCII, since nothing else marks their end."""

import string

import numpy as np

from hancrf.crf.support.arrays import Ids, Offsets
from hancrf.crf.support.jit import subroutine

_ALPHANUMERIC = string.ascii_letters + string.digits
_SETS = (
    string.ascii_lowercase,
    string.ascii_letters,
    _ALPHANUMERIC,
    _ALPHANUMERIC + ".-",
    _ALPHANUMERIC + "._%+-",
    _ALPHANUMERIC + "-._~:/?#[]@!$&'()*+,;=%|",
    ".,;:!?'([",
    "/:?#",
)
_LOWER, _LETTER, _WORD, _HOST, _MAILBOX, _URL, _PUNCTUATION, _AFTER_HOST = (
    1 << bit for bit in range(len(_SETS))
)
_MEMBERSHIP = np.array(
    [sum((chr(point) in each) << bit for bit, each in enumerate(_SETS)) for point in range(128)],
    np.uint8,
)
_DOT, _COLON, _SLASH, _AT, _OPEN, _CLOSE, _W = map(ord, ".:/@()w")


def _spellings(words: str) -> Offsets:
    return np.array([int.from_bytes(word.encode(), "big") for word in words.split()], np.int64)


# Any two letters end a name, as countries' do, except these. Longer endings must be listed.
_ENGLISH_WORDS = _spellings(
    "am an as at be by do go he if in is it my no of oh ok on or so to up we"
)
_LONG_ENDINGS = _spellings(
    "com net org edu gov mil int info biz app dev xyz top vip mobi asia wang xin ltd "
    "htm html php txt doc docx xls xlsx ppt pptx pdf csv json xml jpg png gif zip rar exe dll apk"
)
_LONGEST_ENDING = 4


@subroutine
def _is(points: Ids, at: int, which: int) -> bool:
    return at < len(points) and points[at] < 128 and bool(_MEMBERSHIP[points[at]] & which)


@subroutine
def _skip(points: Ids, at: int, which: int) -> int:
    while _is(points, at, which):
        at += 1
    return at


@subroutine
def _host_end(points: Ids, start: int, is_expected: bool) -> int:
    """The end of a dotted name, or `start`. An unexpected one needs `www.` or a likely ending."""
    stop = _skip(points, start, _HOST)
    while stop > start and not _is(points, stop - 1, _WORD):
        stop -= 1
    last_label = stop
    while last_label > start and points[last_label - 1] != _DOT:
        last_label -= 1
    if last_label == start:
        return start
    is_www = stop - start > 4 and points[start + 3] == _DOT
    for at in range(start, start + 3 * is_www):
        is_www &= points[at] | 0x20 == _W
    return stop if is_expected or is_www or _is_ending(points, last_label, stop) else start


@subroutine
def _is_ending(points: Ids, start: int, stop: int) -> bool:
    """Whether this is likelier to end a name than to begin an English sentence."""
    if stop - start < 2 or _skip(points, start, _LOWER) != stop:
        return False
    if stop < len(points) and points[stop] == _SLASH:
        return True
    if stop - start > _LONGEST_ENDING:
        return False
    spelling = 0
    for at in range(start, stop):
        spelling = spelling << 8 | points[at]
    is_listed = False
    for listed in _ENGLISH_WORDS if stop - start == 2 else _LONG_ENDINGS:
        is_listed |= listed == spelling
    return is_listed != (stop - start == 2)


@subroutine
def _url_end(points: Ids, start: int) -> int:
    """Stops before a bracket that it did not open, and leaves closing punctuation out."""
    at, depth = start, 0
    while _is(points, at, _URL) and (depth or points[at] != _CLOSE):
        depth += (points[at] == _OPEN) - (points[at] == _CLOSE)
        at += 1
    while at > start and _is(points, at - 1, _PUNCTUATION):
        at -= 1
    return at


@subroutine
def next_address(points: Ids, at: int, end: int) -> tuple[int, int, int]:
    """The start and stop of the first address from here on, equal if there is none, and `end`.

    Passing `end` back saves scanning a long run such as a.bc_d.ef_… again for each name in it.
    """
    while at < len(points):
        if not _is(points, at, _WORD):
            at += 1
            continue
        end = _skip(points, max(at, end), _MAILBOX)
        after = points[end] if end + 1 < len(points) else 0
        slashes = end + 2 < len(points) and points[end + 1] == points[end + 2] == _SLASH
        if after == _COLON and slashes and _is(points, end - 1, _WORD):
            scheme = end - 1
            while scheme > at and _is(points, scheme - 1, _WORD):
                scheme -= 1
            while scheme < end - 1 and not _is(points, scheme, _LETTER):
                scheme += 1
            return scheme, _url_end(points, end), end
        host = end + 1 if after == _AT else at
        stop = _host_end(points, host, after == _AT)
        if stop > host:
            has_path = host == at and _is(points, stop, _AFTER_HOST)
            return at, _url_end(points, stop) if has_path else stop, end
        at = end
    return at, at, end
