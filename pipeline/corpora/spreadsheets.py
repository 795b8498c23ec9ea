"""Rows of cells, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator

from hancrf.corpora.line_samples import bad_line

HEADER_ROWS = 10  # a header may come after a title and blank lines

_TOTALS = re.compile(
    r'(?i)[\t,;"]*(?:[合总總共小] *[计計]|[汇匯][总總]|(?:grand |sub)?totals?|sum)[:：]?"?'
    r'[\t,;][-\t,;" ]*[0-9][-0-9.%\t,;" ]*'
)


def without_totals(text: str) -> str:
    """Less a last row that is only a name such as 合计, and numbers in other cells."""
    above, _, last = text.rstrip('\n\t,;" ').rpartition("\n")
    return above if above and _TOTALS.fullmatch(last) else text


def rows_of(text: str, delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """The line on which each row starts, and its cells."""
    if delimiter not in ",;":
        # Programs seldom quote between tabs, so a lone quotation mark is text.
        for number, line in enumerate(text.split("\n"), 1):
            cells = line.split(delimiter)
            yield number, list(map(unquoted, cells)) if '"' in line else cells
        return
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in rows:
            yield number, cells
            number = rows.line_num + 1
    except csv.Error as error:
        raise bad_line(name, text, number, str(error), "mend its quotation marks") from error


def loose_cells(line: str, delimiter: str) -> list[str]:
    """The cells of a line that may prove to be no row of a table."""
    cells = next(csv.reader([line.replace("\0", "")], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def unquoted(cell: str) -> str:
    inner = cell[1:-1]
    is_quoted = len(cell) > 2 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if is_quoted else cell
