"""Where a corpus has given words in a row."""

from collections.abc import Iterable

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.crf.support.arrays import Offsets, offsets_of

Cut = tuple[str, ...]

_NO_WORD = 0


def occurrences(corpus: Corpus, cuts: Iterable[Cut]) -> dict[Cut, Offsets]:
    """For each cut, the offset of every place where a sentence has just those words, in order."""
    wanted = set(cuts)
    id_of = {word: at for at, word in enumerate({word for cut in wanted for word in cut}, 1)}
    ids = np.array([id_of.get(word, _NO_WORD) for word in corpus.words()], np.int32)
    # A gap after each sentence keeps a match from running on into the next.
    ends = corpus.first_words()[1:]
    ids, starts = np.insert(ids, ends, _NO_WORD), np.insert(corpus.word_bounds()[:-1], ends, 0)
    counts = np.bincount(ids, minlength=len(id_of) + 1)
    by_word, bounds = np.argsort(ids, kind="stable"), offsets_of(counts)

    def places(cut: Cut) -> Offsets:
        own = [id_of[word] for word in cut]
        rarest = int(counts[own].argmin())
        firsts = by_word[bounds[own[rarest]] : bounds[own[rarest] + 1]] - rarest
        firsts = firsts[firsts >= 0]
        for step, word in enumerate(own):
            firsts = firsts[ids.take(firsts + step, mode="clip") == word]
        return starts[firsts]

    return {cut: places(cut) for cut in wanted}
