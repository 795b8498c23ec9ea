"""Word lists in columns: which sign parts them, where the header is, and which has the words."""

import re
from typing import NamedTuple

from hancrf.corpora.entry_lines import KNOWN_TAG, NUMBER, PINYIN, LineParser, WordList
from hancrf.corpora.line_samples import is_most
from hancrf.corpora.spreadsheets import HEADER_ROWS, loose_cells, rows_of

_WORD_COLUMN = re.compile(
    r"(?i)#? ?(?:words?|terms?|entry|keywords?|phrase|token|name"
    r"|(?:关键|關鍵|单|單|新)?[词詞][语語条條汇彙组組]?|[术術][语語]|名[称稱])"
)
_FREQUENCY_COLUMN = re.compile(r"(?i)freq(?:uency)?|count|[词詞][频頻]|[频頻][率次数數]|次[数數]")
_OTHER_COLUMN = re.compile(
    r"(?i)id|no\.?|index|pos|tag|nature|type|label|weight|score|example"
    r"|[词詞][性类類]|[序编編][号號]|[权權]重|[类類][别別型]|[备備][注註]|拼音"
)
_IS_NUMBER = re.compile(NUMBER).fullmatch
_IS_FIELD = re.compile(f"{NUMBER}|{KNOWN_TAG}").fullmatch
_IS_NO_WORD = re.compile(rf"{NUMBER}|{KNOWN_TAG}|{PINYIN}|[-_A-Za-z]*0[0-9]+|[0-9][-0-9:/ ]*|")
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")
_HEAD_LENGTH = 8000


class Table(NamedTuple):
    delimiter: str
    header_line: int  # 0 if there is no header
    column: int
    frequency_column: int | None


def find_table(text: str, is_spreadsheet: bool) -> Table | None:
    """`is_spreadsheet` says that even a single column may have a header."""
    lines = text[:_HEAD_LENGTH].split("\n")
    delimiter = _delimiter(lines)
    # Spaces part no columns, but they may part the names in a header.
    rows = [loose_cells(line, delimiter) if delimiter else line.split() for line in lines]
    header = _header(rows, delimiter is not None, is_spreadsheet)
    names = [] if header is None else rows[header]
    line = 0 if header is None else header + 1
    if delimiter and header is None and _starts_with_title(rows):
        line = 1
    if delimiter is None:
        return Table(" ", line, 0, None) if line else None
    column = _named(names, _WORD_COLUMN)
    if column is None:
        column = _first_column_of_words([row for row in rows[line:] if any(row)])
    frequencies = _named(names, _FREQUENCY_COLUMN)
    if not names and delimiter == "\t":
        frequencies = column + 1
    return Table(delimiter, line, column, frequencies)


def read_table(text: str, name: str, table: Table, sample: list[str]) -> WordList:
    parser, entries = LineParser(sample), WordList([], [])
    column, frequencies = table.column, table.frequency_column
    for _, cells in rows_of(text, table.delimiter, name):
        if len(cells) == 1 and not table.header_line:
            parser.add(cells[0], entries)
        elif column < len(cells):
            entry = cells[column]
            if not entry.isalpha():
                entry = " ".join(entry.split())
                if len(cells) == 2 and entry.isdigit() and not table.header_line:
                    entry = entry if _IS_NO_WORD.fullmatch(cells[1].strip()) else cells[1].strip()
                if not entry:
                    continue
            if frequencies and frequencies < len(cells) and cells[frequencies].strip() == "0":
                entries.forbidden.append(entry)
            else:
                entries.words.append(entry)
    return entries


def _delimiter(lines: list[str]) -> str | None:
    """The sign that most lines have, or that a header has. A word such as 1,000 makes no table."""
    lines = [line.strip() for line in lines if line.strip()]
    for delimiter in "\t,;|，；":
        rows = [
            loose_cells(line, delimiter)
            for line in lines
            if delimiter in _THOUSANDS.sub("", line)
            or (delimiter == "," and line.count(",") > 1 and not line[-1].isdigit())
        ]
        if any(map(_names_columns, rows[:HEADER_ROWS])):
            return delimiter
        if delimiter in "，；":  # proverbs have these too
            rows = [row for row in rows if any(map(_IS_FIELD, row))]
        if is_most(len(rows), len(lines)):
            return delimiter
    return None


def _names_columns(row: list[str]) -> bool:
    kinds = (_WORD_COLUMN, _FREQUENCY_COLUMN, _OTHER_COLUMN)
    return sum(_named(row, kind) is not None for kind in kinds) > 1


def _header(rows: list[list[str]], has_columns: bool, is_spreadsheet: bool) -> int | None:
    """The first row of several cells, if they are names. What is above it is a title."""
    filled = [at for at, row in enumerate(rows) if any(row)]
    for at in filled[:HEADER_ROWS]:
        if _names_columns(rows[at]) and not any(map(_IS_NUMBER, rows[at])):
            return at
    wide = [at for at in filled if sum(map(bool, rows[at])) > 1]
    if has_columns and wide and wide[0] in filled[:HEADER_ROWS]:
        first, below = rows[wide[0]], [rows[at] for at in wide[1:]]
        if not any(map(_IS_FIELD, first)) and (
            _named(first, _WORD_COLUMN) is not None or _heads_fields(first, below)
        ):
            return wide[0]
    if is_spreadsheet and not (has_columns and wide):
        names = {at: " ".join(rows[at]).strip('",;') for at in filled[:3]}
        return next((at for at, name in names.items() if _WORD_COLUMN.fullmatch(name)), None)
    return None


def _starts_with_title(rows: list[list[str]]) -> bool:
    """One cell and an empty row, above a table with no header."""
    widths = [sum(map(bool, row)) for row in rows[:4]]
    return widths[:2] == [1, 0] and min(widths[2:], default=0) > 1


def _heads_fields(names: list[str], rows: list[list[str]]) -> bool:
    """Whether some name stands above nothing but numbers."""
    return any(
        name and rows and all(column < len(row) and _IS_NUMBER(row[column]) for row in rows[:20])
        for column, name in enumerate(names)
    )


def _named(names: list[str], kind: re.Pattern[str]) -> int | None:
    return next((column for column, name in enumerate(names) if kind.fullmatch(name)), None)


def _first_column_of_words(rows: list[list[str]]) -> int:
    for column in range(max(map(len, rows), default=0)):
        cells = [row[column] for row in rows if column < len(row)]
        stems = {cell.rstrip("0123456789") for cell in cells}
        are_ids = len(set(cells)) > 2 and len(stems) == 1 and cells[0].isascii()
        are_ids &= any(len(row) > column + 1 and not _IS_FIELD(row[column + 1]) for row in rows)
        if not are_ids and not is_most(
            sum(map(bool, map(_IS_NO_WORD.fullmatch, cells))), len(cells)
        ):
            return column
    return 0
