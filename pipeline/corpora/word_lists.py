"""Dictionaries and word lists: one entry a line, with or without other fields."""

import re

from hancrf.corpora.entry_lines import WordList, read_lines
from hancrf.corpora.entry_tables import find_table, read_table
from hancrf.corpora.line_samples import bad_line, is_most, sample_lines
from hancrf.corpora.reading import Report
from hancrf.corpora.records import is_json
from hancrf.corpora.spreadsheets import without_totals
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.files import PathLike, display_name, read_text

__all__ = ["WordList", "read_word_list", "read_words", "word_list_of"]

# Excel reads a first line such as `sep=;` as the name of the delimiter.
_COMMENT = re.compile(r"\n(?:# [^\n]*|sep=.(?=\n))")
_CHINESE = r"[\u3400-\u9fff]"
_MARKUP = re.compile(rf"""^[\[{{]+(?:["']|$)|["']:|</\w|{_CHINESE}[=:\\]|{_CHINESE}\(\w+\)$""")
_SEVERAL_WORDS = re.compile(rf"{_CHINESE} {_CHINESE}|(?:{_CHINESE}+[、,，;；/|]){{3}}")
_JUDGED_ENTRIES = 200


def read_words(path: PathLike, encoding: str = "utf-8", report: Report | None = None) -> list[str]:
    return read_word_list(path, encoding, report).words


def read_word_list(
    path: PathLike, encoding: str = "utf-8", report: Report | None = None
) -> WordList:
    """An entry may be a phrase, with single spaces. `report` is told how many there are."""
    return word_list_of(read_text(path, encoding), display_name(path), report)


def word_list_of(text: str, name: str, report: Report | None = None) -> WordList:
    text = without_totals(text.replace("\ufeff", ""))
    if "#" in text or text.startswith("sep="):
        text = _COMMENT.sub("\n", "\n" + text)[1:]
    entries = _entries(text, name)
    if forbidden := set(entries.forbidden):
        entries = entries._replace(words=[word for word in entries.words if word not in forbidden])
    if report:
        count, never = len(entries.words), len(entries.forbidden)
        report(
            f"{name}: {count:,} {'entry' if count == 1 else 'entries'}"
            + (f", and {never:,} with a frequency of 0" if never else "")
        )
    return entries


def _entries(text: str, name: str) -> WordList:
    if is_json(text):
        raise _unknown_layout(name, text, text.lstrip()[0])
    table = find_table(text, name.lower().removesuffix(".gz").endswith((".csv", ".tsv")))
    if table and table.header_line:
        text = "\n" * table.header_line + "".join(
            text.split("\n", table.header_line)[table.header_line :]
        )
    sample = sample_lines(text)
    has_columns = table is not None and table.delimiter != " "
    # Lines are read faster, and a word before a tab needs nothing more.
    if table and has_columns and table[:3] != ("\t", 0, 0):
        entries = read_table(text, name, table, sample)
    else:
        entries = read_lines(text, sample)
    _check_plausible(entries.words, text, name, has_columns)
    if table and has_columns and not table.header_line and len(sample) == 1:
        _check_plausible([sample[0].replace("\t", ",")], text, name, has_columns=False)
    return entries


def _check_plausible(words: list[str], text: str, name: str, has_columns: bool) -> None:
    """Refuse a list in which most entries are markup or several words: its layout is unknown."""
    judged = words[:: len(words) // _JUDGED_ENTRIES + 1]
    odd = [
        word
        for word in judged
        if _MARKUP.search(word[:200]) or (not has_columns and _SEVERAL_WORDS.search(word[:200]))
    ]
    is_one_phrase = len(odd) == 1 and odd[0].count(" ") == 1 and not _MARKUP.search(odd[0])
    if is_most(len(odd), len(judged)) and not is_one_phrase:
        raise _unknown_layout(name, text, odd[0].split()[0])


def _unknown_layout(name: str, text: str, example: str) -> HancrfError:
    number = text.count("\n", 0, max(0, text.find(example))) + 1
    mend = "give one entry a line, with a tab or a comma before any other field"
    return bad_line(name, text, number, "this is not one entry", mend)
