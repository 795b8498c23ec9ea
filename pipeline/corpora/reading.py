"""Users' corpora: files, folders, gzip or standard input, each in a format of its own."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.tagged import first_tagged_line, read_tagged, tag_separator
from hancrf.corpora.token_rows import is_bmes, is_conllu, read_bmes, read_conllu
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.files import STANDARD_STREAM, PathLike, display_name, read_text

FORMATS = {
    "words": "space-separated words",
    "pos": "word/POS tokens",
    "bmes": "BMES columns",
    "conllu": "CoNLL-U",
}

Report = Callable[[str], None]

_SAMPLE_PLACES = 8
_SAMPLE_LENGTH = 1000
_LONG_WORD = 10
_TOO_SHORT_TO_JUDGE = 20


def read_corpus(
    paths: PathLike | Iterable[PathLike],
    format: str | None = None,
    encoding: str = "utf-8",
    report: Report | None = None,
) -> Corpus:
    """Segmented text to train on or score against. `report` is told each file's format."""
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    names = ", ".join(map(display_name, paths)) or "the corpus"
    parts = [Corpus.of_spaced_text("")] if not paths else []
    for path in [file for named in paths for file in files_of(named)]:
        parts.append(read_file(path, format, encoding, report))
        if len(parts[-1].characters) > _TOO_SHORT_TO_JUDGE:
            check_segmented(parts[-1], display_name(path))
    corpus = Corpus.concatenate(parts)
    if len(parts) > 1 or len(corpus.characters) <= _TOO_SHORT_TO_JUDGE:
        check_segmented(corpus, names)
    return corpus


def read_file(
    path: PathLike, format: str | None = None, encoding: str = "utf-8", report: Report | None = None
) -> Corpus:
    """One file's words, however few or long they are."""
    if format is not None and format not in FORMATS:
        raise HancrfError(f"unknown --format {format!r}; choose from {', '.join(FORMATS)}")
    # Files joined end to end have byte-order marks in the middle.
    name, text = display_name(path), read_text(path, encoding).replace("\ufeff", "")
    format = format or _detect_format(text, name)
    if format == "pos":
        corpus = read_tagged(text, tag_separator(_sample(text)) or "/")
    elif format == "bmes":
        corpus = read_bmes(text, name)
    elif format == "conllu":
        corpus = read_conllu(text, name)
    else:
        corpus = Corpus.of_spaced_text(text)
    if report:
        words = np.count_nonzero(corpus.begins_word)
        report(f"{name}: {FORMATS[format]}, {len(corpus):,} sentences, {words:,} words")
    return corpus


def is_segmented(corpus: Corpus) -> bool:
    """False if no line has two words, or if most of the text is in implausibly long words."""
    if np.count_nonzero(corpus.begins_word) == len(corpus):
        return False
    bounds = corpus.word_bounds()
    lengths = np.diff(bounds)
    long = np.flatnonzero(lengths > _LONG_WORD)
    # Latin words and addresses may be long.
    ends = np.maximum(corpus.characters[bounds[long]], corpus.characters[bounds[long + 1] - 1])
    return bool(2 * lengths[long[ends >= 0x2000]].sum() <= len(corpus.characters))


def check_segmented(corpus: Corpus, name: str) -> None:
    if not len(corpus):
        raise HancrfError(f"{name} is empty; give segmented text, one sentence a line")
    if not is_segmented(corpus):
        raise HancrfError(
            f"{name} is not segmented; give one sentence a line, with spaces between its words"
        )


def files_of(path: PathLike) -> list[PathLike]:
    """A folder stands for every file below it that is not hidden, in order of name."""
    if path == STANDARD_STREAM or not Path(path).is_dir():
        return [path]
    files: list[PathLike] = [
        file
        for file in sorted(Path(path).rglob("*"))
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    ]
    if not files:
        raise HancrfError(f"{os.fspath(path)} is empty; give a folder of segmented text files")
    return files


def _detect_format(text: str, name: str) -> str:
    sample = _sample(text)
    lines = [line for line in sample.split("\n") if line.strip()]
    if is_conllu(lines):
        return "conllu"
    if is_bmes(lines):
        return "bmes"
    if tag_separator(sample):
        return "pos"
    if line := first_tagged_line(text):
        raise HancrfError(
            f"{name}, line {line}: word/POS tokens among plain words; "
            "set --format pos to drop the tags, or --format words to keep them as text"
        )
    return "words"


def _sample(text: str) -> str:
    """A few lines from each of several places, so that a header does not decide the format."""
    if len(text) <= _SAMPLE_PLACES * _SAMPLE_LENGTH:
        return text
    pieces = []
    for start in range(0, len(text), len(text) // _SAMPLE_PLACES + 1):
        lines = text[start : start + _SAMPLE_LENGTH].split("\n")
        pieces += lines[1:-1] or lines
    return "\n".join(pieces)
