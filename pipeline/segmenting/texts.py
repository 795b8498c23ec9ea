"""What callers pass as text, and what they are told when it is something else."""

import math
import numbers
import reprlib
from collections.abc import Iterable

from hancrf.crf.support.errors import HancrfError

_BYTES = bytes | bytearray | memoryview


class NotText(HancrfError, TypeError):
    """An argument is not a str, or not a collection of them."""


def check_text(text: object, what: str = "the text") -> None:
    if not isinstance(text, str):
        mend = "; decode it first" if isinstance(text, _BYTES) else ""
        raise NotText(f"{what} must be a str, not {_described(text)}{mend}")


def check_collection(texts: object, what: str) -> None:
    """A table is iterable too, but gives its columns' names."""
    if hasattr(type(texts), "columns"):
        raise NotText(f"{what} must be one column, not a whole {type(texts).__name__}; select it")
    if isinstance(texts, _BYTES) or not (
        isinstance(texts, Iterable) or hasattr(texts, "__getitem__")
    ):
        raise NotText(f"{what} must be a collection of str, not {_described(texts)}")


def missing_places(texts: list[object]) -> list[int]:
    """Where a text is None, NaN or pandas' NA. Anything else must be a str."""
    if set(map(type, texts)) <= {str}:
        return []
    places = [place for place, text in enumerate(texts) if not isinstance(text, str)]
    for place in places:
        if not _is_missing(texts[place]):
            check_text(texts[place], f"the text at index {place:,}")
    return places


def spans_in(text: str, words: list[str]) -> list[tuple[int, int]]:
    """Each word's (start, end) in the text that was cut into them."""
    spans, stop = [], 0
    for word in words:
        start = text.find(word, stop)  # only whitespace can lie between
        stop = start + len(word)
        spans.append((start, stop))
    return spans


def _is_missing(value: object) -> bool:
    is_nan = isinstance(value, numbers.Real) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ == "NAType"


def _described(value: object) -> str:
    if _is_missing(value):
        return "NaN" if isinstance(value, numbers.Real) else str(value)
    return f"{type(value).__name__} ({' '.join(reprlib.repr(value).split())})"
