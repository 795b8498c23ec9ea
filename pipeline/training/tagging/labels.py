"""Which labels a tagger gets, and each word's."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from hancrf.corpora.reading import Report
from hancrf.corpora.tagged_corpus import TaggedCorpus
from hancrf.crf.model import MAX_LABELS, Model
from hancrf.crf.support.arrays import Ids
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import StringIndex, Strings
from hancrf.interop.tasks import PARTS_OF_SPEECH, task_of_labels
from hancrf.tagging.entities import HANLP_TYPES, label_words, labels_for, types_of

_FORBIDDEN = 50.0  # what a step costs that spells no compound; HanLP has no way to rule it out


def tag_labels(corpus: TaggedCorpus, base: Model | None) -> tuple[tuple[str, ...], Ids]:
    ids, tags = corpus.tags.numbered()
    names = tuple(sorted({*tags.tolist(), *(base.labels if base else ())}))
    if len(names) > MAX_LABELS:
        rarest = ", ".join(tags.take(np.bincount(ids).argsort()[:5]).tolist())
        raise HancrfError(
            f"there are {len(names):,} tags, and the limit is {MAX_LABELS}; "
            f"mend or merge the rare ones, such as {rarest}"
        )
    if (taken_for := task_of_labels(names)) is not PARTS_OF_SPEECH:
        raise HancrfError(
            f"the tags {' '.join(names[:20])} would be taken for those of {taken_for.name}; "
            "give parts of speech"
        )
    return names, StringIndex(Strings.of(names)).find(tags)[ids]


def entity_labels(
    corpus: TaggedCorpus, chosen: str | Iterable[str] | None, base: Model | None, report: Report
) -> tuple[tuple[str, ...], Ids]:
    """Unless types are chosen: the base's; else HanLP's three, if any is there; else all."""
    counts = Counter(each.type for each in corpus.compounds)
    tags = corpus.tags.numbered()[1].tolist()
    inherited = types_of(base.labels) if base else []
    if chosen is not None:
        types = set(chosen.replace(",", " ").split() if isinstance(chosen, str) else chosen)
        if unseen := types - {*counts, *inherited, *tags}:
            raise HancrfError(
                f"the corpus has no entity of type {', '.join(sorted(unseen))}; "
                f"its compounds' types are: {', '.join(sorted(counts)) or 'none'}"
            )
    elif base:
        types = set()
    else:
        types = set(counts if counts and counts.keys().isdisjoint(HANLP_TYPES) else HANLP_TYPES)
    types.update(inherited)
    if not base and types.isdisjoint([*counts, *tags]):
        raise HancrfError(
            "the corpus has no entity to learn from; mark each as in 北京/ns or "
            "[中央/n 电台/n]/nt, and name its type in --entities"
        )
    names = labels_for(types)
    if base and not set(base.labels) <= set(names):
        raise HancrfError("the labels of --init's model are not HanLP's B-x, M-x, E-x, S and O")
    report("compounds: " + ", ".join(f"{counts[kind]:,} {kind}" for kind in sorted(types)))
    if not base and types.isdisjoint(counts):  # HanLP.newSegment("crf") still needs the file
        report("with no compound such as [中央/n 电台/n]/nt, it learns only entities of one word")
    if others := [f"{counts[kind]:,} {kind}" for kind in sorted(counts.keys() - types)]:
        report(f"left out, unless --entities names them: {', '.join(others)}")
    return names, label_words(corpus, types)


def with_whole_compounds(bonus: float, model: Model) -> Model:
    """A compound that begins must go on to its end. Each of its words gets the bonus."""

    def score(before: str, label: str) -> float:
        continues = label[0] in "ME"
        is_legal = continues and label[1:] == before[1:] if before[0] in "BM" else not continues
        return bonus * (label[0] in "BME") if is_legal else -_FORBIDDEN

    steps = np.array([[score(before, label) for label in model.labels] for before in model.labels])
    return replace(model, transition_weights=model.transition_weights + steps)
