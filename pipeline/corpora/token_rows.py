"""Corpora with a token a line: BMES columns, and CoNLL-U."""

import re

import numpy as np

from hancrf.corpora.corpus import Corpus, positions_in
from hancrf.crf.support.errors import HancrfError

_LABELLED_ROW = re.compile(r"\s*\S\s+(?:\S+\s+)*?[BMESIObmesio](?:[-_][A-Za-z]+)?\s*")
_LABEL_ANYWHERE = re.compile(r'(?<![^\s"])([BMES])(?![^\s"])')
_LONGEST_ROW = 200
_LABELS = np.array([ord(label) for label in "BMESI"])
_CONLLU_ROW = re.compile(r"\s*[0-9]+(?:[-.][0-9]+)?(?:\s+\S+){5,}\s+[!-~]+\s+[!-~]+\s+\S+\s*")
_CONLLU_WORD = re.compile(r"\n[^\S\n]*(?:(1)|[0-9]+)(?:\t([^\t\n]+)\t|[^\S\n]+(\S+))")
_NOT_CONLLU = re.compile(r"\n(?![^\S\n]*(?:[0-9][-.0-9]*[^\S\n]+\S+[^\S\n]+\S|#|\n|$))")


def is_bmes(lines: list[str]) -> bool:
    """Also true of labels in the wrong column, which must not be taken for words."""
    rows = [line for line in lines if len(line) < _LONGEST_ROW]
    if 2 * sum(bool(_LABELLED_ROW.fullmatch(row)) for row in rows) > len(lines):
        return True
    labels = [match[1] for match in map(_LABEL_ANYWHERE.search, rows) if match]
    return len(labels) > 0.9 * len(lines) and {"B", "E"} <= set(labels)


def is_conllu(lines: list[str]) -> bool:
    rows = [line for line in lines if not line.lstrip().startswith("#")]
    matching = sum(_is_conllu_row(row) for row in rows)
    return 2 * matching > len(rows)


def _is_conllu_row(row: str) -> bool:
    # Numbered sentences also start with a number, but their fourth and seventh words are text.
    return bool(_CONLLU_ROW.fullmatch(row)) and (row.split()[3] + row.split()[6]).isascii()


def read_bmes(text: str, name: str) -> Corpus:
    """The first column is the character and the last its label. A blank line ends a sentence."""
    rows = Corpus.of_spaced_text(text)
    assert rows.line_numbers is not None
    bounds, fields = rows.word_bounds(), rows.first_words()
    label_starts = bounds.take(fields[1:] - 1)
    labels = rows.characters.take(label_starts) & ~0x20  # upper case
    after_letter = rows.characters.take(label_starts + 1, mode="clip")
    is_label = np.isin(labels, _LABELS) & (
        (label_starts + 1 == rows.starts[1:])
        | (after_letter == ord("-"))
        | (after_letter == ord("_"))
    )
    if not is_label.all():
        row = int(is_label.argmin())
        label = next(iter(rows.take(slice(row, row + 1))))[-1]
        raise HancrfError(
            f"{name}, {rows.place(row)}: {label[:20]!r} is not a label; "
            "each row of BMES columns ends in B, M, E or S"
        )
    # A row with only a label stands for a space, which separates words and is no text.
    is_space = np.diff(fields) == 1
    begins_word = is_space | (labels == ord("B")) | (labels == ord("S"))
    begins_word[1:] |= ((labels == ord("E")) | (labels == ord("S")) | is_space)[:-1]
    begins_word[:1] = True
    # A blank line ends no sentence inside a word, or if every row is followed by one.
    gaps = np.diff(rows.line_numbers)
    begins_sentence = begins_word.copy()
    begins_sentence[1:] &= gaps > gaps.min(initial=2)

    lengths = bounds.take(fields[:-1] + 1) - rows.starts[:-1]
    positions = (
        rows.starts[:-1] if (lengths == 1).all() else positions_in(rows.starts[:-1], lengths)
    )
    token_starts = np.cumsum(lengths) - lengths
    begins = np.zeros(len(positions), np.bool_)
    begins[token_starts] = begins_word
    corpus = Corpus(
        rows.characters.take(positions),
        begins,
        np.append(token_starts[begins_sentence], len(positions)),
        rows.line_numbers[begins_sentence],
    )
    return corpus.keep(np.repeat(~is_space, lengths)) if is_space.any() else corpus


def read_conllu(text: str, name: str) -> Corpus:
    """The FORM of each word. Ranges such as 1-2 and empty nodes such as 1.1 are not words."""
    text = "\n" + text
    if stray := _NOT_CONLLU.search(text):
        number = text.count("\n", 0, stray.end())
        raise HancrfError(
            f"{name}, line {number}: not a CoNLL-U row or comment; mend it, or set --format"
        )
    words = _CONLLU_WORD.findall(text)
    spaced = "".join(
        [("\n" if first else " ") + tabbed + spaced for first, tabbed, spaced in words]
    )
    corpus = Corpus.of_spaced_text(spaced)
    return Corpus(corpus.characters, corpus.begins_word, corpus.starts)
