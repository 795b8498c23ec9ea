"""The open word lists, and which of their entries are words by the ready model's standard."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hancrf.interop.files import read_text
from hancrf.interop.hanlp.char_table import joint_table

HAN = re.compile("[\u3400-\u9fff]+")
NUMERALS = "0-9０-９〇○零一二两三四五六七八九十百千万亿"

_COUNTED = re.compile(
    f"第?[{NUMERALS}几数多]+"
    "[个位名种次条项件家座所层级代届期场部本张只支批份块片颗套类句段章集轮岁年天周元米号线面对说行大]"
)
_FIXED_COUNTS = (
    "一个 一代 一线 一面 一行 一块 一部分 多元 多年 多种 多次 二手 百年 两面 四周 四面 万岁"
)
# Dictionaries list these, but in running text they are nearly always two words.
_PHRASES = """
    中的 是以 都会 并不 又称 亦称 或称 岁时 年前 年来 日至 个位 将会 早在 在此 年成 家的 有了 到了
    成了 名为 其所 可作 可分 所指 所知 死后 有数 方能 天后 上都 性地 未有 无可 另有 后半 不是 不会
    不到 不想 不愿 不敢 不该 不太 不大 不好 不知 也是 都是 则是 亦是 像是 又是 仍是 才是 却是 便是
    正是 既是 更是 真是 这是 那是 也有 都有 又有 就会 也会 只会 就要 也要 就能 也能 都能 还要 还能
    还会 我的 你的 他的 好的 是的 新的 大的 小的 对了 好了 来了 去了 得了 完了 的是 上的 在于此
    每个 某个 每位 每秒 每集 这位 这次 这天 那天 那次 该国 想要 向东 向西 向南 向北 中日 中英 英法
    在一起 尤其是 特别是 也就是 历史上 世界上 表面上 心目中 世纪末 年代初 有一些 到目前 在此后
    不一样 不一定 不明确 不舒服 有可能 有资格 有兴趣 受欢迎 性疾病 性工作 不可能 不知道 不喜欢
"""
_DEGREE = re.compile("[很最较更太越愈极甚颇挺][大小多少高低长短早晚快慢好难远近深强常久硬]")
_FIXED_DEGREES = "很多 最近 最高 最好 最低 极少 极大"
_FUNCTION_WORDS = "的了是在和与我你他她它这那也都就很把被们不"
# jieba's tags for numbers, pronouns, adverbs, conjunctions and names, where it lists many phrases.
_UNSURE_TAGS = ("m", "mq", "r", "d", "c", "nr", "nrfg")
_LEAST_COUNT = 4  # most of jieba's entries have 2 or 3, and many of those are not words
_LEAST_COUNT_OF_THREE = 20


def folded(text: str) -> str:
    """In simplified characters, as the model sees it."""
    return text.translate(_folding())


@cache
def _folding() -> dict[int, int]:
    return dict(enumerate(joint_table().tolist()))


def is_phrase(text: str) -> bool:
    if _COUNTED.fullmatch(text):
        return text not in _FIXED_COUNTS.split()
    if _DEGREE.fullmatch(text):
        return text not in _FIXED_DEGREES.split()
    return text in _phrases()


@cache
def _phrases() -> frozenset[str]:
    return frozenset(_PHRASES.split())


@dataclass(frozen=True)
class Vocabulary:
    edited: frozenset[str]  # CC-CEDICT's headwords
    counted: dict[str, tuple[int, str]]  # jieba's entries, each with its count and tag
    terms: frozenset[str]  # THUOCL's

    @classmethod
    def read(cls, folder: Path) -> "Vocabulary":
        def lines(name: str) -> list[str]:
            return read_text(folder / f"words-{name}.txt.gz").splitlines()

        rows = sorted(map(str.split, lines("jieba")), key=lambda row: int(row[1]))
        counted = {folded(word): (int(count), tag) for word, count, tag in rows}
        edited, terms = (frozenset(map(folded, lines(name))) for name in ("cedict", "thuocl"))
        return cls(edited, counted, terms)

    def count(self, text: str) -> int:
        return self.counted.get(text, (0, ""))[0]

    def tag(self, text: str) -> str:
        return self.counted.get(text, (0, ""))[1]

    def lists(self, text: str) -> bool:
        return text in self.edited or text in self.counted or text in self.terms

    def is_idiom(self, text: str) -> bool:
        return len(text) == 4 and text in self.edited and self.tag(text) == "i"

    def words(self) -> list[str]:
        """The entries that the standard keeps whole."""
        return sorted(filter(self._is_word, {*self.edited, *self.counted, *self.terms}))

    def _is_word(self, text: str) -> bool:
        if len(text) < 2 or not HAN.fullmatch(text) or is_phrase(text):
            return False
        if text in self.edited and len(text) == 2:  # a rare one is more often two words that meet
            return text in self.counted
        if text in self.edited:
            return len(text) == 3 or self.is_idiom(text) or not self._is_compound(text)
        if len(text) > 3:
            return len(text) == 4 and self.tag(text) == "i" and not self._is_compound(text)
        if self.tag(text) in _UNSURE_TAGS or set(text) & set(_FUNCTION_WORDS):
            return False
        if len(text) == 3:
            return self.count(text) >= _LEAST_COUNT_OF_THREE
        return self.count(text) >= _LEAST_COUNT or (text in self.terms and text in self.counted)

    def _is_compound(self, text: str) -> bool:
        """Whether it is made of words of two characters or more, as 北京大学 is."""
        if len(text) == 4 and text.endswith("主义"):
            return False
        return any(
            self._is_common(text[:cut])
            and (self._is_common(text[cut:]) or self._is_compound(text[cut:]))
            for cut in range(2, len(text) - 1)
        )

    def _is_common(self, text: str) -> bool:
        return text in self.edited and self.count(text) >= _LEAST_COUNT
