"""Corpora with a record for each sentence: JSON Lines, and tables with a header."""

import json
import re
from typing import NamedTuple

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.line_samples import bad_line
from hancrf.corpora.spreadsheets import HEADER_ROWS, loose_cells, rows_of
from hancrf.crf.support.errors import HancrfError

_JSON = re.compile(r'\s*(?:(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[+"[^"\s]+"[,\]])')
_TEXT_COLUMN = re.compile(
    r"(?i)(?:\w+[_ ])?(?:text|sentences?|sent|content|words|tokens|seg|segmented|cut|review)"
    r"(?:[_ ]\w+)?|文本|句子|[内內]容|正文|[评評][论論]|分[词詞](?:[结結]果|文本)?"
)
_HEAD_LENGTH = 20_000


def is_json(text: str) -> bool:
    return bool(_JSON.match(text))


def read_json_lines(text: str, name: str) -> Corpus:
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            record = json.loads(line) if line.strip() else {"words": []}
            words = record["words"] if "words" in record else record["tokens"]
            if not isinstance(words, list):
                raise TypeError
            lines.append(" ".join(words).replace("\n", " "))
        except (ValueError, TypeError, KeyError, RecursionError):
            mend = 'give {"words": ["绿茶", "香"]} on each line'
            raise bad_line(name, text, number, "no list of words", mend) from None
    return Corpus.of_spaced_text("\n".join(lines))


class Header(NamedTuple):
    line: int
    delimiter: str
    width: int
    column: int  # of the segmented text


def find_header(text: str) -> Header | None:
    """A row that names a column of text, above cells that have spaces."""
    lines = text[:_HEAD_LENGTH].split("\n")
    for at, line in enumerate(lines[:HEADER_ROWS]):
        if not _TEXT_COLUMN.search(line[:1000]):
            continue
        delimiter = max(",\t;", key=line.count)
        names = loose_cells(line, delimiter)
        if any(" " in name and not name.isascii() for name in names):
            continue  # a sentence
        if len(names) == 1 and (at or not line.isascii()):
            continue  # a sentence of one word
        rows = [loose_cells(row, delimiter) for row in lines[at + 1 : at + 50]]
        gaps = {
            column: sum(len(row[column].split()[1:]) for row in rows if column < len(row))
            for column, name in enumerate(names)
            if _TEXT_COLUMN.fullmatch(name)
        }
        if any(gaps.values()):
            return Header(at + 1, delimiter, len(names), max(gaps, key=gaps.__getitem__))
    return None


def text_column(text: str, name: str) -> str:
    """The segmented text of a table, with each cell on the line where it was."""
    header = find_header(text)
    if header is None:
        raise HancrfError(f"{name} has no header such as id,text above a column of spaced words")
    *above, body = text.split("\n", header.line)
    body = "\n" * len(above) + body
    lines: list[str] = []
    for number, cells in rows_of(body, header.delimiter, name):
        if not "".join(cells).strip():
            continue
        if len(cells) <= header.column or "".join(cells[header.width :]).strip():
            fault = f"{len(cells)} cells under a header of {header.width}"
            mend = f"put quotation marks around text that holds {header.delimiter!r}"
            raise bad_line(name, text, number, fault, mend)
        first_line = number + "".join(cells[: header.column]).count("\n")
        lines += [""] * (first_line - 1 - len(lines))
        lines += cells[header.column].split("\n")
    return "\n".join(lines)
