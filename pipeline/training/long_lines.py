"""Online optimisers take a step for each line, so a line must not be a whole document."""

import numpy as np

from hancrf.corpora.corpus import Corpus, positions_in


def in_pieces(corpus: Corpus, size: int, longest: int) -> Corpus:
    """Break each line over `longest` between words, into pieces of about `size` characters.

    Breaking only at full stops does worse: the model then never sees a line end without one.
    """
    lengths = np.diff(corpus.starts)
    if lengths.max(initial=0) <= longest:
        return corpus
    counts = np.where(lengths > longest, lengths // size, 1)
    line = np.repeat(np.arange(len(corpus)), counts)
    piece = positions_in(np.zeros_like(counts), counts)
    wanted = corpus.starts[line] + piece * lengths[line] // counts[line]
    bounds = corpus.word_bounds()
    starts = np.union1d(bounds[np.searchsorted(bounds, wanted)], bounds[-1:])
    return Corpus(corpus.characters, corpus.begins_word, starts)


def as_one_line(corpus: Corpus) -> Corpus:
    return Corpus(corpus.characters, corpus.begins_word, corpus.starts[[0, -1]])
