import pytest

from hancrf.corpora.word_lists import read_words
from hancrf.crf.support.errors import HancrfError

WORDS = ["茶叶", "QX-7型", "青·岚", "C#", "𠮷"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n\n"])
@pytest.mark.parametrize(
    "layout",
    [
        "{}",
        " {}",
        "{} 3",
        "{} 3 n",
        "{} nz 1024 v 2",
        "{}\tnz\t1",
        "{}\u30003",
        "{},nz,1",
        "{};3",
        '"{}",3',
    ],
)
def test_the_word_is_read_from_every_layout(tmp_path, layout, line_end):
    path = tmp_path / "words.txt"
    path.write_bytes(("\ufeff" + line_end.join(map(layout.format, WORDS))).encode())
    assert read_words(path) == WORDS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", []),
        ("3 龙井\n1 AB型Rh\n", ["龙井", "AB型Rh"]),
        ("0,龙井,3\n1,毛峰,2\n", ["龙井", "毛峰"]),
        ('"龙井"\n"毛峰"\n', ["龙井", "毛峰"]),
        (" \n", []),
        ("1,000\n茶叶\n,\n#\n", ["1,000", "茶叶", ",", "#"]),
        ("# 茶的名字\n龙井 3\n", ["龙井"]),
        ("龙井 毛峰\nEdu Trust认证 2000\n", ["龙井", "毛峰", "Trust认证"]),
        ("学而时习之，不亦说乎 5\n", ["学而时习之，不亦说乎"]),
    ],
)
def test_odd_lines(tmp_path, text, words):
    path = tmp_path / "words.txt"
    path.write_text(text, "utf-8")
    assert read_words(path) == words


def test_another_encoding_must_be_named(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("茶叶 3 n\n", "gb18030")
    assert read_words(path, "gb18030") == ["茶叶"]
    with pytest.raises(HancrfError, match=r"words\.txt.*--encoding"):
        read_words(path)


def test_an_open_quotation_does_not_swallow_the_entries_after_it(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text('茶叶,3\n"龙井,2\n毛峰,1\n', "utf-8")
    with pytest.raises(HancrfError, match="quotation marks"):
        read_words(path)
