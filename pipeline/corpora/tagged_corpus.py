"""Segmented text with each word's tag, and the compounds that its words form."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from hancrf.corpora.corpus import Corpus
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings


class Compound(NamedTuple):
    """words[first:stop], as in [中央/n 电台/n]/nt."""

    first: int
    stop: int
    type: str


@dataclass(frozen=True, eq=False)
class TaggedCorpus:
    words: Corpus
    tags: Strings  # one for each word
    compounds: Sequence[Compound] = ()  # in order, and none inside another

    @classmethod
    def of_sentences(cls, sentences: Iterable[Iterable[Sequence[str]]]) -> TaggedCorpus:
        """Each sentence is (word, tag) pairs."""
        listed = [list(sentence) for sentence in sentences]
        pairs = [pair for sentence in listed for pair in sentence]
        for pair in pairs:
            is_pair = isinstance(pair, list | tuple) and len(pair) == 2
            if not is_pair or any(str(each).split() != [each] for each in pair):
                raise HancrfError(f"give (word, tag) pairs with no whitespace, not {pair!r:.40}")
        words = Corpus.of_sentences([word for word, _ in sentence] for sentence in listed)
        return cls(words, Strings.of(tag for _, tag in pairs))

    @classmethod
    def concatenate(cls, parts: Sequence[TaggedCorpus]) -> TaggedCorpus:
        compounds, shift = [], 0
        for part in parts:
            compounds += _shifted(part.compounds, shift)
            shift += len(part.tags)
        words = Corpus.concatenate(part.words for part in parts)
        return cls(words, Strings.concatenate(part.tags for part in parts), compounds)

    def __len__(self) -> int:
        return len(self.words)

    def take(self, sentences: slice) -> TaggedCorpus:
        """A run of consecutive sentences."""
        first, stop = self.words.first_words()[list(sentences.indices(len(self))[:2])].tolist()
        inside = [each for each in self.compounds if first <= each.first < stop]
        tags = self.tags.take(slice(first, stop))
        return TaggedCorpus(self.words.take(sentences), tags, _shifted(inside, -first))

    def without_one_word_compounds(self) -> TaggedCorpus:
        """No score counts those, and HanLP's reader takes one for two words."""
        return replace(
            self, compounds=[each for each in self.compounds if each.stop > each.first + 1]
        )

    def lines(self) -> list[str]:
        """Each sentence in HanLP's form."""
        tokens = hanlp_tokens(self.words.words(), self.tags.tolist(), self.compounds)
        bounds = pairwise(self.words.first_words().tolist())
        return [" ".join(tokens[first:stop]) for first, stop in bounds]

    def checksum(self) -> str:
        digest = hashlib.sha256(
            f"{self.words.checksum()}{list(map(tuple, self.compounds))}".encode()
        )
        digest.update(self.tags.data.data)
        digest.update(self.tags.offsets.astype("<i8", copy=False).data)
        return digest.hexdigest()[:12]


def hanlp_tokens(words: list[str], tags: list[str], compounds: Iterable[Compound]) -> list[str]:
    """Such as `[中央/n` and `电台/n]/nt`, one for each word."""
    tokens = [f"{word}/{tag}" for word, tag in zip(words, tags, strict=True)]
    for first, stop, kind in compounds:
        tokens[first] = f"[{tokens[first]}"
        tokens[stop - 1] += f"]/{kind}"
    return tokens


def _shifted(compounds: Iterable[Compound], shift: int) -> list[Compound]:
    return [Compound(first + shift, stop + shift, kind) for first, stop, kind in compounds]
