"""Rows of cells, as spreadsheets save them."""

import csv
import io
from collections.abc import Iterator

from hancrf.corpora.line_samples import bad_line

HEADER_ROWS = 10  # a header may come after a title and blank lines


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
