"""Users' corpora: files, folders, gzip or standard input, each in a format of its own."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hancrf.corpora import records, tagged, token_rows
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.line_samples import bad_line, line_of, sample_lines, shown
from hancrf.corpora.plausibility import find_markup, is_segmented
from hancrf.corpora.tagged_corpus import TaggedCorpus
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.files import STANDARD_STREAM, PathLike, display_name, read_text

FORMATS = {
    "words": "space-separated words",
    "slashes": "slash-separated words",
    "pos": "word/POS tokens",
    "labels": "character/BMES tokens",
    "bmes": "BMES columns",
    "rows": "word and POS columns",
    "conllu": "CoNLL-U",
    "jsonl": "JSON Lines",
    "csv": "a table with a header",
}
_READERS: dict[str, Callable[[str, str], Corpus]] = {
    "words": lambda text, _: Corpus.of_spaced_text(text),
    "slashes": tagged.read_slashed,
    "pos": tagged.read_tagged,
    "labels": tagged.read_labelled,
    "bmes": token_rows.read_bmes,
    "rows": token_rows.read_word_rows,
    "conllu": token_rows.read_conllu,
    "jsonl": records.read_json_lines,
}
_TAG_READERS: dict[str, Callable[[str, str], TaggedCorpus]] = {
    "pos": tagged.read_with_tags,
    "rows": token_rows.read_rows_with_tags,
    "conllu": token_rows.read_conllu_with_tags,
}

Report = Callable[[str], None]

_TOO_SHORT_TO_JUDGE = 20
_NOT_SEGMENTED = "give one sentence a line, with spaces between its words"


class NotSegmented(HancrfError):
    """Raw text was given where words are needed."""


@dataclass(frozen=True, eq=False)
class CorpusFile:
    """What was read from a file, however few or long its words are."""

    name: str
    text: str
    corpus: Corpus
    format: str
    format_was_given: bool

    def summary(self) -> str:
        sentences, words = len(self.corpus), np.count_nonzero(self.corpus.begins_word)
        return f"{self.name}: {FORMATS[self.format]}, {sentences:,} sentences, {words:,} words"

    def fault(self) -> HancrfError | None:
        """Why this is not segmented text, with a line that shows it."""
        if len(self.corpus.characters) > _TOO_SHORT_TO_JUDGE and not is_segmented(self.corpus):
            return self.unsegmented()
        if not len(self.corpus) or (self.format_was_given and self.format == "words"):
            return None
        spaced = self.text if self.format == "words" else ""
        if markup := find_markup(self.corpus, spaced, self.format_was_given):
            sentence, reason = markup
            way_out = "words" if self.format_was_given or self.format == "csv" else self.format
            return HancrfError(
                f"{self.name}, {self.corpus.place(sentence)}: read as {FORMATS[self.format]}, "
                f"this file has {reason}: {self._shown(sentence)}; {_NOT_SEGMENTED}, "
                f"or set --format {way_out} if that is all text"
            )
        return None

    def unsegmented(self) -> HancrfError:
        longest = int(np.diff(self.corpus.starts[:10]).argmax())  # not a title
        return NotSegmented(
            f"{self.name} is not segmented ({self.corpus.place(longest)}: "
            f"{self._shown(longest)}); {_NOT_SEGMENTED}"
        )

    def _shown(self, sentence: int) -> str:
        if self.corpus.line_numbers is None:
            return shown(self.corpus.take(slice(sentence, sentence + 1)).spaced_text())
        return shown(line_of(self.text, self.corpus.line_numbers[sentence]))


def read_corpus(
    paths: PathLike | Iterable[PathLike],
    format: str | None = None,
    encoding: str = "utf-8",
    report: Report | None = None,
) -> Corpus:
    """Segmented text to train on or score against. `report` is told each file's format."""
    return read_each(paths, format, encoding, report, lambda file: None)


def read_each(
    paths: PathLike | Iterable[PathLike],
    format: str | None,
    encoding: str,
    report: Report | None,
    visit: Callable[[CorpusFile], None],
) -> Corpus:
    """`read_corpus`, which shows each file to `visit` while its text is at hand."""
    files, name = named_files(paths)
    parts = [] if files else [Corpus.of_spaced_text("")]
    for path in files:
        file = inspect_file(path, format, encoding, report)
        if fault := file.fault():
            raise fault
        visit(file)
        parts.append(file.corpus)
    corpus = Corpus.concatenate(parts)
    if len(files) > 1 or not len(corpus):
        check_segmented(corpus, name or "the corpus")
    elif len(corpus.characters) <= _TOO_SHORT_TO_JUDGE and not is_segmented(corpus):
        raise file.unsegmented()
    return corpus


def read_file(
    path: PathLike, format: str | None = None, encoding: str = "utf-8", report: Report | None = None
) -> Corpus:
    """One file's words, plausible or not."""
    return inspect_file(path, format, encoding, report).corpus


def inspect_file(
    path: PathLike, format: str | None = None, encoding: str = "utf-8", report: Report | None = None
) -> CorpusFile:
    name, text, chosen, words, layout = _laid_out(path, format, encoding)
    file = CorpusFile(name, text, _READERS[layout](words, name), chosen, format is not None)
    if report:
        report(file.summary())
    return file


def read_tagged_corpus(
    paths: PathLike | Iterable[PathLike],
    format: str | None = None,
    encoding: str = "utf-8",
    report: Report | None = None,
) -> TaggedCorpus:
    """Like `read_corpus`, but it keeps the words' tags and compounds, and insists on tags."""
    files, names = named_files(paths)
    parts = [TaggedCorpus.of_sentences([])]
    for path in files:
        name, text, chosen, words, layout = _laid_out(path, format, encoding)
        if not text.strip():
            continue
        if layout not in _TAG_READERS:
            raise HancrfError(
                f"{name} has {FORMATS[layout]}, and no tags: {shown(text.lstrip()[:200])}; "
                "give tokens such as 绿茶/n, a word and its tag on each row, or CoNLL-U"
            )
        parts.append(_TAG_READERS[layout](words, name))
        if report:
            report(CorpusFile(name, text, parts[-1].words, chosen, format is not None).summary())
    corpus = parts[1] if len(parts) == 2 else TaggedCorpus.concatenate(parts)
    if not len(corpus):
        names = names or "the corpus"
        raise HancrfError(f"{names} is empty; give tagged text, one sentence a line")
    return corpus


def _laid_out(path: PathLike, format: str | None, encoding: str) -> tuple[str, str, str, str, str]:
    """A file's name, text and format; then the part that holds its words, and that part's."""
    if format is not None and format not in FORMATS:
        raise HancrfError(f"unknown --format {format!r}; choose from {', '.join(FORMATS)}")
    # Files joined end to end have byte-order marks in the middle.
    name, text = display_name(path), read_text(path, encoding).replace("\ufeff", "")
    chosen = format or _detect_format(text, name)
    words, layout = text, chosen
    if chosen == "csv":
        words = records.text_column(text, name)
        layout = _detect_tokens(words, name)
    if layout == "words" and format != "words" and tagged.has_notes(words):
        words = tagged.without_notes(words)
    return name, text, chosen, words, layout


def check_segmented(corpus: Corpus, name: str) -> None:
    if not len(corpus):
        raise HancrfError(f"{name} is empty; give segmented text, one sentence a line")
    if not is_segmented(corpus):
        raise NotSegmented(f"{name} is not segmented; {_NOT_SEGMENTED}")


def named_files(paths: PathLike | Iterable[PathLike]) -> tuple[list[PathLike], str]:
    """The files that these paths stand for, and how a message names them together."""
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    files = [file for named in paths for file in files_of(named)]
    return files, ", ".join(map(display_name, paths))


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
    lines = sample_lines(text)
    if records.is_json(text):
        return "jsonl"
    if token_rows.is_conllu(lines):
        return "conllu"
    if records.find_header(text):
        return "csv"
    if token_rows.is_bmes(lines):
        return "bmes"
    if token_rows.is_word_rows(lines):
        return "rows"
    return _detect_tokens(text, name)


def _detect_tokens(text: str, name: str) -> str:
    """The format of a text with a sentence on each line."""
    lines = sample_lines(text)
    if tagged.tag_separator(lines):
        return "labels" if tagged.is_labelled(lines) else "pos"
    if tagged.is_slashed(lines):
        return "slashes"
    if number := tagged.first_tagged_line(text):
        mend = "set --format pos to drop the tags, or --format words to keep them as text"
        raise bad_line(name, text, number, "word/POS tokens among plain words", mend)
    return "words"
