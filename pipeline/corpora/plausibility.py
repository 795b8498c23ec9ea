"""Whether what was read is plausibly words, whatever layout it came from.

Text varies and markup repeats: it is on most words, or at the same place in most lines. So this
knows no layouts. It looks at a sample of distinct sentences, and asks for more of them where the
evidence is weaker.
"""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.line_samples import sample_lines
from hancrf.crf.support.arrays import text_of

Sample = dict[int, list[str]]  # the words of some sentences, by index

_LONG_WORD = 10
_SAMPLE_SENTENCES = 200
_SAMPLE_CHARACTERS = 12_000
_NEARLY_ALL = 0.9
_FEW_LINES, _MANY_LINES = 3, 10
_MANY_WORDS = 20
_TAG_SET = 20  # the commonest few of any set of tags are on most words

_TEXT = r"[^\W\x00-\u07ff]"  # a Chinese character, or a letter of another unspaced script
_SIGN = r"[!-/:-@\[-`{-~]"
_HAS_TEXT = re.compile(_TEXT)
_GLUED_SIGN = re.compile(rf"{_TEXT}{_SIGN}|{_SIGN}{_TEXT}")
_CODE = re.compile(r"(?=.*\w)[!-~]+")
_NAMELESS_CODE = re.compile(r"[-0-9,;|]*[0-9]|_[!-~]+")  # such as 17, 1-2 or __label__a
_OPENS_MARKUP = re.compile(r"""<[/?!]?[A-Za-z]|[\[{]+["']""")
_NOT_ASCII = re.compile(r"[^!-~]+")
_HALF_WIDTH = {point + 0xFEE0: point for point in range(ord("!"), ord("~") + 1)}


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


def find_markup(corpus: Corpus, source: str, format_is_known: bool) -> tuple[int, str] | None:
    """A sentence that shows why this is not words, and the reason. `source` is the text as read.

    Once the user has named the format, only signs that its reader left on the words count.
    """
    sample = _sample(corpus)
    checks: dict[str, Callable[[Sample], list[int]]] = {"signs stuck to its words": _glued_signs}
    if not format_is_known:
        checks |= {
            "tags or separators among its words": _recurring_codes,
            "an id, label or tag at the same place in its lines": _marked_edges,
            "columns": lambda sample: list(sample) if _has_columns(source) else [],
            "single characters for words": _single_characters,
        }
    for reason, check in checks.items():
        if sentences := check(sample):
            return sentences[0], reason
    return None


def _sample(corpus: Corpus) -> Sample:
    """The first sentences and some at random, which no regular pattern of lines can dodge."""
    chosen = np.arange(min(len(corpus), _SAMPLE_SENTENCES))
    if len(corpus) > _SAMPLE_SENTENCES:
        drawn = np.random.default_rng(0).integers(len(corpus), size=_SAMPLE_SENTENCES)
        chosen = np.union1d(chosen[:_MANY_LINES], drawn)
    firsts: dict[str, int] = {}
    for index in chosen.tolist():
        start, stop = corpus.starts[index : index + 2].tolist()
        stop = min(stop, start + max(200, _SAMPLE_CHARACTERS // len(chosen)))
        gaps = np.flatnonzero(corpus.begins_word[start:stop])
        firsts.setdefault(text_of(np.insert(corpus.characters[start:stop], gaps, ord(" "))), index)
    return {index: _narrowed(text).split() for text, index in firsts.items()}


def _narrowed(text: str) -> str:
    """Full-width markup as ASCII, and without the punctuation that any text is full of."""
    text = re.sub(r"(?<= )[，：；]+(?!\S)|[.!?！？…]+(?!\S)", "。", text)
    return text.translate(_HALF_WIDTH)


def _marked_words(sample: Sample, is_marked: Callable[[str], object]) -> list[int]:
    """The sentences with marked words, if over a third of all words are marked."""
    marked = [index for index, words in sample.items() for word in words if is_marked(word)]
    return marked if len(marked) > 0.35 * sum(map(len, sample.values())) + 1 else []


def _glued_signs(sample: Sample) -> list[int]:
    return _marked_words(sample, _GLUED_SIGN.search)


def _recurring_codes(sample: Sample) -> list[int]:
    words = [word for words in sample.values() for word in words]
    if not _is_chinese(words):
        return []
    codes = {word: _NOT_ASCII.sub("", word) for word in set(words)}
    counts = Counter(filter(None, map(codes.get, words)))
    recurring = {code for code, count in counts.most_common(_TAG_SET) if count > 2}
    # Each of a few similar sentences may well hold the same names and numbers.
    per_sentence = len(words) / len(sample)
    if len(sample) < _MANY_LINES and per_sentence < _MANY_WORDS:
        recurring = {code for code in recurring if len(code) == 1 and not code.isdigit()}
    return _marked_words(sample, lambda word: codes[word] in recurring)


def _marked_edges(sample: Sample) -> list[int]:
    opening = [index for index, words in sample.items() if _OPENS_MARKUP.match(words[0])]
    if len(opening) > 0.1 * len(sample) and (len(opening) > 1 or len(sample) == 1):
        return opening
    texts = [sum(bool(_HAS_TEXT.search(word)) for word in words) for words in sample.values()]
    if len(sample) < 2 or not any(texts):
        return []
    # A few sentences may all end in a Latin name; but rows with one word of text are no sentences.
    code = _CODE if len(sample) >= _MANY_LINES or max(texts) == 1 else _NAMELESS_CODE
    codes_count = len(sample) >= _FEW_LINES
    for edge in (0, -1):
        marked = [
            index
            for (index, words), text in zip(sample.items(), texts, strict=True)
            if text
            and (_GLUED_SIGN.search(words[edge]) or (codes_count and code.fullmatch(words[edge])))
        ]
        if len(marked) > max(1, _NEARLY_ALL * sum(map(bool, texts)), len(sample) / 2):
            return marked
    return []


def _has_columns(source: str) -> bool:
    """Sentences differ in length, so the same number of tabs in each line makes a table."""
    lines = {line.strip() for line in sample_lines(source)}
    if len(lines) < (2 if all(" " in line for line in lines) else _MANY_LINES):
        return False
    ((tabs, count),) = Counter(line.count("\t") for line in lines).most_common(1)
    return tabs > 0 and count >= _NEARLY_ALL * len(lines)


def _single_characters(sample: Sample) -> list[int]:
    lengths = [len(_HAS_TEXT.findall(word)) for word in set().union(*sample.values())]
    return list(sample) if max(lengths, default=0) == 1 and sum(lengths) >= _MANY_WORDS else []


def _is_chinese(words: list[str]) -> bool:
    """In English, the commonest words recur as tags do."""
    return sum(bool(_HAS_TEXT.search(word)) for word in words) > 0.15 * len(words)
