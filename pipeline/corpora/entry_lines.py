"""A line of a word list as jieba, HanLP or a person writes it: an entry, then counts and tags."""

import re
from typing import NamedTuple

from hancrf.corpora.line_samples import is_most
from hancrf.corpora.spreadsheets import unquoted

NUMBER = r"[-+]?[0-9０-９]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+|%)?"
# Tags in common use. Only these are told from the last word of a Latin phrase.
KNOWN_TAG = (
    r"(?:[a-z]|n[rstzxg][a-z]{0,2}[12]?|v[dgin]|a[dg]|mq|eng|[A-Z]g"
    r"|N[NRTZ]|V[VA]|JJ|NOUN|PROPN|VERB|ADJ|PER|LOC|ORG"
    r"|(?:专有名|專有名|形容|[名动動副量代介连連助数數叹])[词詞]|[人地]名|[机機][构構]名)"
)
PINYIN = r"[a-z]*(?:'[a-z]+)+"
_ANY_TAG = rf"(?:{KNOWN_TAG}|[a-z][a-zA-Z0-9_']*)"
_CAPITALS = r"[A-Z][A-Z_]*"
_NOT_ASCII = r"[^\s!-~]"

_NUMBER_IN_ENTRY = re.compile(rf" {NUMBER} {NUMBER} {_ANY_TAG}")  # 小米 14 5 nz
_NO_FREQUENCY = re.compile(r" 0(?: \S*[^\s0-9]\S*)?")
_MOST_FIELDS = 60
# Commas and slashes are in real words too: 17,092億, km/h, 一不做，二不休.
_PUNCTUATED = re.compile(
    rf"(.*?[^\s!-~０-９])(?: ?[,，;；] ?(?:{KNOWN_TAG}|[0-9][.0-9]*))+[,，;；]*"
    rf"|(.+?)[,，;；](?:{KNOWN_TAG}[,，;；]{NUMBER}|{NUMBER}[,，;；]{KNOWN_TAG})"
    rf"|(.*{_NOT_ASCII})/(?=..){KNOWN_TAG}"
    rf"|[0-9]+[,，]([^\W0-9０-９]*[\u3400-\u9fff]\w*)"
)
_LONGEST_PUNCTUATED = 200
_SLASHED_TAG = re.compile(r"(?<=\S)/[A-Za-z][a-z0-9]{0,5}(?:/[0-9]+)?(?!\S)|/[A-Z]{2,5}$", re.M)
_LEADING_ID = re.compile(
    rf"^[^\S\n]*(?:[0-9]+(?:[.、)．][^\S\n]*(?![0-9])|[^\S\n]+)|{PINYIN}[^\S\n]+)"
    rf"(?!(?:{NUMBER}|{KNOWN_TAG})(?!\S))(?=\S)",
    re.MULTILINE,
)
# Most lines are one word with the usual fields, and this takes them at the speed of a search.
_USUAL_WORD_OR_LINE = re.compile(
    r'\n([^\s",，;；/]+(?= [1-9][0-9]*(?: [a-z]+)?\n| ?\t[^0\n]| [0-9]+\.[0-9]+\n'
    r"|(?<![!-~])(?: [a-z]+(?: [0-9]+)?)+\n)|.*).*"
)
_MAY_HAVE_FIELDS = re.compile(r'[ \t\u3000\xa0",，;；/]')


class WordList(NamedTuple):
    words: list[str]
    forbidden: list[str]  # never to be a word, which jieba writes as a frequency of 0


def read_lines(text: str, sample: list[str]) -> WordList:
    """What most lines have in common, such as a number in front, is no part of their entries."""
    if is_most(sum(bool(_LEADING_ID.match(line)) for line in sample), len(sample)):
        text = _LEADING_ID.sub("", text)
    chinese = [line.strip() for line in sample if not line.isascii()]
    if is_most(sum(bool(_SLASHED_TAG.search(line)) for line in chinese), len(chinese)):
        text = _SLASHED_TAG.sub("", re.sub(r"[^\S\n]+\n", "\n", text))
    parser, entries, text = LineParser(sample), WordList([], []), f"\n{text}\n"
    add, find_fields = entries.words.append, _MAY_HAVE_FIELDS.search
    if 10 * sum(map(bool, map(find_fields, sample))) > len(sample):
        for line in _USUAL_WORD_OR_LINE.findall(text):
            if line.isalpha():
                add(line)
            elif find_fields(line):
                parser.add(line, entries)
            else:
                entries.words.extend(line.split())
        return entries
    # In a plain list, it is faster still to skip to the few lines that may be more than a word.
    done = 0
    while match := find_fields(text, done):
        start, stop = text.rfind("\n", 0, match.start()), text.find("\n", match.start())
        entries.words.extend(text[done:start].split())
        parser.add(text[start:stop], entries)
        done = stop
    entries.words.extend(text[done:].split())
    return entries


class LineParser:
    def __init__(self, sample: list[str]) -> None:
        # Capitals are tags in a list that repeats them, and otherwise text, as in 维生素 C.
        capitals = re.findall(rf"[^\S\n]({_CAPITALS})(?!\S)", "\n".join(sample))
        are_tags = is_most(len(capitals), len(sample)) and len(capitals) >= 2 * len(set(capitals))
        capital = f"|{_CAPITALS}" if are_tags else ""
        self._is_field = re.compile(f"{NUMBER}|{_ANY_TAG}{capital}").fullmatch
        # HanLP's tags and counts, jieba's count and tag, or a tag alone.
        tag = f"(?:{KNOWN_TAG}{capital})"
        self._may_follow_latin = re.compile(
            rf"(?: {tag} {NUMBER}){{1,12}}| {NUMBER}(?: {_ANY_TAG}| {tag})?| {tag}"
        ).fullmatch

    def add(self, line: str, entries: WordList) -> None:
        """A tab or U+3000 always ends the entry; a space may be part of it."""
        first, *others = re.split("[\t\u3000]", line.strip())
        if others:
            entry = " ".join(unquoted(first.strip()).split())
            rest = " " + " ".join(" ".join(others).split())
        else:
            entry, rest = self._split(" ".join(first.split()))
        if entry:
            (entries.forbidden if _NO_FREQUENCY.fullmatch(rest) else entries.words).append(entry)

    def _split(self, line: str) -> tuple[str, str]:
        """The entry, and the fields that spaces set off after it."""
        if line != unquoted(line):
            return unquoted(line).strip(), ""
        if len(line) < _LONGEST_PUNCTUATED and (match := _PUNCTUATED.fullmatch(line)):
            return next(filter(None, match.groups())), ""
        fields = line.split(" ")
        first_field = len(fields)
        while first_field > 1 and self._is_field(fields[first_field - 1]):
            first_field -= 1
        for at in range(first_field, min(len(fields), first_field + _MOST_FIELDS)):
            entry, rest = " ".join(fields[:at]), " " + " ".join(fields[at:])
            follows_chinese = not fields[at - 1].isascii() and not _NUMBER_IN_ENTRY.fullmatch(rest)
            if follows_chinese or self._may_follow_latin(rest):
                return unquoted(entry), rest
        return line, ""
