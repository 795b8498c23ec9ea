import gzip
import json

import pytest

from hancrf import HancrfError
from hancrf.corpora.places import read_with_places
from hancrf.corpora.reading import FORMATS, read_corpus

# No character occurs twice, so a search for it finds its line.
SENTENCES = [
    ["绿茶", "很", "香"],
    ["我们", "爱", "喝", "咖啡", "𠮷"],
    ["他", "用", "电脑", "记账", "。"],
]


def labelled(word):
    return zip(word, "S" if len(word) == 1 else "BE", strict=True)


def rows(words):
    return "".join(f"{word}\tn\n" for word in words)


def conllu(words):
    lines = (f"{at}\t{word}\t{word}\tX\t_\t_\t0\tdep\t_\t_\n" for at, word in enumerate(words, 1))
    return "# sent_id = 1\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n" + "".join(lines)


def bmes(words):
    return "".join(f"{each} {label}\n" for word in words for each, label in labelled(word))


LAYOUTS = {
    "words": " ".join,
    "slashes": "/ ".join,
    "pos": lambda words: "19980101-01-001-001/m " + " ".join(f"{word}/n" for word in words),
    "labels": lambda words: " ".join("/".join(pair) for word in words for pair in labelled(word)),
    "bmes": lambda words: bmes(words[:1]) + "  S\n" + bmes(words[1:]),
    "rows": lambda words: "# id = 1\n" + rows(words),
    "conllu": conllu,
    "jsonl": lambda words: json.dumps({"words": words}, ensure_ascii=False),
    "csv": lambda words: f'"a\nnote","{" ".join(words)}"',
}


@pytest.mark.parametrize("format", FORMATS)
def test_each_character_is_on_the_line_that_is_named(format, tmp_path):
    header = "note,text" if format == "csv" else ""
    text = "\n\n\n".join([header, *map(LAYOUTS[format], SENTENCES)])
    path = tmp_path / "corpus.txt"
    path.write_text(text, "utf-8-sig", newline="\r\n")
    corpus, places = read_with_places([path], format)
    assert list(corpus) == SENTENCES
    for offset, character in enumerate("".join(corpus.texts())):
        line = text.count("\n", 0, text.index(character)) + 1
        assert places.of(offset) == f"{path}:{line}"


def test_files_and_folders_in_several_formats(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "more").mkdir()
    (tmp_path / "z.txt").write_text("\n绿茶 很 香\n", "utf-8")
    (tmp_path / "more/a.txt").write_text("\n", "utf-8")
    (tmp_path / "more/b.gz").write_bytes(gzip.compress(bmes(SENTENCES[2]).encode()))
    corpus, places = read_with_places(["z.txt", "more"])
    assert corpus.checksum() == read_corpus(["z.txt", "more"]).checksum()
    assert list(map(places.of, (3, 4, 10))) == ["z.txt:2", "more/b.gz:1", "more/b.gz:7"]
    with pytest.raises(HancrfError, match="is empty"):
        read_with_places(["more/a.txt"])
