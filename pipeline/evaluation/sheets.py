"""Tab-separated rows that a spreadsheet opens as they are."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from hancrf.interop.files import STANDARD_STREAM, PathLike, atomic_write

_STARTS_FORMULA_OR_QUOTE = re.compile("[-=+@\"'#]")
# Whatever may be part of a number, a sum of money, a date, a time or a truth value.
_PART_OF_VALUE = re.compile(
    r"(?i)[ -@\[-`{-~¥£€‰−]|[年月日时時分秒上下午星期周週民國〇零一二三四五六七八九十百千万萬亿億]"
    r"|true|false|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|[ap]m?|[etz]"
)


def stays_text(cell: str) -> bool:
    """False if a spreadsheet might run this cell, or turn it into a value and save it changed."""
    cell = unicodedata.normalize("NFKC", cell)  # as Chinese spreadsheets read ＝ and １２
    return not _STARTS_FORMULA_OR_QUOTE.match(cell) and bool(_PART_OF_VALUE.sub("", cell))


def bracketed(words: Sequence[str]) -> str:
    """A cut as a cell that always stays text."""
    return f"「{' '.join(words)}」"


def places_cell(places: Iterable[str]) -> str:
    """Each FILE:LINE once, as a cell that stays text whatever the files are called."""
    cell = "; ".join(dict.fromkeys(places))
    cell = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in cell)
    return cell if not cell or stays_text(cell) or cell[0] in "./" else f"./{cell}"


def write_sheet(path: PathLike, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The header is a comment. Excel knows a file for UTF-8 only by its byte-order mark."""
    lines = ["# " + "\t".join(header), *map("\t".join, rows), ""]
    encoding = "utf-8" if path == STANDARD_STREAM else "utf-8-sig"
    with atomic_write(path) as stream:
        stream.write("\n".join(lines).encode(encoding, "backslashreplace"))
