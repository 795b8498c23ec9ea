"""Labels that give a character's place in its word, however they are spelled."""

import re

import numpy as np

from hancrf.crf.support.arrays import Bytes, Flags, Ids, Offsets

# Also the O of entities, so that such a file is recognised and then refused.
LABEL = r"(?:[BMESIObmesio](?:[0-9]|[-_][A-Za-z][-.\w]*)?|[A-Za-z][A-Za-z0-9]*[-_][BMESIbmesi])"
# These mark where a name or a phrase begins, which says little about words.
SPAN_LABEL = re.compile(r"(?<![^\s/_#])[BMESI][-_](?:PER|LOC|ORG|GPE|NP|VP|PP)\S*")

NO_LABEL = 0
_LETTERS = np.array(
    [ord(chr(point).upper()) if chr(point) in "BMESIbmesi" else NO_LABEL for point in range(129)],
    np.uint8,
)


def letters_of(characters: Ids, starts: Offsets, stops: Offsets) -> Bytes:
    """B, M, E, S, I or NO_LABEL for each of these ranges, such as `b`, `B2`, `B-SEG` or `n-B`."""
    lengths, first = stops - starts, characters.take(starts, mode="clip")
    letters: Bytes = _LETTERS.take(first, mode="clip")
    if (lengths == 1).all():
        return letters
    second, last = characters.take(starts + 1, mode="clip"), characters.take(stops - 1)
    leading: Bytes = letters * ((lengths == 1) | ((lengths > 2) & _is_joiner(second)))
    # B2 and B3 of the six-tag set are a word's second and third characters.
    is_numbered = (lengths == 2) & (second >= ord("0")) & (second <= ord("9"))
    leading[is_numbered & (letters != NO_LABEL)] = ord("M")
    is_joined = (lengths > 2) & _is_joiner(characters.take(stops - 2, mode="clip"))
    trailing: Bytes = _LETTERS.take(last, mode="clip") * ((lengths == 1) | is_joined)
    # b, m, e and s are also parts of speech, so the whole file decides what `m-B` means.
    fits = [
        (np.count_nonzero(found), np.count_nonzero(found == written))
        for found, written in ((leading, first), (trailing, last))
    ]
    return leading if fits[0] >= fits[1] else trailing


def word_beginnings(letters: Bytes) -> Flags:
    begins_word: Flags = (letters == ord("B")) | (letters == ord("S"))
    begins_word[1:] |= ((letters == ord("E")) | (letters == ord("S")))[:-1]
    begins_word[:1] = True
    return begins_word


def _is_joiner(points: Ids) -> Flags:
    return (points == ord("-")) | (points == ord("_"))  # type: ignore[no-any-return]
