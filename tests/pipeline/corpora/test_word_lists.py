import gzip

import pytest

from hancrf.corpora.corpus import vocabulary_checksum
from hancrf.corpora.word_lists import read_word_list, read_words
from hancrf.crf.support.errors import HancrfError
from hancrf.downloads.bakeoff import TRACKS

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
        "{}\t茶\t1000",
        "{} \t 12",
        "{},名词,3",
        "{} 名词",
        "1,{}",
        "A007,{},茶",
        "1\t{}\t茶",
        ",{},3",
        "{}，nz，3",
        "{}|nz|3",
        "{}/nz",
        "{} NN 3",
        "1. {}",
        "'cha'ye {}",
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
        ("龙井 毛峰\nEdu Trust认证 2000\n", ["龙井 毛峰", "Edu Trust认证"]),
        ("Green Tea 5 nz\nGreen  Tea nz 5\nGreen Tea 5\nGreen Tea\n", ["Green Tea"] * 4),
        ("green tea\ngreen tea 5\niPhone 15 Pro\n", ["green tea", "green tea", "iPhone 15 Pro"]),
        ("Windows 10 5 nz\n小米 14 5 nz\n维生素 C\n", ["Windows 10", "小米 14", "维生素 C"]),
        ("360 安全卫士\n龙井\n2008 3 m\n", ["360 安全卫士", "龙井", "2008"]),
        ("iPhone 15 Pro,nz,3\n", ["iPhone 15 Pro"]),
        ("iPhone 15\t3\n", ["iPhone 15"]),
        ("Yahoo!,nz,10\n", ["Yahoo!"]),
        ("AK47,名词,3\n", ["AK47"]),
        ("w1,龙井\nw2,毛峰\nw3,普洱\n", ["龙井", "毛峰", "普洱"]),
        ("一不做，二不休\n一传十，十传百\n", ["一不做，二不休", "一传十，十传百"]),
        ("km/h\n加密/解密\n元/kg\n龙井\n毛峰\n", ["km/h", "加密/解密", "元/kg", "龙井", "毛峰"]),
        ("词语,词性,词频\n龙井,nz,3\n", ["龙井"]),
        ("茶名表\n\n词语,词性,词频\n龙井,nz,3\n", ["龙井"]),
        ('茶名表,,\n,,\n类别,词语,备注\n绿茶,龙井,"产于\n杭州"\n', ["龙井"]),
        ("茶名表\n词语 词性 词频\n龙井 nz 3\n", ["龙井"]),
        ("茶名表,\n,\n龙井,3\n毛峰,2\n", ["龙井", "毛峰"]),
        ("词语，词性\n龙井，茶名\n", ["龙井"]),
        ("sep=;\n品名;库存\n龙井;3\n毛峰;2\n", ["龙井", "毛峰"]),
        ("词语,名词,3\n词性,名词,2\n", ["词语", "词性"]),
        ("龙井\n词语\n", ["龙井", "词语"]),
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


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="words.txt"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write_file


@pytest.mark.parametrize("plain", [0, 20])
def test_each_line_may_have_its_own_layout(write, plain):
    lines = ["青岚茶\t茶\t1000", "茶叶,名词,3", "Yahoo!,nz,10", "1,茶叶", "茶叶，nz，3", "茶叶/nz"]
    words = read_words(write("\n".join(lines + ["龙井"] * plain)))
    assert words == ["青岚茶", "茶叶", "Yahoo!", "茶叶", "茶叶", "茶叶"] + ["龙井"] * plain


@pytest.mark.parametrize("top", ["word\tcount\tscore\texample", "# word, count, score, example"])
def test_rows_with_an_example_give_only_their_words(write, top):
    rows = [
        '青岚茶\t12\t0.9\t"青岚茶, 很 香',
        "Green Tea\t5\t-1.5\t喝Green Tea",
        "985\t3\t0\t是985",
    ]
    assert read_words(write("\n".join([top, *rows]))) == ["青岚茶", "Green Tea", "985"]


def test_a_spreadsheet_s_single_column_may_have_a_header(write):
    assert read_words(write("词语\n龙井\nGreen Tea\n", "words.csv")) == ["龙井", "Green Tea"]
    assert read_words(write("词语\n龙井\n", "words.txt")) == ["词语", "龙井"]


@pytest.mark.parametrize(
    "text",
    [
        "龙井 3\n天气不错 0\n毛峰 nz 0\n",
        "天气不错 5\n龙井 10 n\n天气不错 0 n\n毛峰\n",
        "龙井\t3\n天气不错\t0\n毛峰\t0.5\n",
        "词语,类别,词频\n龙井,0,3\n天气不错,1,0\n毛峰,0,\n",
    ],
)
def test_a_frequency_of_zero_forbids_a_word(write, text):
    path, lines = write(text), []
    assert read_word_list(path, report=lines.append) == (["龙井", "毛峰"], ["天气不错"])
    assert lines == [f"{path}: 2 entries, and 1 with a frequency of 0"]


@pytest.mark.parametrize(
    "text",
    [
        "绿茶 很 香\n红茶 很 甜\n",
        "青岚茶 茶 1000\n龙井 茶 20\n",
        "龙井,毛峰,普洱,铁观音\n",
        "龙井、毛峰、普洱、铁观音\n",
        '["龙井", "毛峰"]',
        '{"word": "龙井", "count": 3}\n{"word": "毛峰", "count": 2}\n',
        "龙井=3\n毛峰=2\n",
        "<w>龙井</w>\n",
    ],
)
def test_an_unknown_layout_is_refused_and_shown(write, text):
    with pytest.raises(HancrfError, match=r"words\.txt, line 1: this is not one entry") as error:
        read_words(write(text))
    assert text.split("\n")[0] in str(error.value)


@pytest.mark.parametrize("name", TRACKS)
def test_the_bakeoff_s_lists_are_read_as_they_are(standin, name):
    words = read_words(standin / "gold" / f"{name}_training_words.utf8")
    assert vocabulary_checksum(words) == TRACKS[name].vocabulary_checksum


@pytest.mark.parametrize("name", ["jieba", "cedict", "thuocl"])
def test_real_lists_give_the_first_field_of_every_line(shared, name):
    path = shared / "data" / "open" / f"words-{name}.txt.gz"
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    assert read_words(path) == [line.split()[0] for line in lines]


def test_a_list_with_a_utf8_byte_order_mark_is_never_read_as_gb18030(write):
    assert read_words(write("\ufeff绿茶\n红茶\n"), "gb18030") == ["绿茶", "红茶"]


@pytest.mark.parametrize(
    "text",
    [
        "绿茶\t3\n红茶\t4\n合计\t7\n",
        '词语,次数\r\n绿茶,900\r\n红茶,400\r\n"总 计：","1,300"\r\n,\r\n',
        "id;word;count\n1;绿茶;3\n2;红茶;4\n\n;Total;7",
    ],
)
def test_a_totals_row_is_no_entry(write, text):
    assert read_words(write(text)) == ["绿茶", "红茶"]


@pytest.mark.parametrize(
    "text", ["绿茶\n合计", "绿茶 3\n合计 3", "绿茶,n,3\n合计,v,3", "合计\t3\n绿茶\t3"]
)
def test_the_word_for_a_total_can_still_be_an_entry(write, text):
    assert set(read_words(write(text))) == {"绿茶", "合计"}
