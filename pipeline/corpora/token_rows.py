"""Corpora with a token a line: BMES columns, words with their tags, and CoNLL-U."""

import re
from collections import Counter

import numpy as np

from hancrf.corpora.corpus import Corpus, positions_in
from hancrf.corpora.label_spellings import LABEL, NO_LABEL, SPAN_LABEL, letters_of, word_beginnings
from hancrf.corpora.line_samples import bad_line, is_most, line_of, sample_lines
from hancrf.corpora.tagged_corpus import Compound, TaggedCorpus
from hancrf.crf.support.arrays import Flags, Offsets, offsets_of, text_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings

_LABELLED_ROW = re.compile(rf"\s*(?:[0-9]+\s+)?\S\s+(?:\S+\s+)*?{LABEL}\s*")
_LABEL_ANYWHERE = re.compile(r'(?<![^\s"])([BMES])(?![^\s"])')
_LONGEST_ROW = 200
_TAG = r"(?:[a-z]{1,5}[0-9]?|[A-Z][a-z]{1,2}|[A-Z][-_A-Z]*[0-9]?)"
_TAGGED_ROW = re.compile(rf"\s*(?:[0-9]+\s+)?(\S+)(?:\s+{_TAG})+\s*")
_HEADER_OR_COMMENT = re.compile(r"\n(?:# .*[=:].*|(?i:(?:word|token|form)\s(?:pos|tag))(?=\n))")
_OUTSIDE_SPANS = re.compile(r"[^\S\n](O)[^\S\n]*$", re.MULTILINE)
_HEAD_LENGTH = 20_000
_ENOUGH_TO_REPEAT = 300
_CONLLU_ROW = re.compile(r"\s*[0-9]+(?:[-.][0-9]+)?(?:\s+\S+){5}\s+(?:[0-9]+|_|\S+=\S+)\s+\S")
_NOT_CONLLU = re.compile(r"\n(?![^\S\n]*(?:[0-9][-.0-9]*[^\S\n]+\S+[^\S\n]+\S|#|\n|$))")
_CONLLU_ENTITY = re.compile(r"(?:^|\|)(?:NER?|name|ner)=([BIMELSU])-([^|\s]+)")
_CONLLU_WORD = r"\n[^\S\n]*(?:({first_id})|[0-9]+)(?:\t([^\t\n]+)\t|[^\S\n]+(\S+))"
_CONLLU_ID = re.compile(r"\n[^\S\n]*([0-9]+)\s")


def is_bmes(lines: list[str]) -> bool:
    """Also true of labels in the wrong column, which must not be taken for words."""
    rows = [line for line in lines if len(line) < _LONGEST_ROW]
    # A sentence may end in a label too, but sentences differ in length.
    widths = Counter(len(row.split()) for row in rows if _LABELLED_ROW.fullmatch(row))
    if is_most(sum(count for _, count in widths.most_common(2)), len(lines)):
        # Many words are one character long, and b, m, e and s are also parts of speech.
        return widths.total() > 0.8 * len(lines) or not _has_long_words(rows)
    labels = [match[1] for match in map(_LABEL_ANYWHERE.search, rows) if match]
    return len(labels) > 0.9 * len(lines) and {"B", "E"} <= set(labels)


def is_word_rows(lines: list[str]) -> bool:
    words = _tagged_words(lines)
    is_one_sentence = len(set(lines)) == 1 and "\t" not in lines[0]
    return len(words) > 0.7 * len(lines) and not "".join(words).isascii() and not is_one_sentence


def _tagged_words(lines: list[str]) -> list[str]:
    rows = (line for line in lines if len(line) < _LONGEST_ROW)
    return [match[1] for match in map(_TAGGED_ROW.fullmatch, rows) if match]


def _has_long_words(lines: list[str]) -> bool:
    return any(len(word) > 1 and not word.isascii() for word in _tagged_words(lines))


def _are_numbered(lines: list[str]) -> bool:
    numbered = [row for row in map(str.split, lines) if row[0].isdecimal()]
    is_wide = is_most(sum(len(row) > 2 for row in numbered), len(lines))
    return is_wide and len(numbered) > 0.9 * len(lines)


def is_conllu(lines: list[str]) -> bool:
    rows = [line for line in lines if not line.lstrip().startswith("#")]
    # Numbered sentences also start with a number, but their fourth word is text.
    matching = [row.split() for row in rows if _CONLLU_ROW.match(row)]
    return is_most(sum(row[3].isascii() or "_" in row for row in matching), len(rows))


class _Rows:
    """A token in the first column, or after a running number, and its label or tag in the last."""

    def __init__(self, text: str, name: str) -> None:
        self._text, self._name = text, name
        fields, lines = Corpus.of_spaced_text(text), sample_lines(text)
        assert fields.line_numbers is not None
        self.characters, self.line_numbers = fields.characters, fields.line_numbers
        bounds, firsts = fields.word_bounds(), fields.first_words()
        column = int(_are_numbered(lines))
        self.has_token: Flags = np.diff(firsts) > column + 1
        self.last_starts, self.last_stops = bounds.take(firsts[1:] - 1), fields.starts[1:]
        self._starts = bounds.take(firsts[:-1] + column)
        self._lengths = bounds.take(firsts[:-1] + column + 1, mode="clip") - self._starts

    def refusal(self, row: int, fault: str, mend: str) -> HancrfError:
        last = text_of(self.characters[self.last_starts[row] : self.last_stops[row]])
        number = int(self.line_numbers[row])
        return bad_line(self._name, self._text, number, f"{last[:20]!r} {fault}", mend)

    def tokens(self) -> tuple[Offsets, Offsets]:
        return self._lengths[self.has_token], self.line_numbers[self.has_token]

    def corpus(self, begins_word: Flags) -> Corpus:
        # A blank line ends no sentence inside a word, or if every row is followed by one.
        gaps = np.diff(self.line_numbers)
        begins_sentence = begins_word.copy()
        begins_sentence[1:] &= gaps > gaps.min(initial=2)
        starts, lengths = self._starts, self._lengths
        positions = starts if (lengths == 1).all() else positions_in(starts, lengths)
        token_starts: Offsets = np.cumsum(lengths) - lengths
        begins = np.zeros(len(positions), np.bool_)
        begins[token_starts] = begins_word
        corpus = Corpus(
            self.characters.take(positions),
            begins,
            np.append(token_starts[begins_sentence], len(positions)),
            self.line_numbers[begins_sentence],
        )
        return corpus if self.has_token.all() else corpus.keep(np.repeat(self.has_token, lengths))


def read_bmes(text: str, name: str) -> Corpus:
    """A character and its label on each row. A blank line ends a sentence."""
    rows = _Rows(text, name)
    letters = letters_of(rows.characters, rows.last_starts, rows.last_stops)
    if (letters == NO_LABEL).any():
        mend = "each row of BMES columns ends in B, M, E or S"
        raise rows.refusal(int(letters.argmin()), "is not a label", mend)
    refuse_spans(text, name)
    # A row with only a label stands for a space, which separates words and is no text.
    letters[~rows.has_token] = ord("S")
    return rows.corpus(word_beginnings(letters))


def read_word_rows(text: str, name: str) -> Corpus:
    """A word and its tag on each row. A blank line ends a sentence."""
    return read_rows_with_tags(text, name).words


def read_rows_with_tags(text: str, name: str) -> TaggedCorpus:
    refuse_spans(text, name)
    rows = _Rows(_without_comments(text), name)
    if not len(rows.line_numbers):
        return TaggedCorpus.of_sentences([])
    is_tagged = rows.has_token & (rows.characters.take(rows.last_starts) < 0x3400)
    is_tagged[0] &= bool(_TAGGED_ROW.fullmatch(line_of(text, rows.line_numbers[0])))  # a title
    if not is_tagged.all():
        mend = "give each row a word and its tag, or set --format"
        raise rows.refusal(int(is_tagged.argmin()), "is not a word's tag", mend)
    corpus = rows.corpus(is_tagged)
    if len(corpus) == 1:
        words = corpus.words()[:_ENOUGH_TO_REPEAT]
        if len(set(words)) > 0.95 * _ENOUGH_TO_REPEAT:
            fault, mend = "a list of words, not running text", "give sentences"
            raise bad_line(name, text, int(rows.line_numbers[0]), fault, mend)
    lengths = rows.last_stops - rows.last_starts
    letters = rows.characters.take(positions_in(rows.last_starts, lengths))
    return TaggedCorpus(corpus, Strings.of_points(letters, offsets_of(lengths)))


def _without_comments(text: str) -> str:
    return _HEADER_OR_COMMENT.sub("\n", "\n" + text)[1:]


def token_lines(text: str, name: str, format: str) -> tuple[Offsets, Offsets]:
    """Each token's length and line number, in a text that was read as bmes, rows or conllu."""
    if format != "conllu":
        return _Rows(text if format == "bmes" else _without_comments(text), name).tokens()
    text, lengths, numbers = "\n" + text, [], []
    number = counted_to = 0
    for row in re.finditer(_CONLLU_WORD.format(first_id=1), text):
        number += text.count("\n", counted_to, row.start() + 1)
        counted_to = row.start() + 1
        lengths.append(sum(map(len, (row[2] or row[3]).split())))
        numbers.append(number)
    return np.array(lengths, np.int64), np.array(numbers, np.int64)


def refuse_spans(text: str, name: str) -> None:
    head = text[:_HEAD_LENGTH].rpartition("\n")[0] if len(text) > _HEAD_LENGTH else text
    if match := SPAN_LABEL.search(head) or _OUTSIDE_SPANS.search(head):
        number = text.count("\n", 0, match.start()) + 1
        fault = f"{match[0].strip()[:20]!r} labels entities or chunks, not words"
        raise bad_line(name, text, number, fault, "give a corpus that marks every word")


def read_conllu(text: str, name: str) -> Corpus:
    """The FORM of each word. Ranges such as 1-2 and empty nodes such as 1.1 are not words."""
    text = "\n" + text
    if stray := _NOT_CONLLU.search(text):
        number, fault = text.count("\n", 0, stray.end()), "not a CoNLL-U row or comment"
        raise bad_line(name, text[1:], number, fault, "mend it, or set --format")
    first_id = 0 if (row := _CONLLU_ID.search(text)) and row[1] == "0" else 1
    words = re.findall(_CONLLU_WORD.format(first_id=first_id), text)
    spaced = "".join(
        [("\n" if first else " ") + tabbed + spaced for first, tabbed, spaced in words]
    )
    corpus = Corpus.of_spaced_text(spaced)
    return Corpus(corpus.characters, corpus.begins_word, corpus.starts)


def read_conllu_with_tags(text: str, name: str) -> TaggedCorpus:
    """The tag is UPOS, or XPOS where that is `_`. Entities are in MISC, as in NER=B-PER."""
    words = read_conllu(text, name)
    tags: list[str] = []
    compounds: list[Compound] = []
    for number, line in enumerate(text.split("\n"), 1):
        fields = line.strip().split("\t" if "\t" in line else None)
        if not fields or not fields[0].strip().isdecimal():
            continue
        tag = next((each for each in map(str.strip, fields[3:5]) if each not in ("_", "")), "")
        if len(tag.split()) != 1:
            raise bad_line(name, text, number, "a word with no tag", "fill in UPOS or XPOS")
        first = len(tags)
        tags += [tag] * len(fields[1].split())  # a FORM with a space is several words
        if entity := _CONLLU_ENTITY.search(fields[-1]):
            goes_on = entity[1] in "IMEL" and int(fields[0]) > 1
            if goes_on and compounds and compounds[-1][1:] == (first, entity[2]):
                first = compounds.pop().first
            compounds.append(Compound(first, len(tags), entity[2]))
    if len(tags) != np.count_nonzero(words.begins_word):
        raise HancrfError(f"{name} mixes tabs and spaces between its fields; use tabs")
    return TaggedCorpus(words, Strings.of(tags), compounds)
