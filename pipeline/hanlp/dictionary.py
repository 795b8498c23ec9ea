"""HanLP's CustomDictionary."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar


class CustomDictionary:
    """Words for every CRFLexicalAnalyzer in the process, as in HanLP. It starts empty."""

    _words: ClassVar[set[str]] = set()
    _natures: ClassVar[dict[str, str]] = {}
    _longest: ClassVar[dict[str, int]] = {}  # by first character; never shrinks

    @classmethod
    def add(cls, word: str, natureWithFrequency: str | None = None) -> bool:
        """False if the word is already there."""
        return not cls.contains(word) and cls.insert(word, natureWithFrequency)

    @classmethod
    def insert(cls, word: str, natureWithFrequency: str | None = None) -> bool:
        if word:
            cls._words.add(word)
            cls._natures[word] = [*(natureWithFrequency or "").split(), "nz"][0]
            cls._longest[word[0]] = max(len(word), cls._longest.get(word[0], 0))
        return bool(word)

    @classmethod
    def contains(cls, word: str) -> bool:
        return word in cls._words

    @classmethod
    def remove(cls, word: str) -> None:
        cls._words.discard(word)
        cls._natures.pop(word, None)

    @classmethod
    def _longest_run(cls, pieces: Sequence[str], first: int) -> int:
        """How many pieces from `first` on spell the longest entry; 0 if none does."""
        most, spelled, count = cls._longest.get(pieces[first][0], 0), "", 0
        for taken, piece in enumerate(pieces[first : first + most], 1):
            spelled += piece
            if spelled in cls._words:
                count = taken
        return count

    @classmethod
    def _split(cls, pieces: Sequence[str], others: Callable[[Any], Iterable[str]]) -> list[str]:
        """The longest entries from left to right, and `others` of the pieces between them."""
        if not cls._words:
            return list(others(pieces))
        words: list[str] = []
        done = at = 0
        while at < len(pieces):
            if count := cls._longest_run(pieces, at):
                words += [*others(pieces[done:at]), "".join(pieces[at : at + count])]
                done = at + count
            at += count or 1
        return [*words, *others(pieces[done:])]
