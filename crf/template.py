"""CRF++ feature templates."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from hancrf.crf.support.errors import HancrfError

MAX_REACH = 8
MAX_TEMPLATES = 1000

# Symbols beyond a sentence's ends are negative, so they index this from its end:
# `_B-k` is -k, and `_B+k` is -MAX_REACH - k.
EDGE_NAMES = tuple(f"_B{side}{k}" for side in "+-" for k in range(MAX_REACH, 0, -1))

# The cells of a template with rows counted from its first: shifted templates have one shape.
Shape = tuple[tuple[int, int], ...]

Cells = tuple[tuple[int, int], ...]  # the (row, column) of each macro

_MACRO = re.compile(r"%x\[(-?[0-9]{1,9}),([0-9]{1,9})\]")


@dataclass(frozen=True)
class Template:
    """literals[0], the token at cells[0] = (row, column), literals[1], … and literals[-1]."""

    text: str
    literals: tuple[str, ...]
    cells: Cells

    @classmethod
    def parse(cls, text: str) -> Template:
        pieces = _MACRO.split(text)
        literals = tuple(pieces[::3])
        cells = tuple(zip(map(int, pieces[1::3]), map(int, pieces[2::3]), strict=True))
        if not text.startswith(("U", "B")):
            raise HancrfError(f"template {text!r} must start with U or B")
        if any("%" in literal for literal in literals):
            raise HancrfError(f"template {text!r} has a % that starts no %x[row,column]")
        if any(abs(row) > MAX_REACH for row, _ in cells):
            raise HancrfError(f"template {text!r} looks more than {MAX_REACH} tokens away")
        return cls(text, literals, cells)

    @property
    def is_transition(self) -> bool:
        return self.text.startswith("B")

    @property
    def rows(self) -> tuple[int, ...]:
        return tuple(row for row, _ in self.cells)

    @property
    def shift(self) -> int:
        return self.cells[0][0] if self.cells else 0

    @property
    def shape(self) -> Shape:
        return tuple((row - self.shift, column) for row, column in self.cells)


def parse_templates(lines: str | Iterable[str], source: str = "templates") -> tuple[Template, ...]:
    """Read a template file's text or lines. As in CRF++, `U` templates come first."""
    templates = []
    for number, line in enumerate(lines.split("\n") if isinstance(lines, str) else lines, 1):
        text = line.strip()
        if text and not text.startswith("#"):
            try:
                templates.append(Template.parse(text))
            except HancrfError as error:
                raise HancrfError(f"{source}, line {number}: {error}") from None
        if len(templates) > MAX_TEMPLATES:
            raise HancrfError(f"{source}: more than the limit of {MAX_TEMPLATES} templates")
    if not templates:
        raise HancrfError(f"{source}: no templates; add a line such as U0:%x[0,0]")
    return tuple(sorted(templates, key=lambda template: template.is_transition))


def template_of(literals: Sequence[str], cells: Cells) -> Template:
    macros = (f"%x[{row},{column}]" for row, column in cells)
    text = "".join(map("".join, zip(literals, (*macros, ""), strict=True)))
    return Template(text, tuple(literals), cells)


def numbered_template(index: int, cells: Cells, after: Sequence[str] | None = None) -> Template:
    """A `U` template whose leading text clashes with no other number's."""
    return template_of((f"U{index:02}:", *(after or [""] * len(cells))), cells)


def leading_texts_clash(templates: Sequence[Template]) -> bool:
    """Whether a key's start leaves it unclear which template made it."""
    leading = sorted(template.literals[0] for template in templates)
    return any(longer.startswith(shorter) for shorter, longer in pairwise(leading))


def columns_used(templates: Iterable[Template]) -> int:
    return max((column + 1 for template in templates for _, column in template.cells), default=0)


def reach_of(templates: Iterable[Template]) -> int:
    return max((abs(row) for template in templates for row in template.rows), default=0)


def by_shape(templates: Iterable[Template]) -> dict[Shape, list[Template]]:
    groups: dict[Shape, list[Template]] = {}
    for template in templates:
        groups.setdefault(template.shape, []).append(template)
    return groups
