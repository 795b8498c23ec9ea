"""`hancrf eval` for models of parts of speech or of entities."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from hancrf.cli.printing import aligned
from hancrf.cli.terminal import say
from hancrf.crf.support.errors import HancrfError

if TYPE_CHECKING:
    from hancrf.evaluation.systems import OpenedModel


def evaluate_taggers(
    models: list["OpenedModel"],
    gold: str | None,
    corpus: str | None,
    words: str | None,
    training: str | None,
    format: str | None,
    encoding: str,
    words_encoding: str | None,
) -> tuple[list[str], dict[str, Any]]:
    """The scores as lines to print, and as JSON."""
    from hancrf.corpora.reading import read_corpus, read_tagged_corpus
    from hancrf.downloads.catalogue import prepare, tagged_files
    from hancrf.evaluation.scoring import read_known_words
    from hancrf.evaluation.tag_scoring import score_tagger
    from hancrf.interop.files import display_name
    from hancrf.interop.provenance import Provenance
    from hancrf.interop.recognition import naming
    from hancrf.interop.tasks import ENTITIES
    from hancrf.tagging.taggers import tagger_of

    known: Collection[str] | None = None
    if corpus:
        named = prepare(corpus)
        title, text = named.title, read_tagged_corpus(tagged_files(named).gold)
        known = read_known_words(named.words, "utf-8", None)
    else:
        assert gold is not None
        title, text = display_name(gold), read_tagged_corpus(gold, format, encoding, say)
        if words:
            known = read_known_words(words, words_encoding or encoding, say)
        elif training:
            known = frozenset(read_corpus(training, format, encoding, say).words())

    lines, results = [f"{title}: {len(text):,} sentences, {len(text.tags):,} words"], []
    for name, model, _ in models:
        with naming(name):
            tagger = tagger_of(model)
        if tagger.task is ENTITIES and not text.compounds:
            raise HancrfError(f"{title} marks no entities, such as [中央/n 电台/n]/nt; use another")
        if Provenance.of(model.metadata).training.checksum == text.checksum():
            say(f"hancrf: warning: {name} was trained on this gold")
        score = score_tagger(tagger, text, known)
        lines += ["", f"{name}: {tagger.task.name}", *aligned(score.rows())]
        results.append({"model": name, "task": tagger.task.code, "scores": score.as_json()})
    return lines, {"gold": title, "gold_checksum": text.checksum(), "results": results}
