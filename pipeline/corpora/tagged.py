"""Corpora with a sentence a line and something after each token: a tag, a label or a slash."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hancrf.corpora.corpus import Corpus, positions_in
from hancrf.corpora.label_spellings import LABEL, NO_LABEL, letters_of, word_beginnings
from hancrf.corpora.line_samples import bad_line, is_most, sample_lines
from hancrf.corpora.tagged_corpus import Compound, TaggedCorpus
from hancrf.corpora.token_rows import refuse_spans
from hancrf.crf.support.arrays import Offsets, offsets_of, text_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings

_SEPARATORS = "/_#"
_TAG = "[A-Za-z][-A-Za-z0-9]{0,15}"
_IN_TAG = np.array([bool(re.match("[-A-Za-z0-9]", chr(point))) for point in range(129)])
_IS_LETTER = np.array([bool(re.match("[A-Za-z]", chr(point))) for point in range(129)])
_LONGEST_TAG = 16
_HEAD_LENGTH = 8000
_OPENS, _CLOSES = "\ufdd0\ufdd1"  # noncharacters, which Unicode sets aside for such marks
_UNTYPED = "no-type"

_TAGGED_TOKEN = re.compile(rf".+([{_SEPARATORS}]){_TAG}(?:\]/?[A-Za-z]*)*")
_LABELLED_TOKEN = re.compile(rf"(.+)[{_SEPARATORS}]({LABEL})")
# Academia Sinica's 绿茶(Na), which may have features, as in 研究(VE)[+nom].
_BRACKETED_TAG = re.compile(r"\((?<=\S\()([A-Za-z][A-Za-z0-9_]{0,23})\)(?:\[\+[+,a-z]+\])?(?!\S)")
_LINE_ID = re.compile(r"[0-9](?<!\S[0-9])[0-9]{7}-[0-9]{2}-[0-9]{3}-[0-9]{3}(?:/m)?(?!\S)")
_PINYIN_NOTE = re.compile(r"\{(?<=[^\s!-~]\{) *(?:[a-zü:]{1,7}[0-5]){1,20} *\}")
# [中央/n 电台/n]nt, or ]/nt. Repeats are bounded so that a stray bracket costs little.
_COMPOUND = re.compile(
    r"\[(?<!\S\[)(?![^\s/]{0,20}\])"  # not a word such as [微笑]
    rf"((?:\S+/{_TAG}[^\S\n]+){{0,40}}?\S+?/{_TAG})\]/?([A-Za-z][A-Za-z0-9]*|)(?![^\s\]])"
)
_STRAY_BRACKET = re.compile(rf"\[(?<!\S\[)[^\s\]/]+/{_TAG}(?!\S)|\S/{_TAG}\]")
_TAGGED_RUN = re.compile(rf"/{_TAG}(?:[^\S\n]+\S*[^\s!-~]/{_TAG}){{2}}(?!\S)")
_WORD_AND_SLASH = re.compile(r"(?<!\S)(\S+?)[^\S\n]*/(?!\S)")


def tag_separator(lines: list[str]) -> str | None:
    """What stands between words and their tags, if most tokens have a tag."""
    sample = _LINE_ID.sub("", "\n".join(lines))
    tokens = sample.split()
    if is_most(len(_BRACKETED_TAG.findall(sample)), len(tokens)) and not sample.isascii():
        return "("
    tagged = [match for match in map(_TAGGED_TOKEN.fullmatch, tokens) if match]
    if all(match[0].isascii() for match in tagged) and not sample.isascii():
        return None  # units such as km/h
    separators = [match[1] for match in tagged]
    commonest = max(_SEPARATORS, key=separators.count)
    return commonest if is_most(separators.count(commonest), len(tokens)) else None


def is_labelled(lines: list[str]) -> bool:
    """Whether the tags are characters' labels. Some parts of speech are b, m, e and s too."""
    tokens = " ".join(lines).split()
    labelled = [match for match in map(_LABELLED_TOKEN.fullmatch, tokens) if match]
    labels = [match[2] for match in labelled if len(match[1]) == 1 or match[1].isascii()]
    return len(labels) > 0.8 * len(tokens) and not set(labels) <= {"m"}


def is_slashed(lines: list[str]) -> bool:
    """Whether nearly every gap between two words has a slash."""
    tokens = " ".join(lines).split()
    slashes = sum(token.endswith("/") for token in tokens)
    gaps = len(tokens) - tokens.count("/") - len(lines)
    return slashes > 1 and slashes >= 0.8 * gaps and "/ " in " ".join(" ".join(lines).split())


def first_tagged_line(text: str) -> int | None:
    """The number of the first line with three tagged words in a row, which is no accident."""
    match = "/" in text and _TAGGED_RUN.search(text)
    return text.count("\n", 0, match.start()) + 1 if match else None


def has_notes(text: str) -> bool:
    """Whether a text with no tags has ids or pinyin. The bakeoff's PKU has a few ids as words."""
    lines = text.lstrip()[:_HEAD_LENGTH].splitlines()
    ids = sum(bool(_LINE_ID.match(line.lstrip())) for line in lines)
    return is_most(ids, sum(map(bool, lines))) or ("{" in text and bool(_PINYIN_NOTE.search(text)))


def without_notes(text: str) -> str:
    """People's Daily has an id before each line, and pinyin after some words: 上{shang5}."""
    return _PINYIN_NOTE.sub("", _LINE_ID.sub("", text) if "-" in text else text)


def read_tagged(text: str, name: str) -> Corpus:
    """A token with no tag is kept whole."""
    separator, text = tag_separator(sample_lines(text)) or "/", without_notes(text)
    if separator == "(":
        return Corpus.of_spaced_text(_BRACKETED_TAG.sub("", text))
    tokens = Corpus.of_spaced_text(_unwrapped(text, lambda compound: compound[1]))
    return _without_tags(tokens, *_tags_of(tokens, separator))


def read_with_tags(text: str, name: str) -> TaggedCorpus:
    """Every token must have a tag. Of nested compounds the outermost counts."""
    separator, marked = tag_separator(sample_lines(text)) or "/", without_notes(text)
    if separator == "(":
        separator = "/"
        marked = _BRACKETED_TAG.sub(lambda tag: f"/{tag[1].replace('_', '-')}", marked)
    if _OPENS in marked or _CLOSES in marked:
        raise HancrfError(f"{name} holds U+FDD0 or U+FDD1, which are not characters; remove them")
    # Brackets become tokens of their own, with the compound's type as their tag.
    marked = _unwrapped(marked, lambda it: f"{_OPENS}/x {it[1]} {_CLOSES}/{it[2] or _UNTYPED}")
    if stray := ("[" in marked or "]" in marked) and _STRAY_BRACKET.search(marked):
        number = marked.count("\n", 0, stray.start()) + 1
        mend = "write a compound as in [中央/n 电台/n]/nt, with at most 41 words"
        raise bad_line(name, text, number, "a bracket makes no compound", mend)
    tokens = Corpus.of_spaced_text(marked)
    assert tokens.line_numbers is not None
    separators, stops = _tags_of(tokens, separator)
    if (separators == stops).any():
        at = int((separators == stops).argmax())
        token = text_of(tokens.characters[tokens.word_bounds()[at] : stops[at]])
        number = int(tokens.line_numbers[np.searchsorted(tokens.first_words(), at, "right") - 1])
        mend = f"write each word with its tag, as in 绿茶{separator}n"
        raise bad_line(name, text, number, f"{token[:20]!r} has no tag", mend)
    lengths = stops - separators - 1
    letters = tokens.characters.take(positions_in(separators + 1, lengths))
    tags = Strings.of_points(letters, offsets_of(lengths))
    return _without_brackets(_without_tags(tokens, separators, stops), tags)


def _unwrapped(text: str, replacement: Callable[[re.Match[str]], str]) -> str:
    has_more = "[" in text
    while has_more:  # once for each level of nesting
        text, count = _COMPOUND.subn(replacement, text)
        has_more = count > 0
    return text


def _without_brackets(tokens: Corpus, tags: Strings) -> TaggedCorpus:
    is_bracket = np.isin(tokens.characters, [ord(_OPENS), ord(_CLOSES)])
    if not is_bracket.any():
        return TaggedCorpus(tokens, tags)
    starts = tokens.word_bounds()[:-1]
    compounds, opened = [], []
    for brackets_before, at in enumerate(np.flatnonzero(is_bracket[starts]).tolist()):
        if tokens.characters[starts[at]] == ord(_OPENS):
            opened.append(at - brackets_before)
            continue
        first = opened.pop()
        if not opened and tags[at] != _UNTYPED:
            compounds.append(Compound(first, at - brackets_before, tags[at]))
    return TaggedCorpus(tokens.keep(~is_bracket), tags.take(~is_bracket[starts]), compounds)


def read_labelled(text: str, name: str) -> Corpus:
    """The words that `绿/B 茶/E` spells."""
    tokens = Corpus.of_spaced_text(text)
    assert tokens.line_numbers is not None
    separators, stops = _tags_of(tokens, tag_separator(sample_lines(text)) or "/")
    letters, firsts = letters_of(tokens.characters, separators + 1, stops), tokens.first_words()
    if (letters == NO_LABEL).any():
        at = int(letters.argmin())
        token = text_of(tokens.characters[tokens.word_bounds()[at] : stops[at]])
        number = int(tokens.line_numbers[np.searchsorted(firsts, at, "right") - 1])
        mend = "each character is followed by /B, /M, /E or /S; or set --format"
        raise bad_line(name, text, number, f"{token[:20]!r} has no label", mend)
    refuse_spans(text, name)
    begins_word = word_beginnings(letters)
    begins_word[firsts[:-1]] = True
    bare = _without_tags(tokens, separators, stops)
    begins = np.zeros(len(bare.characters), np.bool_)
    begins[bare.word_bounds()[:-1]] = begins_word
    return replace(bare, begins_word=begins)


def read_slashed(text: str, name: str) -> Corpus:
    """`绿茶/ 很/ 香` or `绿茶 / 很 / 香`, where a slash may also be a word."""
    return Corpus.of_spaced_text(" ".join(_WORD_AND_SLASH.split(text)))


def _tags_of(tokens: Corpus, separator: str) -> tuple[Offsets, Offsets]:
    """Where each token's separator is, and where the token stops: the same if it has no tag."""
    characters, stops = tokens.characters, tokens.word_bounds()[1:]
    separators = stops.copy()
    # Walk back from the end of every token at once, until each meets its separator.
    walking, at = np.arange(len(stops)), stops - 1
    for _ in range(_LONGEST_TAG):
        points = characters.take(at)
        goes_on = np.flatnonzero(_IN_TAG.take(points, mode="clip") & ~tokens.begins_word.take(at))
        walking, at = walking.take(goes_on), at.take(goes_on) - 1
        found = np.flatnonzero(
            _IS_LETTER.take(points.take(goes_on), mode="clip")
            & (characters.take(at) == ord(separator))
            & ~tokens.begins_word.take(at)
        )
        separators[walking.take(found)] = at.take(found)
    return separators, stops


def _without_tags(tokens: Corpus, separators: Offsets, stops: Offsets) -> Corpus:
    starts = np.append(0, stops)[:-1]
    kept = positions_in(starts, separators - starts)
    return Corpus(
        tokens.characters.take(kept),
        tokens.begins_word.take(kept),
        np.searchsorted(kept, tokens.starts),
        tokens.line_numbers,
    )
