"""Between compounds and HanLP's labels for them: B-nt, M-nt and E-nt; S for one word; O."""

from collections.abc import Collection, Sequence

import numpy as np

from hancrf.corpora.tagged_corpus import Compound, TaggedCorpus
from hancrf.crf.support.arrays import Bytes, Ids, Offsets
from hancrf.crf.support.strings import StringIndex, Strings

HANLP_TYPES = ("nr", "ns", "nt")
OUTSIDE, SINGLE = "O", "S"


def labels_for(types: Collection[str]) -> tuple[str, ...]:
    return tuple(sorted([OUTSIDE, SINGLE, *(f"{at}-{kind}" for at in "BME" for kind in types)]))


def types_of(labels: Sequence[str]) -> list[str]:
    return sorted({label.partition("-")[2] for label in labels if "-" in label})


def label_words(corpus: TaggedCorpus, types: Collection[str]) -> Ids:
    """Each word's index in `labels_for(types)`."""
    number = {label: at for at, label in enumerate(labels_for(types))}
    is_single = StringIndex(Strings.of(types)).find(corpus.tags) >= 0
    labels = np.where(is_single, number[SINGLE], number[OUTSIDE]).astype(np.int32)
    for first, stop, kind in corpus.compounds:
        if kind not in types:
            labels[first:stop] = number[OUTSIDE]
        elif stop - first == 1:
            labels[first] = number[SINGLE]
        else:
            labels[first:stop] = number[f"M-{kind}"]
            labels[first], labels[stop - 1] = number[f"B-{kind}"], number[f"E-{kind}"]
    return labels


class CompoundReader:
    """As in HanLP, any label but B, S and O joins its word to the one before, and sets the type."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._joins = np.array([not label.startswith(("B", SINGLE, OUTSIDE)) for label in labels])
        self._types = [label.split("-", 1)[-1] for label in labels]

    def compounds(self, labels: Bytes, starts: Offsets) -> list[Compound]:
        """Those of several words, in sentences that start at these words."""
        joining, firsts = self._joins.take(labels).nonzero()[0].tolist(), set(starts.tolist())
        found: list[Compound] = []
        for at in (at for at in joining if at not in firsts):
            first = found.pop().first if found and found[-1].stop == at else at - 1
            found.append(Compound(first, at + 1, self._types[labels[at]]))
        return found
