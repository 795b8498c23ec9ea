"""CRF++'s column files: a token a line, and an empty line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from hancrf.crf.features.tokens import Tokens
from hancrf.crf.support.arrays import Flags, Offsets, offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings
from hancrf.interop.files import PathLike, display_name, read_text
from hancrf.interop.streaming import Block

_TO_LAST_BLANK_LINE = re.compile(r"(?:.*\n)?[ \t]*\n", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Rows:
    cells: Strings  # each with a tab after it, as crf_test prints it
    first_cells: Offsets  # of each row, followed by the number of cells
    starts: Offsets  # each sentence's first row, followed by the number of rows
    line_numbers: Offsets
    name: str

    def __len__(self) -> int:
        return len(self.first_cells) - 1

    def text(self) -> Strings:
        return Strings(self.cells.data, self.cells.offsets[self.first_cells])

    def tokens(self, columns: int) -> Tokens:
        """The first columns of each row."""
        self.check_widths(np.diff(self.first_cells) < columns, f"the model reads {columns}")
        wanted = (self.first_cells[:-1, np.newaxis] + np.arange(columns)).ravel()
        bounds = self.cells.offsets
        cells = Strings.gather(self.cells.data, bounds[wanted], bounds[wanted + 1] - 1)
        return Tokens.of_cells(cells, columns, self.starts)

    def check_widths(self, is_wrong: Flags, expected: str) -> None:
        if is_wrong.any():
            row = np.argmax(is_wrong)
            raise HancrfError(
                f"{self.name}, line {self.line_numbers[row]:,}: "
                f"{np.diff(self.first_cells)[row]} column(s), but {expected}; "
                "give every token the same columns, with tabs or spaces between them"
            )


def parse_rows(text: str, name: str, first_line: int = 1) -> Rows:
    """Only tabs and ASCII spaces separate columns: to CRF++, U+3000 is a token."""
    if "\0" in text:
        raise HancrfError(
            f"{name} holds NUL bytes; name its encoding with --encoding, such as utf-16"
        )
    # Files joined end to end have byte-order marks in the middle.
    data = np.frombuffer(bytearray(f"\n{text}\n".replace("\n\ufeff", "\n"), "utf-8"), np.uint8)
    is_line_end = data == ord("\n")
    is_gap = is_line_end | (data == ord(" ")) | (data == ord("\t"))
    edges = np.flatnonzero(is_gap[1:] != is_gap[:-1]) + 1
    starts, stops = edges[::2], edges[1::2]
    line_ends = np.flatnonzero(is_line_end)
    widths = np.diff(np.searchsorted(starts, line_ends))
    # CRF++ ends a sentence at an indented line. That suits a row whose token is a space, and so
    # lacks a column; one that has them all is still a row.
    is_indented = is_gap[line_ends[:-1] + 1]
    usual_width = widths[~is_indented][:1].sum()
    is_row = ~is_indented | (widths >= max(usual_width, 1))
    kept = np.repeat(is_row, widths)
    cells = Strings.gather(data, starts[kept], stops[kept] + 1)
    cells.data[cells.offsets[1:] - 1] = ord("\t")
    lines = np.flatnonzero(is_row)
    sentences = np.append(np.flatnonzero(np.diff(lines, prepend=-2) > 1), len(lines))
    return Rows(cells, offsets_of(widths[lines]), sentences, lines + first_line, name)


def read_labelled(path: PathLike, encoding: str = "utf-8") -> Tokens:
    """A training file, whose last column is the label."""
    rows = parse_rows(read_text(path, encoding), display_name(path))
    if not len(rows):
        raise HancrfError(f"{rows.name} is empty; give a token and its label on each line")
    widths = np.diff(rows.first_cells)
    usual = int(np.bincount(widths).argmax())
    rows.check_widths(widths != usual, f"most lines have {usual}")
    rows.check_widths(widths < 2, "a token needs a label after it")
    return rows.tokens(usual)


def whole_sentences(blocks: Iterable[Block | None]) -> Iterator[Block | None]:
    """Blocks of lines, regrouped so that no sentence is split. Pauses pass through."""
    unfinished: list[str] = []
    first_line = 1
    for block in blocks:
        if block is None:
            yield None
        elif finished := _TO_LAST_BLANK_LINE.match(block.text):
            yield Block("".join([*unfinished, finished[0]]), first_line)
            unfinished = [block.text[finished.end() :]]
            first_line = block.first_line + finished[0].count("\n")
        else:
            unfinished.append(block.text)
    if rest := "".join(unfinished):
        yield Block(rest, first_line)
