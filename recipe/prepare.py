"""Writes what the ready model is trained on: python recipe/prepare.py SOURCE FOLDER."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from standard import Token, converted
from vocabulary import Vocabulary, folded

from hancrf.interop.files import read_text

# Model-labelled, in styles that the treebanks lack.
_OWN_SENTENCES, _OWN_WEIGHT = Path(__file__).with_name("sentences.txt"), 2
# The training split has ASCII stand-ins for Chinese punctuation.
_PUNCTUATION = {".": "。", ",": "，", "----": "——", "--": "——", "......": "……", "...": "……"}
# Traditional spellings that HanLP's table does not fold into the simplified ones.
_SPELLINGS = str.maketrans("著佈餘藉瞭週", "着布余借了周")
_KEEPS_ITS_SPELLING = re.compile("著[名作称有述者书]|[显土原名巨专编论卓]著|^著$")


def treebank(path: Path) -> Iterator[list[Token]]:
    for block in read_text(path).split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if line[:1].isdigit()]
        yield [Token(_PUNCTUATION.get(row[1], row[1]), row[4]) for row in rows]


def spaced(path: Path) -> Iterator[list[Token]]:
    for line in read_text(path).splitlines():
        yield [Token(word) for word in line.split()]


def respelt(token: Token) -> Token:
    if token.tag != "AS" and _KEEPS_ITS_SPELLING.search(folded(token.text)):
        return token
    return token._replace(text=token.text.translate(_SPELLINGS))


def main(source: Path, folder: Path) -> None:
    vocabulary = Vocabulary.read(source / "open")
    sentences = [
        *spaced(source / "open/ud-hk.txt.gz"),
        *spaced(source / "open/ud-cfl.txt.gz"),
        *treebank(source / "open/gsd-train.conllu.gz"),
        *treebank(source / "ud/zh_gsdsimp-ud-dev.conllu"),
    ]
    sentences[::2] = [list(map(respelt, tokens)) for tokens in sentences[::2]]
    lines = _OWN_WEIGHT * read_text(_OWN_SENTENCES).splitlines()
    lines += [" ".join(converted(tokens, vocabulary)) for tokens in sentences if tokens]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "corpus.txt").write_text("\n".join(lines) + "\n", "utf-8")
    (folder / "lexicon.txt").write_text("\n".join(vocabulary.words()) + "\n", "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
