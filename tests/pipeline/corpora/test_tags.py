"""Corpora read with their tags and compounds."""

import pytest

from hancrf.corpora.reading import read_corpus, read_tagged_corpus
from hancrf.corpora.tagged_corpus import TaggedCorpus
from hancrf.crf.support.errors import HancrfError

PLAIN = ["中央/n 电台/n 说/v", "𠮷/nr 喝/v 1/2/m 杯/q"]
MARKED = ["[中央/n 电台/n]/nt 说/v", PLAIN[1]]


def conllu(upos, xpos):
    marks = {"中央": "NER=B-nt", "电台": "SpaceAfter=No|NER=I-nt"}
    text = ""
    for line in PLAIN:
        text += "# text = a comment\n1-2\t范围" + "\t_" * 8 + "\n"
        for number, (word, tag) in enumerate((each.rsplit("/", 1) for each in line.split()), 1):
            tags = f"{upos or tag}\t{xpos or tag}"
            text += f"{number}\t{word}\t_\t{tags}\t_\t0\tdep\t_\t{marks.get(word, '_')}\n"
        text += "\n"
    return text


@pytest.fixture
def file(tmp_path):
    def write(text, name="corpus.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n".join(MARKED), MARKED),
        ("\ufeff19980101-01-001-001/m  [中央/n  电台/n]nt  说{shuo1}/v\r\n\r\n" + PLAIN[1], MARKED),
        ("[[中央/n]ns 电台/n]nt 说/v\n[𠮷/nr 喝/v] 1/2/m 杯/q", MARKED),
        ("[/w 茶/n ]/w [笑]/x [绿/a 茶/n]/n2", ["[/w 茶/n ]/w [笑]/x [绿/a 茶/n]/n2"]),
        ("中央_n 电台_n 说_v\n𠮷_nr 喝_v 1/2_m 杯_q", PLAIN),
        ("中央(n) 电台(n) 说(v)[+nom]\n𠮷(nr) 喝(v) 1/2(m) 杯(q)", PLAIN),
        ("中央\tn\n电台\tn\n说\tv\n\n𠮷\tnr\n喝\tv\n1/2\tm\n杯\tq\n", PLAIN),
        (conllu(None, "X"), MARKED),
        (conllu("_", None), MARKED),
    ],
)
def test_every_layout_gives_the_same_tags_and_the_segmenters_words(file, text, expected):
    corpus = read_tagged_corpus(file(text))
    assert corpus.lines() == expected
    assert corpus.words.checksum() == read_corpus(file(text)).checksum()


def test_compounds_keep_their_places_across_files_and_slices(file):
    paths = [file("\n".join(MARKED), "a.txt"), file("", "b.txt"), file(MARKED[0], "c.txt")]
    corpus = read_tagged_corpus(paths)
    assert corpus.lines() == [*MARKED, MARKED[0]]
    assert corpus.take(slice(1, None)).lines() == MARKED[::-1]
    assert corpus.checksum() != read_tagged_corpus(file("\n".join([*PLAIN, PLAIN[0]]))).checksum()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("绿茶 很 香\n", "no tags"),
        (f"{MARKED[0]}\n\n绿茶/n 很 香/a\n", "line 3: '很' has no tag"),
        (conllu("_", "_"), "line 3: a word with no tag"),
        (f"{MARKED[0]}\n[中央/n 电台/n 说/v", "line 2: a bracket makes no compound"),
        (f"{MARKED[0]}\n中央/n 电台/n]/nt 说/v", "line 2: a bracket makes no compound"),
        ("\n", "empty"),
    ],
)
def test_missing_tags_are_named(file, text, reason):
    with pytest.raises(HancrfError, match=reason):
        read_tagged_corpus(file(text))


@pytest.mark.parametrize("pair", ["茶n", ("绿 茶", "n"), ("茶", ""), ("茶",), ("茶", "n", "O"), 7])
def test_sentences_must_be_pairs(pair):
    with pytest.raises(HancrfError, match="pairs"):
        TaggedCorpus.of_sentences([[("很", "d"), pair]])
