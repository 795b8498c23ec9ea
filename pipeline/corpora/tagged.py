"""Corpora of `word/POS` tokens, as People's Daily has them; also `word_POS` and `word#POS`."""

import re

import numpy as np

from hancrf.corpora.corpus import Corpus

_SEPARATORS = "/_#"
_TAG = "[A-Za-z][-A-Za-z0-9]{0,15}"
_IN_TAG = np.array([bool(re.match("[-A-Za-z0-9]", chr(point))) for point in range(129)])
_IS_LETTER = np.array([bool(re.match("[A-Za-z]", chr(point))) for point in range(129)])
_LONGEST_TAG = 16

_TAGGED_TOKEN = re.compile(rf".+([{_SEPARATORS}]){_TAG}(?:\]/?[A-Za-z]*)*")
_LINE_ID = re.compile(r"\n[^\S\n]*[0-9]{8}-[0-9]{2}-[0-9]{3}-[0-9]{3}/m(?!\S)")
# [中央/n 电台/n]nt, or ]/nt. Repeats are bounded so that a stray bracket costs little.
_COMPOUND = re.compile(
    rf"\[(?<!\S\[)((?:\S+/{_TAG}[^\S\n]+){{0,40}}?\S+?/{_TAG})\]/?[A-Za-z]*(?![^\s\]])"
)
_TAGGED_RUN = re.compile(rf"/{_TAG}(?:[^\S\n]+\S*[^\s!-~]/{_TAG}){{2}}(?!\S)")


def tag_separator(sample: str) -> str | None:
    """What stands between words and their tags, if most tokens have a tag."""
    tokens = sample.split()
    tagged = [match for match in map(_TAGGED_TOKEN.fullmatch, tokens) if match]
    if all(match[0].isascii() for match in tagged) and not sample.isascii():
        return None  # units such as km/h
    separators = [match[1] for match in tagged]
    commonest = max(_SEPARATORS, key=separators.count)
    return commonest if 2 * separators.count(commonest) > len(tokens) else None


def first_tagged_line(text: str) -> int | None:
    """The number of the first line with three tagged words in a row, which is no accident."""
    match = "/" in text and _TAGGED_RUN.search(text)
    return text.count("\n", 0, match.start()) + 1 if match else None


def read_tagged(text: str, separator: str) -> Corpus:
    """A token with no tag is kept whole."""
    text = _LINE_ID.sub("\n", "\n" + text)[1:]
    unwrapped = "[" in text
    while unwrapped:  # once for each level of nesting
        text, count = _COMPOUND.subn(lambda compound: compound[1], text)
        unwrapped = count > 0
    tokens = Corpus.of_spaced_text(text)
    characters, bounds = tokens.characters, tokens.word_bounds()
    wanted = np.ones(len(characters), np.bool_)
    # Walk back from the end of every token at once, until each meets its separator.
    at = bounds[1:] - 1
    for width in range(1, _LONGEST_TAG + 1):
        at = at.compress(_IN_TAG.take(characters.take(at), mode="clip") & ~tokens.begins_word[at])
        starts_tag = _IS_LETTER.take(characters.take(at), mode="clip")
        at -= 1
        found = at.compress(
            starts_tag & (characters.take(at) == ord(separator)) & ~tokens.begins_word[at]
        )
        for step in range(width + 1):
            wanted[found + step] = False
    return tokens.keep(wanted)
