"""What `train` is given, each as a file or as Python objects, read and checked."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import Report, check_segmented, read_corpus
from hancrf.corpora.word_lists import read_words
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.template import Template, columns_used, parse_templates
from hancrf.downloads.catalogue import NamedCorpus
from hancrf.interop.files import PathLike, display_name, read_text
from hancrf.segmenting.dictionary import MAX_ENTRY_LENGTH

CorpusSource = PathLike | Iterable[PathLike] | Iterable[Iterable[str]] | Corpus | NamedCorpus


def corpus_of(
    source: CorpusSource, format: str | None, encoding: str, report: Report | None
) -> Corpus:
    if isinstance(source, NamedCorpus):
        return read_corpus(source.train, report=report)
    if isinstance(source, str | os.PathLike):
        return read_corpus(source, format, encoding, report)
    if not isinstance(source, Corpus):
        items: list[Any] = list(source)
        if items and all(map(_is_path, items)):
            return read_corpus(items, format, encoding, report)
        source = Corpus.of_sentences(items)
        check_segmented(source, "the corpus")
    return source


def _is_path(item: object) -> bool:
    """A string with a space, unless it names a file, is a sentence that was not split."""
    if isinstance(item, str):
        return len(item.split()) == 1 or (len(os.fsencode(item)) < 256 and Path(item).exists())
    return isinstance(item, os.PathLike)


def entries_of(lexicon: PathLike | Iterable[str] | None, encoding: str, report: Report) -> Corpus:
    """The words of a lexicon, each as a sentence."""
    if lexicon is None:
        return Corpus.of_sentences([])
    name = "the lexicon"
    if isinstance(lexicon, str | os.PathLike):
        name, lexicon = display_name(lexicon), read_words(lexicon, encoding, report)
    words = sorted(set(lexicon))
    if any(len(word) > MAX_ENTRY_LENGTH for word in words):
        raise HancrfError(f"{name} has an entry of over {MAX_ENTRY_LENGTH:,} characters")
    entries = Corpus.of_spaced_text("\n".join(words))
    if not len(entries):
        raise HancrfError(f"{name} has no words; give one on each line")
    return entries


def templates_of(path: PathLike, encoding: str) -> tuple[Template, ...]:
    templates = parse_templates(read_text(path, encoding), display_name(path))
    if columns_used(templates) > 1:
        raise HancrfError(
            f"{display_name(path)}: a segmenter has only column 0; use hancrf crf_learn for more"
        )
    return templates
