"""Entries as users give them, in a file or as strings, read and checked."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterable
from typing import NamedTuple

from hancrf.crf.support.errors import HancrfError
from hancrf.interop.files import PathLike, display_name
from hancrf.segmenting.dictionary import MAX_ENTRY_LENGTH
from hancrf.segmenting.texts import check_collection, check_text


class Entries(NamedTuple):
    """None is empty, and a phrase has single spaces."""

    words: list[str]
    forbidden: list[str]


def read_entries(
    source: PathLike | Iterable[str],
    encoding: str = "utf-8",
    report: Callable[[str], None] | None = None,
) -> Entries:
    if isinstance(source, str | os.PathLike):
        from hancrf.corpora.word_lists import read_word_list  # slow to import

        listed, name = read_word_list(source, encoding, report), f"{display_name(source)}: "
        return Entries(_checked(listed.words, name), _checked(listed.forbidden, name))
    check_collection(source, "the entries")
    words = list(source)
    if not set(map(type, words)) <= {str}:
        for word in words:
            check_text(word, "each entry")
    if isinstance(source, io.IOBase) or (words and words[0].endswith("\n")):
        from hancrf.corpora.word_lists import word_list_of

        # The lines of a file, with its counts and tags: jieba.load_userdict takes an open one.
        text = "\n".join(line.rstrip("\r\n") for line in words)
        listed = word_list_of(text, "the word list", report)
        return Entries(_checked(listed.words, ""), _checked(listed.forbidden, ""))
    return Entries(_checked(words, ""), [])


def _checked(words: list[str], name: str) -> list[str]:
    text = "".join(words)
    if text.split(maxsplit=1) != [text]:
        words = [" ".join(word.split()) for word in words]
    if max(map(len, words), default=0) > MAX_ENTRY_LENGTH:
        raise HancrfError(
            f"{name}the entry {max(words, key=len)[:20]!r}… is over the limit of "
            f"{MAX_ENTRY_LENGTH:,} characters; give one word a line"
        )
    return list(filter(None, words))
