"""Results on standard output, as plain text that lines up even with wide characters."""

from collections.abc import Container, Iterable, Sequence

from hancrf.cli.terminal import printable


def show(lines: Iterable[str]) -> None:
    print(*map(printable, lines), sep="\n")


def aligned(rows: Sequence[Sequence[str]], left: Container[int] = (0,)) -> list[str]:
    """Columns two spaces apart: those in `left` flush left, the others flush right."""
    from rich.cells import cell_len

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return cell + padding if column in left else padding + cell

    return ["  ".join(map(padded, range(len(row)), row)).rstrip() for row in cells]
