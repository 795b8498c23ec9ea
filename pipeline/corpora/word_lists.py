"""Dictionaries and word lists: a word a line, with or without jieba's or HanLP's other fields."""

import csv
import io
import re
from typing import NamedTuple

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import Report
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.files import PathLike, display_name, read_text

_COMMENT = re.compile(r"\n# [^\n]*")
_SAMPLE_LENGTH = 2000


class WordList(NamedTuple):
    words: list[str]
    forbidden: list[str]  # never to be a word, which jieba writes as a frequency of 0


def read_words(path: PathLike, encoding: str = "utf-8", report: Report | None = None) -> list[str]:
    return read_word_list(path, encoding, report).words


def read_word_list(
    path: PathLike, encoding: str = "utf-8", report: Report | None = None
) -> WordList:
    """`report` is told how many entries there are."""
    entries = _entries(path, encoding)
    if report:
        report(f"{display_name(path)}: {len(entries):,} entries")
    return WordList(entries, [])


def _entries(path: PathLike, encoding: str) -> list[str]:
    """The words of a file in which each line is `词`, `词 3 n`, `词 nz 1024` or `词,nz,1024`.

    ASCII fields are counts and tags; but in a line of nothing else, the first is the word.
    """
    text = read_text(path, encoding).replace("\ufeff", "")
    if "# " in text:
        text = _COMMENT.sub("", "\n" + text)
    if delimiter := _table_delimiter(text):
        try:
            rows = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
            text = "\n".join(map(" ".join, rows))
        except csv.Error as error:
            raise HancrfError(
                f"{display_name(path)}, line {rows.line_num}: {error}; mend its quotation marks"
            ) from error
    if not any(separator in text for separator in " \t\u3000\xa0"):
        return text.split()
    fields = Corpus.of_spaced_text(text)
    if not len(fields):
        return []
    bounds = fields.word_bounds()
    is_word = (
        np.diff(np.cumsum(fields.characters > 127, dtype=np.int32)[bounds[1:] - 1], prepend=0) > 0
    )
    firsts = fields.first_words()[:-1]
    is_word[firsts] |= ~np.logical_or.reduceat(is_word, firsts)
    kept = np.flatnonzero(np.repeat(is_word, np.diff(bounds)))
    starts = np.array([0, len(kept)])
    return Corpus(fields.characters.take(kept), fields.begins_word.take(kept), starts).words()


def _table_delimiter(text: str) -> str | None:
    """The comma or semicolon of a spreadsheet's export. A word such as 1,000 makes no table."""
    lines = [line for line in text[:_SAMPLE_LENGTH].split("\n") if not line.isascii()]
    for delimiter in ",;":
        if 2 * sum(delimiter in line for line in lines) > len(lines):
            return delimiter
    return "," if 2 * sum(line.startswith('"') for line in lines) > len(lines) else None
