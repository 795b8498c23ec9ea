"""The conversion of the treebanks to the ready model's standard."""

import pytest
from standard import Token, converted
from vocabulary import Vocabulary

EDITED = "位于 因此 北京 大学 北京大学 社会主义 中的 三个 实事求是 实事 求是 科学家"
VOCABULARY = Vocabulary(
    frozenset(EDITED.split()),
    {word: (100, "i" if word == "实事求是" else "n") for word in EDITED.split()}
    | {"茶农": (50, "n"), "茶的": (50, "n"), "张三说": (50, "nr")},
    frozenset(),
)


@pytest.mark.parametrize(
    ("treebank", "expected"),
    [
        ("科學/NN 家/SFN", "科學家"),
        ("北京/NNP 市/SFN 中国/NNP 人/SFN", "北京市 中国 人"),
        ("学生/NN 们/SFN 人/NN 们/SFN", "学生 们 人们"),
        ("2004/CD 年/NNB 5/CD 月/NNB 住/VV 三/CD 年/NNB", "2004年 5月 住 三 年"),
        ("王/NNP 小明/NNP 也是/VC 三/CD 个/NNB", "王小明 也 是 三 个"),
        ("位/VV 于/IN 北京/NNP 大学/NN 中/IN 的/DEC", "位于 北京 大学 中 的"),
        ("社会/NN 主义/NN 实事/NN 求是/VV", "社会主义 实事求是"),
    ],
)
def test_conversion(treebank, expected):
    tokens = [Token(*each.split("/")) for each in treebank.split()]
    assert converted(tokens, VOCABULARY) == expected.split()


def test_the_lexicon_has_no_phrases_or_compounds():
    expected = "位于 因此 北京 大学 社会主义 实事求是 实事 求是 科学家 茶农"
    assert VOCABULARY.words() == sorted(expected.split())
