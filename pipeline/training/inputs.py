"""What `train` is given, each as a file or as Python objects, read and checked."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.line_samples import is_most
from hancrf.corpora.reading import Report, check_segmented, read_corpus
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.template import Template, columns_used, parse_templates
from hancrf.downloads.catalogue import NamedCorpus
from hancrf.evaluation.error_list import lines_of_fixes
from hancrf.interop.files import PathLike, display_name, read_text
from hancrf.interop.tasks import SEGMENTATION, Task
from hancrf.segmenting.dictionary import MAX_ENTRY_LENGTH
from hancrf.segmenting.entries import read_entries
from hancrf.segmenting.texts import check_collection, check_text
from hancrf.training.corrections import Corrections, Cut

CorpusSource = PathLike | Iterable[PathLike] | Iterable[Iterable[str]] | Corpus | NamedCorpus
# One file, or several things of which a Path is a file and a str is an entry or a fragment.
LexiconSource = PathLike | Iterable[PathLike]
FixSource = PathLike | Iterable[PathLike | Iterable[str]]

_MARKED_CUT = re.compile(r"[\u3400-\u9fff] ?[/|] ?[\u3400-\u9fffa-zA-Z]")


def corpus_of(
    source: CorpusSource, format: str | None, encoding: str, report: Report | None
) -> Corpus:
    if isinstance(source, NamedCorpus):
        return read_corpus(source.train, report=report)
    if isinstance(source, str | os.PathLike):
        return read_corpus(source, format, encoding, report)
    if not isinstance(source, Corpus):
        items: list[Any] = list(source)
        if items and all(map(is_path, items)):
            return read_corpus(items, format, encoding, report)
        source = Corpus.of_sentences(items)
        check_segmented(source, "the corpus")
    return source


def is_path(item: object) -> bool:
    """A string with a space, unless it names a file, is a sentence that was not split."""
    if isinstance(item, str):
        return len(item.split()) == 1 or (len(os.fsencode(item)) < 256 and Path(item).exists())
    return isinstance(item, os.PathLike)


def corrections_of(
    lexicon: LexiconSource | None,
    fix: FixSource | None,
    lexicon_encoding: str,
    encoding: str,
    report: Report,
) -> Corrections:
    lexicons, forbidden, fixes = [], [], []
    for name, source in _sources(lexicon, "the lexicon"):
        entries = read_entries(source, lexicon_encoding, report)
        if not entries.words and not entries.forbidden:
            raise HancrfError(f"{name} has no words; give one on each line")
        lexicons.append(list(dict.fromkeys(entries.words)))
        forbidden += entries.forbidden
    for name, source in _sources(fix, "the list of fixes"):
        is_file = not isinstance(source, list)
        lines = lines_of_fixes(read_text(source, encoding), name) if is_file else source
        fixes += _fixes_of(lines, name)
    return Corrections(lexicons, forbidden, fixes)


def _sources(given: Any, what: str) -> list[tuple[str, Any]]:
    """Each file with its name, and then whatever else was given, as one list."""
    if given is None:
        return []
    if isinstance(given, str | os.PathLike):
        return [(display_name(given), given)]
    check_collection(given, what)
    items = list(given)
    files = [(display_name(item), item) for item in items if isinstance(item, os.PathLike)]
    others = [item for item in items if not isinstance(item, os.PathLike)]
    return [*files, (what, others)] if others or not files else files


def _fixes_of(lines: list[Any], name: str) -> list[Cut]:
    """A line's first tab-separated field is a fragment, with whitespace between its words."""
    fragments = []
    for number, given in enumerate(lines, 1):
        line = " ".join(given) if isinstance(given, list | tuple) else given
        check_text(line, "each fix")
        fragment = line.strip().partition("\t")[0]
        if fragment and not line.startswith("# "):
            fragments.append(fragment)
            if len("".join(fragment.split())) > MAX_ENTRY_LENGTH:
                raise HancrfError(
                    f"{name}, line {number}: a fix is over the limit of {MAX_ENTRY_LENGTH:,} "
                    "characters; split it, or give it as a corpus"
                )
    marked = list(filter(_MARKED_CUT.search, fragments))
    if not fragments or is_most(len(marked), len(fragments)):
        fault = f"has slashes or bars, as in {marked[0][:40]!r}" if marked else "has no fixes"
        raise HancrfError(f"{name} {fault}; give lines such as 商品 和 服务, with only spaces")
    return [tuple(fragment.split()) for fragment in fragments]


def templates_of(path: PathLike, encoding: str, task: Task = SEGMENTATION) -> tuple[Template, ...]:
    templates = parse_templates(read_text(path, encoding), display_name(path))
    if columns_used(templates) > task.columns:
        has = "a segmenter has only column 0"
        if task is not SEGMENTATION:
            has = f"--task {task.code} has only columns 0 to {task.columns - 1}"
        raise HancrfError(f"{display_name(path)}: {has}; use hancrf crf_learn for more")
    return templates
