"""Unannotated text as people keep it, read into its distinct sentences in bounded memory."""

import html
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import Report, named_files
from hancrf.crf.support.arrays import Flags, Ids, code_points
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.files import PathLike, display_name, open_text

MAX_CHARACTERS = 16_000_000  # of distinct text; from more, a sample is drawn

_BLOCK = 1 << 20
_HAN = "\u3400-\u9fff"
_ENDS = "。！？!?；"
_MARKUP = re.compile(
    r"</?[A-Za-z!][^<>]{0,1000}>|https?://[!-~]+|\\[nrt]|[\x00-\x08\x0e-\x1b\u200b\ufeff\ufffd]"
)
# Whitespace ends a sentence too: it is a boundary, and what follows need not go on from it.
_SENTENCE = re.compile(rf"[^\s{_ENDS}]{{1,200}}[{_ENDS}]{{0,3}}[”’」』）]?")
_HAS_HAN = re.compile(f"[{_HAN}]").search
_BROKEN_SHARE = 0.35  # of the gaps between Han characters; segmented text has over half
_LEAST_HAN_SHARE = 0.02  # of all characters, markup aside
_KANA_SHARE = 0.25  # beside the Han characters; Japanese has more kana than those
_TOO_FEW_TO_JUDGE = 20


def read_raw(
    paths: PathLike | Iterable[PathLike],
    encoding: str = "utf-8",
    report: Report | None = None,
    limit: int = MAX_CHARACTERS,
) -> Corpus:
    """Files, folders, `.gz` files or "-". Each sentence of the result is one unbroken word."""
    files, names = named_files(paths)
    sample, whole = _Sample(limit), _Census()
    for path in files:
        census = _Census()
        for block in _blocks(path, encoding):
            text = _MARKUP.sub(" ", html.unescape(block))
            census.add(text)
            sample.add(filter(_HAS_HAN, _SENTENCE.findall(text)))
        census.check_unsegmented(display_name(path))
        whole += census
    whole.check_chinese(names or "the raw text")
    raw = Corpus.of_spaced_text("\n".join(sample.sentences))
    if report:
        drawn = f", a sample of {sample.share:.1%} of them" if sample.share < 1 else ""
        report(
            f"raw text: {len(raw):,} distinct sentences, {len(raw.characters):,} characters{drawn}"
        )
    return raw


def is_han(points: Ids) -> Flags:
    return (points >= ord(_HAN[0])) & (points <= ord(_HAN[-1]))


def _blocks(path: PathLike, encoding: str) -> Iterator[str]:
    with open_text(path, encoding) as stream:
        while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
            yield block


class _Sample:
    """Distinct sentences in their order. A hash decides which stay, so a repeat counts once."""

    def __init__(self, limit: int) -> None:
        self.sentences: dict[str, None] = {}
        self.share = 1.0
        self._limit, self._length = limit, 0

    def add(self, sentences: Iterable[str]) -> None:
        for sentence in sentences if self.share == 1 else filter(self._is_drawn, sentences):
            if sentence not in self.sentences:
                self.sentences[sentence] = None
                self._length += len(sentence)
        while self._length > self._limit:
            self.share *= 0.8
            self.sentences = dict.fromkeys(filter(self._is_drawn, self.sentences))
            self._length = sum(map(len, self.sentences))

    def _is_drawn(self, sentence: str) -> bool:
        return zlib.crc32(sentence.encode()) < self.share * 2**32


@dataclass
class _Census:
    characters: int = 0
    han: int = 0
    kana: int = 0
    breaks: int = 0  # gaps between Han characters that hold whitespace, whatever else they hold

    def add(self, text: str) -> None:
        points = code_points(text)
        han = is_han(points)
        is_space = (points <= ord(" ")) | (points == ord("\u3000"))
        spaces_before = np.cumsum(is_space, dtype=np.int32)[han]
        self.characters += len(points)
        self.han += len(spaces_before)
        self.kana += int(np.count_nonzero((points >= ord("ぁ")) & (points <= ord("ヺ"))))
        self.breaks += int(np.count_nonzero(np.diff(spaces_before)))

    def __add__(self, other: "_Census") -> "_Census":
        return _Census(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def check_unsegmented(self, name: str) -> None:
        if self.han > _TOO_FEW_TO_JUDGE and self.breaks > _BROKEN_SHARE * self.han:
            raise HancrfError(
                f"{name} is already segmented; train on it as a corpus, or give running text"
            )

    def check_chinese(self, name: str) -> None:
        if self.han <= _LEAST_HAN_SHARE * self.characters or self.kana > _KANA_SHARE * self.han:
            fault = "is not Chinese text" if self.characters else "is empty"
            raise HancrfError(f"{name} {fault}; give unsegmented Chinese, in its --encoding")
