import gzip
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hancrf.corpora import corpus as corpus_module
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.crf.support.errors import HancrfError

SENTENCES = [["中央", "电台", "说", "铁观音", "香"], ["车速", "约", "60", "km/h", "左右"]]


def as_bmes(sentences):
    def rows(word):
        labels = "S" if len(word) == 1 else "B" + "M" * (len(word) - 2) + "E"
        return "".join(f"{each}\t{label}\n" for each, label in zip(word, labels, strict=True))

    return "".join("".join(map(rows, words)) + "\n" for words in sentences)


def as_conllu(sentences):
    return "".join(
        f"# text = {''.join(words)}\n"
        + "".join(f"{n}\t{word}\t_\tX\tX\t_\t0\tdep\t_\t_\n" for n, word in enumerate(words, 1))
        + "\n"
        for words in sentences
    )


TEXTS = {
    "space-separated words": "中央 电台 说 铁观音 香\n车速 约 60 km/h 左右\n",
    "word/POS tokens": "19980101-01-001-001/m [中央/n 电台/n]nt 说/v 铁观音/nz 香/a\n"
    "19980101-01-001-002/m 车速/n 约/d 60/m km/h/q 左右/m\n",
    "BMES columns": as_bmes(SENTENCES),
    "CoNLL-U": as_conllu(SENTENCES),
    "slash-separated words": "".join(" / ".join(words) + "\n" for words in SENTENCES),
    "character/BMES tokens": "".join(
        " ".join(as_bmes([words]).replace("\t", "/").split()) + "\n" for words in SENTENCES
    ),
    "word and POS columns": "".join("\tNN\n".join(words) + "\tNN\n\n" for words in SENTENCES),
    "a table with a header": "id,text\n1,中央 电台 说 铁观音 香\n2,车速 约 60 km/h 左右\n",
}
SAVED_AS = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n\t\n\n") + "\n\n",
    "a blank line in a word": lambda text: text.replace("B\n", "B\n\n"),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n"),
    "no last line end": str.rstrip,
    "tabs": lambda text: text.replace(" ", "\t"),
    "spaces": lambda text: text.replace("\t", "  "),
    "U+3000": lambda text: re.sub("[ \t]", "\u3000", text),
    "margins": lambda text: " " + text.replace("\n", " \n "),
}


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="corpus.txt", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write_file


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("format", TEXTS)
def test_every_format_gives_the_same_corpus_however_it_was_saved(write, format, saved_as):
    path, lines = write(SAVED_AS[saved_as](TEXTS[format])), []
    corpus = read_corpus(path, report=lines.append)
    assert list(corpus) == SENTENCES
    assert corpus.checksum() == Corpus.of_sentences(SENTENCES).checksum()
    assert lines == [f"{path}: {format}, 2 sentences, 10 words"]


@pytest.mark.parametrize("format", TEXTS)
def test_a_file_too_long_to_inspect_whole_is_recognised(write, format):
    _, header, rows = TEXTS[format].rpartition("id,text\n")
    assert list(read_corpus(write(header + rows * 2000))) == SENTENCES * 2000


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("车速 约 60 km/h 左右", "车速 约 60 km/h 左右"),
        ("60 km/h", "60 km/h"),
        ("km/h m/s 和", "km/h m/s 和"),
        ("维生素 B", "维生素 B"),
        ("1 我 爱 喝 绿茶 和 红茶 A B 款", "1 我 爱 喝 绿茶 和 红茶 A B 款"),
        ("绿茶/n 香/a", "绿茶 香"),
        ("绿茶_NN 香_VA", "绿茶 香"),
        ("[中央/n 电台/n]/nt 说/v", "中央 电台 说"),
        ("[[北京/ns 大学/n]nt 图书馆/n]nt 的/ude1", "北京 大学 图书馆 的"),
        ("[/w 注/n ]/w //w 1/2/m [a]/x", "[ 注 ] / 1/2 [a]"),
        ("绿茶/n 1/3 很 香/a 啊/y", "绿茶 1/3 很 香 啊"),
        ("𠮷 B-SEG\n祥 E-SEG\n\u3000 S\n茶 x s", "𠮷祥 茶"),
        ("绿 b\n茶 i\n香 b\n3.5 S", "绿茶 香 3.5"),
        ("桌子/n 上{shang5}/f 当时{dang1shi2}/t {/w", "桌子 上 当时 {"),
        ("19980301-01-001-001 桌子/n 上/f", "桌子 上"),
        ("19980301-01-001-001 桌子 上{shang5} 19980301-01-001-002 有 茶", "桌子 上 有 茶"),
        ("桌子 上 19980301-01-001-002", "桌子 上 19980301-01-001-002"),
        ("绿/B 茶/E 香/S", "绿茶 香"),
        ("绿/b 茶/e //s 铁/b 观/m 音/e", "绿茶 / 铁观音"),
        ("绿_B-n 茶_E-n 香_S-a", "绿茶 香"),
        ("一/m 个/q 男/b 人/n", "一 个 男 人"),
        ("1\t绿\tB\n2\t茶\tE\n3\t \tS\n4\t7\tS", "绿茶 7"),
        ("绿\tn-B\n茶\tn-E\n香\ta-S", "绿茶 香"),
        ("三\tm-B\n十\tm-E\n男\tb-S", "三十 男"),
        ("三\tB-m\n十\tE-m\n男\tS-b", "三十 男"),
        ("西 B\n湖 B2\n龙 B3\n井 M\n茶 E\n香 S", "西湖龙井茶 香"),
        ("绿茶\tNN\n很\tAD\n香\tVA\n。\tPU", "绿茶 很 香 。"),
        ("一 m\n男 b\n三 m\n绿茶 n", "一 男 三 绿茶"),
        ("word\tpos\n# id = 1\n绿茶\tNN\n#\tPU\n很\tAD\n香\tVA", "绿茶 # 很 香"),
        ("1 绿茶 NN\n2 香 VA", "绿茶 香"),
        ("1\t绿茶\t绿茶\tn\tn\t_\t2\t施事\t_\t_\n2\t香\t香\ta\ta\t_\t0\t核心成分\t_\t_", "绿茶 香"),
        ("0 绿茶 绿茶 n n _ 1 SBV\n1 香 香 a a _ 0 HED", "绿茶 香"),
        ("绿茶/ 很/ 香", "绿茶 很 香"),
        ("绿茶 / 很 / 香", "绿茶 很 香"),
        ("绿茶/ // 红茶/ km/h/ 。/", "绿茶 / 红茶 km/h 。"),
        ("绿茶 / / / 红茶", "绿茶 / 红茶"),
        ("喝 绿茶 / 红茶 / 咖啡 都 可以", "喝 绿茶 / 红茶 / 咖啡 都 可以"),
        ("绿茶(Na)\u3000很(D)\u3000有(V_2)[+nom]\u3000((PARENTHESISCATEGORY)", "绿茶 很 有 ("),
        ('{"words": ["绿茶", "香"], "starts": [0, 2]}\n{"words": []}', "绿茶 香"),
        ('{"id": 1, "tokens": ["\\u7eff\\u8336", "香"]}', "绿茶 香"),
        ('茶评,,\n\n编号,句子,分词\n1,"绿茶,香","绿茶 , 香"\n,,', "绿茶 , 香"),
        ('text\tlabel\n" 绿茶 " 香\t1', '" 绿茶 " 香'),
        ("id;text\n1;绿茶/n 香/a", "绿茶 香"),
        ("这\t是\t文本", "这 是 文本"),
    ],
)
def test_only_the_words_are_text(write, line, words):
    assert list(read_corpus(write(line))) == [words.split()]


def test_conllu_ranges_and_empty_nodes_are_not_words(write):
    rest = "\t_\t_\t_\t_\t_\t_\t_\t_\n"
    rows = ["1-2\t绿茶香", "1\t绿茶", "2\t香", "2.1\t是", "3\t#"]
    assert list(read_corpus(write(rest.join(rows) + rest))) == [["绿茶", "香", "#"]]


def test_real_conllu_spells_its_own_text_comments(shared):
    path = shared / "data" / "ud" / "zh_gsdsimp-ud-test.conllu"
    comments = re.findall("^# text = (.*)", path.read_text("utf-8"), re.MULTILINE)
    assert read_corpus(path).texts() == ["".join(text.split()) for text in comments]


def test_hanlp_s_own_columns_have_the_cuts_of_their_source(golden):
    columns, words = (
        read_corpus(golden / "segmentation" / f"train.{end}") for end in ("tsv", "txt")
    )
    assert columns.begins_word.tolist() == words.begins_word.tolist()
    assert columns.starts.tolist() == words.starts.tolist()


def test_the_format_can_be_set(write):
    path = write("绿茶/n 香/a")
    assert list(read_corpus(path, "words")) == [["绿茶/n", "香/a"]]
    with pytest.raises(HancrfError, match="unknown --format 'xml'; choose from words"):
        read_corpus(path, "xml")


def test_each_file_of_a_folder_has_its_own_format(write, tmp_path):
    for number, text in enumerate(TEXTS.values()):
        write(text, f"part{number % 2}/{number}.txt")
    write("", "empty.txt")
    (tmp_path / ".DS_Store").write_bytes(b"\xff\x00")
    (tmp_path / "z.txt.gz").write_bytes(gzip.compress("绿茶 香".encode()))
    assert list(read_corpus(tmp_path)) == [*SENTENCES * len(TEXTS), ["绿茶", "香"]]


def test_standard_input_may_be_several_files_joined(monkeypatch):
    joined = "\ufeff绿茶 香\n\ufeff红茶 甜\n".encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(joined)))
    assert list(read_corpus("-")) == [["绿茶", "香"], ["红茶", "甜"]]


@pytest.mark.parametrize("encoding", ["gb18030", "big5", "utf-16"])
def test_other_encodings_must_be_named(write, encoding):
    path = write("綠茶 很 香\n", encoding=encoding)
    assert list(read_corpus(path, encoding=encoding)) == [["綠茶", "很", "香"]]
    with pytest.raises(HancrfError, match=r"corpus\.txt.*--encoding"):
        read_corpus(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\ufeff \n\u3000\n", "is empty"),
        ("商品和服务\n", "is not segmented"),
        ("绿茶\n红茶\n" * 50, "is not segmented"),
        ("我用 Quillo 记下了每一天买茶叶的账目，从不间断。\n" * 50, "is not segmented"),
        ("绿 B\n茶 E\n\n香 O\n", "line 4: 'O' is not a label"),
        ("绿 B\n茶 E\n香\n", "line 3: '香' is not a label"),
        ("B 绿\nE 茶\nS 香\n", "line 1: '绿' is not a label"),
        ("绿 B n\n茶 E n\n香 S a\n", "line 1: 'n' is not a label"),
        (as_conllu(SENTENCES) + "绿茶 香\n", "line 15: not a CoNLL-U row"),
        ("绿茶 很 香\n" * 9 + "红茶/n 很/d 甜/a\n", "line 10: word/POS tokens among plain"),
        ("北 B-LOC\n京 I-LOC\n", "line 1: 'B-LOC' labels entities.*'北 B-LOC'"),
        ("绿茶 NN B-NP\n很 AD B-ADVP\n香 VA B-VP\n", "line 1: 'B-NP' labels entities or chunks"),
        ("绿茶 O\n很 O\n好喝 O\n", "line 1: 'O' labels entities"),
        ("在/O 北/B-LOC 京/I-LOC\n", "line 1: '在/O' has no label"),
        ("绿 0\n茶 2\n香 3\n", "line 1: .*'绿 0'"),
        ("绿茶|n 香|a\n", r"line 1: .*'绿茶\|n 香\|a'"),
        ('{"words": ["茶", "香"]}\n{"text": "绿茶 香"}', "line 2: no list of words: '{\"text"),
        ('{"words": "绿茶"}', "line 1: no list of words"),
        ("id,text\n1,绿茶 香\n2,红茶 , 甜\n", "line 3: 3 cells under a header of 2"),
        ("".join(f"{chr(0x4E00 + n)}茶 nz\n" for n in range(400)), "line 1: a list of words"),
    ],
    ids=range(21),
)
def test_what_would_make_a_useless_model_is_refused(write, text, message):
    with pytest.raises(HancrfError, match=rf"corpus\.txt,? {message}"):
        read_corpus(write(text))


def test_an_unsegmented_file_among_good_ones_is_named(write, tmp_path):
    write("绿茶 很 香\n" * 500)
    write("今天的绿茶很香。\n" * 5, "raw.txt")
    with pytest.raises(HancrfError, match=r"raw\.txt is not segmented"):
        read_corpus(tmp_path)


@given(st.text(st.sampled_from("茶𠮷a \n\t\u3000") | st.characters()))
def test_spaced_text_is_split_as_python_splits_it(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(corpus_module, "_BLOCK", 3)
        corpus = Corpus.of_spaced_text(text)
    lines = {n: line.split() for n, line in enumerate(text.split("\n"), 1) if line.split()}
    assert list(corpus) == list(lines.values())
    assert corpus.line_numbers.tolist() == list(lines)
    assert corpus.spaced_text() == "".join(" ".join(words) + "\n" for words in lines.values())
