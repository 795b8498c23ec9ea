"""What `analyze` returns: HanLP's Sentence, Word and CompoundWord."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(slots=True)
class Word:
    value: str
    label: str | None

    def getValue(self) -> str:
        return self.value

    def getLabel(self) -> str | None:
        return self.label

    def length(self) -> int:
        return len(self.value)

    def toString(self) -> str:
        return repr(self)

    def __repr__(self) -> str:
        return self.value if self.label is None else f"{self.value}/{self.label}"


@dataclass(slots=True)
class CompoundWord(Word):
    innerList: list[Word]

    def __iter__(self) -> Iterator[Word]:
        return iter(self.innerList)

    def __repr__(self) -> str:
        return f"[{' '.join(map(repr, self.innerList))}]/{self.label}"


@dataclass(slots=True)
class Sentence:
    wordList: list[Word]

    def size(self) -> int:
        return len(self.wordList)

    def text(self) -> str:
        return "".join(word.value for word in self.wordList)

    def findWordsByLabel(self, label: str) -> list[Word]:
        return [word for word in self.wordList if word.label == label]

    def toSimpleWordList(self) -> list[Word]:
        groups = (each if isinstance(each, CompoundWord) else [each] for each in self.wordList)
        return [word for group in groups for word in group]

    def toWordArray(self) -> list[str]:
        return [word.value for word in self.toSimpleWordList()]

    def toWordTagArray(self) -> list[list[str] | list[str | None]]:
        return [self.toWordArray(), [word.label for word in self.toSimpleWordList()]]

    def __iter__(self) -> Iterator[Word]:
        return iter(self.wordList)

    def __repr__(self) -> str:
        return " ".join(map(repr, self.wordList))

    toString = __repr__
