"""Looking at a long text's lines: a sample of them, and errors that show one."""

from hancrf.crf.support.errors import HancrfError

_SAMPLE_PLACES = 8
_SAMPLE_LENGTH = 1000
_SHOWN_LENGTH = 60


def sample_lines(text: str) -> list[str]:
    """A few lines from each of several places, so that a header does not decide the format."""
    if len(text) <= _SAMPLE_PLACES * _SAMPLE_LENGTH:
        pieces = text.split("\n")
    else:
        pieces = []
        for start in range(0, len(text), len(text) // _SAMPLE_PLACES + 1):
            lines = text[start : start + _SAMPLE_LENGTH].split("\n")
            pieces += lines[1:-1] or lines
    return [line for line in pieces if line.strip()]


def is_most(count: int, total: int) -> bool:
    return 2 * count > total


def line_of(text: str, number: int) -> str:
    return text.split("\n", number)[number - 1]


def shown(line: str) -> str:
    """The start of a line, quoted so that none of it can act on a terminal."""
    line = line.strip()
    return repr(line[:_SHOWN_LENGTH] + "…" * (len(line) > _SHOWN_LENGTH))


def bad_line(name: str, text: str, number: int, fault: str, mend: str) -> HancrfError:
    return HancrfError(f"{name}, line {number}: {fault}: {shown(line_of(text, number))}; {mend}")
