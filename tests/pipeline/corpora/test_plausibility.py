import json
from itertools import product

import pytest

from hancrf.corpora.reading import read_corpus
from hancrf.crf.support.errors import HancrfError

TAGS = ["n", "v", "a", "d", "nr", "p", "u"]


def each_word(layout, gap=" ", end=""):
    return lambda n, words: (
        gap.join(layout.format(word, TAGS[hash_of(word) % 7], len(word)) for word in words) + end
    )


def hash_of(word):
    return sum(map(ord, word))


# None of these has a reader.
UNKNOWN = {
    "bars": each_word("{}|{}"),
    "wide slashes": each_word("{}／{}"),
    "wide brackets": each_word("{}（{}）"),
    "backslashes": each_word("{}\\{}"),
    "Chinese tags": each_word("{}/名词"),
    "digits for tags": each_word("{0}/{2}"),
    "tags with no separator": each_word("{}{}"),
    "tags first": each_word("{1}:{0}"),
    "tags as words": each_word("{} {}"),
    "trees": each_word("({1} {0})"),
    "XML words": each_word('<w pos="{1}">{0}</w>'),
    "spaced bars": each_word("{}", " | "),
    "bare bars": each_word("{}", "|"),
    "commas": each_word("{}", ", "),
    "digit columns": lambda n, words: "".join(f"{c}\t{ord(c) % 4}\n" for c in "".join(words)),
    "Chinese tag columns": each_word("{}\t名词", "\n", "\n"),
    "tag columns first": each_word("{1} {0}", "\n", "\n"),
    "counts": each_word("{0} {2} {1}", "\n"),
    "XML lines": lambda n, words: f"<S ID={n}>\n{' '.join(words)}\n</S>",
    "ids": lambda n, words: f"{n} {' '.join(words)}",
    "CSV with no header": lambda n, words: f"{n},{' '.join(words)}",
    "CSV with an unknown header": lambda n, words: "k,v\n" * (not n) + f"{n},{' '.join(words)}",
    "fastText": lambda n, words: f"__label__{n % 2} {' '.join(words)}",
    "classes last": lambda n, words: f"{' '.join(words)} {n % 2}",
    "Chinese classes": lambda n, words: f"体育\t{' '.join(words)}",
    "raw text beside it": lambda n, words: f"{''.join(words)}\t{' '.join(words)}",
    "characters": lambda n, words: " ".join("".join(words)),
    "characters and labels": lambda n, words: " ".join("".join(words) + "BE" * len(words)),
    "Python lists": lambda n, words: repr(words),
    "JSON lists": lambda n, words: json.dumps(words),
    "other JSON": lambda n, words: json.dumps({"text": " ".join(words)}, ensure_ascii=False),
    "indented JSON": lambda n, words: json.dumps(words, indent=1, ensure_ascii=False),
    "JSON of characters": lambda n, words: json.dumps({"tokens": list("".join(words))}),
}


@pytest.fixture(scope="module")
def sentences(golden):
    return list(read_corpus(golden / "segmentation" / "train.txt"))


@pytest.mark.parametrize(
    ("layout", "count"),
    [*product(UNKNOWN, [15, 400]), *product(["ids", "fastText", "classes last"], [3])],
)
def test_markup_is_refused_with_one_of_its_lines(sentences, tmp_path, layout, count):
    text = "\n".join(UNKNOWN[layout](*each) for each in enumerate(sentences[:count]))
    (tmp_path / "corpus.txt").write_text(text, "utf-8")
    with pytest.raises(HancrfError, match=r"corpus\.txt.*line \d+") as error:
        read_corpus(tmp_path / "corpus.txt")
    number = int(str(error.value).split("line ")[1].split(":")[0])
    assert repr(text.split("\n")[number - 1].strip()[:8])[1:-1] in str(error.value).replace(
        "\\'", "'"
    )


def test_format_words_takes_anything_as_text_but_format_pos_does_not(tmp_path):
    (tmp_path / "corpus.txt").write_text("绿茶|n 香|a", "utf-8")
    assert list(read_corpus(tmp_path / "corpus.txt", "words")) == [["绿茶|n", "香|a"]]
    with pytest.raises(HancrfError, match=r"signs stuck to its words.*--format words"):
        read_corpus(tmp_path / "corpus.txt", "pos")


@pytest.mark.parametrize(
    "text",
    [
        "我 用 Python\n他 用 Java\n她 用 Go",
        "iPhone 15 售价 5999 元\niPhone 15 Pro 售价 7999 元\niPhone 15 Pro Max 售价 9999 元",
        "访问 https://example.com/a?b=1\n写信 给 tea@example.com",
        "2031年 4月 18日 09:30\n涨 了 4.5% 和 3.25 %",
        "#今日新茶# 真 不错 [哈哈]\n卡拉OK 和 维生素B12",
        "the tea is in the pot\n" + "".join(f"the cup {n} is on the table .\n" for n in range(30)),
        "".join(f"第 {n} 杯 绿茶 ， 很 香 ！\n" for n in range(300)),
        "他 说 , 内容 , 很 好\n我 说 , 文本 , 不 好",
    ],
    ids=range(8),
)
def test_unusual_text_is_still_text(tmp_path, text):
    (tmp_path / "corpus.txt").write_text(text, "utf-8")
    assert list(read_corpus(tmp_path / "corpus.txt")) == list(map(str.split, text.splitlines()))


def test_real_corpora_pass_whole_and_in_small_pieces(shared, standin, tmp_path):
    data = shared / "data"
    paths = [*standin.glob("gold/*_gold.utf8"), *data.glob("domains/*/gold.txt")]
    paths += [*data.glob("open/ud-*"), *data.glob("open/*.conllu.gz"), *data.glob("entities/*")]
    assert len(paths) == 11
    for path in paths:
        corpus = read_corpus(path)
        for first in range(0, len(corpus) - 30, len(corpus) // 5):
            piece = corpus.take(slice(first, first + 30))
            (tmp_path / "piece.txt").write_text(piece.spaced_text(), "utf-8")
            assert read_corpus(tmp_path / "piece.txt").checksum() == piece.checksum()


def test_people_s_daily_keeps_no_pinyin_tag_or_id(shared):
    text = read_corpus(shared / "data" / "entities" / "gold.txt.gz").spaced_text()
    assert not set(text) & set("{}[]/0123456789")
