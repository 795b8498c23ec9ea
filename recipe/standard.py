"""Converts Universal Dependencies' words to the standard in docs/segmenting.md."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vocabulary import HAN, NUMERALS, Vocabulary, folded, is_phrase

_NUMBER = re.compile(f"[{NUMERALS}]+")
_YEAR = re.compile("[0-9０-９]{3,4}|[〇○零一二三四五六七八九]{4}")
_PRODUCTIVE_SUFFIXES = (
    "性化者家员式型率学度量剂症病炎器机费权法论观感品物业界师长馆厂站场院室部局厅"
)
_NAME_SUFFIXES = "省市县区州镇乡村郡山河江湖海洋岛湾港寺庙宫路街桥族语文教党军国"
_LOOSE_SUFFIXES = "们人队杯号版"  # after a name or a noun these are words: 中国 人
_PLURALS = "我们 你们 他们 她们 它们 咱们 人们"
_ALWAYS_JOINED = "一个 为了 除了 这个 那个 这种 那种 各种 这些 那些 一些"
_DOUBLE_SURNAMES = "欧阳 司马 诸葛 上官 司徒 皇甫 令狐 慕容 公孙 夏侯 东方 宇文 长孙"
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾萧肖田董袁潘于蒋蔡余杜叶程苏魏吕丁"
    "任沈姚卢姜崔钟锺谭陆汪范金石廖贾夏韦傅方白邹孟熊秦邱江尹薛阎段雷侯龙史陶黎贺顾毛郝龚邵万钱严武戴莫"
    "孔向汤常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌"
    "毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤穆卓古连简项褚娄窦戚岑景费卜"
    "冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬仇栾隋刁沙荣巫寇桑郎甄丛仲虞敖巩佘池查麻苑迟邝嬴荀朴"
)


class Token(NamedTuple):
    text: str
    tag: str = ""  # the treebank's XPOS, if it has one

    @property
    def plain(self) -> str:
        return folded(self.text)


def converted(tokens: list[Token], vocabulary: Vocabulary) -> list[str]:
    words: list[Token] = []
    for token in _without_phrases(tokens):
        words.append(token)
        while len(words) > 1 and (tag := _tag_if_joined(words, vocabulary)) is not None:
            words[-2:] = [Token(words[-2].text + words[-1].text, tag)]
    return [word.text for word in words]


def _without_phrases(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if len(token.text) == 2 and token.tag not in ("NN", "NNP") and is_phrase(token.plain):
            yield from (Token(character) for character in token.text)
        else:
            yield token


def _tag_if_joined(words: list[Token], vocabulary: Vocabulary) -> str | None:
    """The tag of the word that the last two make, if they are one."""
    left, right = words[-2:]
    if _is_date(words):
        return "NT"
    if left.tag == "NT" or is_phrase(left.plain + right.plain):
        return None
    if _is_personal_name(left, right):
        return "NR"
    if right.tag.startswith("SF"):
        return "NN" if _takes_suffix(left, right.plain, vocabulary) else None
    return "" if _is_dictionary_word(left, right, vocabulary) else None


def _is_date(words: list[Token]) -> bool:
    number, unit = words[-2].plain, words[-1].plain
    before = words[-3] if len(words) > 2 else Token("")
    if not _NUMBER.fullmatch(number):
        return False
    if unit == "年":  # 三 年 is a length of time
        return bool(_YEAR.fullmatch(number)) or before.plain in ("前", "公元", "公元前", "民国")
    if unit in ("分", "点"):
        return before.tag == "NT" or before.plain in ("上午", "下午", "晚上", "凌晨", "早上")
    return unit in ("月", "月份", "日", "时")


def _is_personal_name(left: Token, right: Token) -> bool:
    is_surname = left.plain in (*_SURNAMES, *_DOUBLE_SURNAMES.split())
    is_given_name = len(right.text) <= 2 and HAN.fullmatch(right.text) is not None
    return left.tag == right.tag == "NNP" and is_surname and is_given_name


def _takes_suffix(stem: Token, suffix: str, vocabulary: Vocabulary) -> bool:
    whole = stem.plain + suffix
    if not HAN.fullmatch(whole):
        return False
    if suffix == "们":
        return whole in _PLURALS.split()
    if len(whole) == 2:
        return True
    if stem.tag == "NNP":
        return suffix in _NAME_SUFFIXES or (
            suffix not in _LOOSE_SUFFIXES and whole in vocabulary.edited
        )
    if len(whole) == 3:
        return suffix in _PRODUCTIVE_SUFFIXES or vocabulary.lists(whole)
    return whole in vocabulary.edited


def _is_dictionary_word(left: Token, right: Token, vocabulary: Vocabulary) -> bool:
    whole = left.plain + right.plain
    if whole in _ALWAYS_JOINED.split() or whole in _PLURALS.split():
        return True
    if right.plain == "主义":
        return len(whole) == 4
    if right.plain in ("的", "了", "地", "时", "们") or left.plain in ("的", "了"):
        return False
    if left.tag == "NNB" or (left.tag == "CD" and right.tag == "NNB"):  # 三 个 人
        return False
    if len(whole) > 3:
        return vocabulary.is_idiom(whole)
    return whole in vocabulary.edited and vocabulary.count(whole) > 0
