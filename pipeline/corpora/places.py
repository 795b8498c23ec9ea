"""A corpus with the file and line on which each of its characters stands."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import CorpusFile, Report, read_each
from hancrf.corpora.token_rows import token_lines
from hancrf.crf.support.arrays import Offsets, offsets_of
from hancrf.interop.files import PathLike

_A_TOKEN_A_LINE = ("bmes", "rows", "conllu")


@dataclass(frozen=True, eq=False)
class Places:
    names: list[str]
    file_starts: list[int]  # the offset in the corpus of each file's first character
    line_starts: Offsets  # and of each line's
    line_numbers: Offsets

    def of(self, offset: int) -> str:
        """FILE:LINE, for a character of the corpus."""
        name = self.names[bisect_right(self.file_starts, offset) - 1]
        return f"{name}:{self.line_numbers[self.line_starts.searchsorted(offset, 'right') - 1]}"


def read_with_places(
    paths: Sequence[PathLike],
    format: str | None = None,
    encoding: str = "utf-8",
    report: Report | None = None,
) -> tuple[Corpus, Places]:
    """The corpus that `read_corpus` gives, and where it all came from."""
    names, sizes, lines = [], [], []

    def note(file: CorpusFile) -> None:
        if len(file.corpus):
            names.append(file.name)
            sizes.append(len(file.corpus.characters))
            lines.append(_lines_of(file))

    corpus = read_each(paths, format, encoding, report, note)
    lengths, numbers = map(np.concatenate, zip(*lines, strict=True))
    return corpus, Places(names, offsets_of(sizes).tolist(), offsets_of(lengths), numbers)


def _lines_of(file: CorpusFile) -> tuple[Offsets, Offsets]:
    """How many characters each line with text gave, and its number."""
    if file.format in _A_TOKEN_A_LINE:
        return token_lines(file.text, file.name, file.format)
    assert file.corpus.line_numbers is not None
    return np.diff(file.corpus.starts), file.corpus.line_numbers
