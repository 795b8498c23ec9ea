"""The decoder's Python side: it sizes the arrays, and checks what the kernels will not."""

from typing import NamedTuple

import numpy as np

from hancrf.crf.lattice import Lattice
from hancrf.crf.support.arrays import Ids, Offsets, Reals, code_points, lengths_of, offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.threads import even_shares
from hancrf.segmenting import seams
from hancrf.segmenting.compiled_model import Tables
from hancrf.segmenting.confidence import check_finite, sums_for, weigh_each
from hancrf.segmenting.decoder import cut_each, fill_lattice, workspace_for
from hancrf.segmenting.dictionary import Dictionary
from hancrf.segmenting.spaces import only_at
from hancrf.segmenting.unicode_kinds import SPACE
from hancrf.segmenting.words import word_lists_of

MAX_TEXT_LENGTH = 1 << 27
MAX_TOTAL_LENGTH = 2**31 - 1  # spans are 32-bit
BATCH_LENGTH = 1 << 16  # characters that a thread takes at a time


class Cuts(NamedTuple):
    points: Ids
    starts: Offsets  # of each text in `points`
    stops: Offsets
    spans: Ids  # [word, (start, stop)] in `points`
    first_words: Offsets  # of each text, followed by the number of words

    def words_in(self, text: str) -> list[list[str]]:
        """Each text's words; `text` has the code points that were cut."""
        return word_lists_of(text, self.points, self.spans, self.first_words)


def check_length(length: int, what: str = "a text or line", limit: int | None = None) -> None:
    if length > (limit := limit or MAX_TEXT_LENGTH):
        raise HancrfError(f"{what} is over the limit of {limit:,} characters; split it")


class Cutter(NamedTuple):
    tables: Tables
    dictionary: Dictionary | None

    def cut_ranges(self, points: Ids, starts: Offsets, stops: Offsets, exact: bool) -> Cuts:
        lengths = stops - starts
        check_length(int(lengths.max(initial=0)))
        check_length(len(points), "the corpus", MAX_TOTAL_LENGTH)
        spans = np.empty((len(points) + 1, 2), np.int32)
        first_words = np.zeros(len(starts) + 1, np.int64)
        done = 0
        for long in [*np.flatnonzero(lengths > seams.WINDOW).tolist(), len(starts)]:
            work = workspace_for(self.tables, int(lengths[done:long].max(initial=0)))
            ranges = starts[done:long], stops[done:long]
            cut_each(*self, points, *ranges, bool(exact), work, spans, first_words[done:])
            if long < len(starts):
                start, own = starts[long], spans[first_words[long] :]
                count = self._cut_long(points[start : stops[long]], bool(exact), own)
                own[:count] += start
                first_words[long + 1], done = first_words[long] + count, long + 1
        return Cuts(points, starts, stops, spans[: first_words[-1]], first_words)

    def _cut_long(self, points: Ids, exact: bool, spans: Ids) -> int:
        """Write a long text's spans, and count them."""
        count = 0
        for start, first, last, stop in seams.windows_of(*self, points, exact):
            bounds, first_words = np.array([[start], [stop]], np.int64), np.zeros(2, np.int64)
            found = np.empty((stop - start + 1, 2), np.int32)
            work = workspace_for(self.tables, stop - start)
            cut_each(*self, points, bounds[0], bounds[1], exact, work, found, first_words)
            low, high = np.searchsorted(found[: first_words[1], 0], [first, last])
            spans[count : count + high - low] = found[low:high]
            count += high - low
        return count

    def cut_texts(self, texts: list[str], exact: bool) -> tuple[str, Cuts]:
        """The texts joined, and their words' spans in that."""
        bounds = offsets_of(lengths_of(texts))
        if bounds[-1] > MAX_TEXT_LENGTH:  # refuse before copying it
            check_length(max(map(len, texts)))
        joined = "".join(texts)
        return joined, self.cut_ranges(code_points(joined), bounds[:-1], bounds[1:], exact)

    def lattice(self, text: str, exact: bool) -> tuple[Lattice | None, Ids]:
        """A lattice whose paths are the allowed cuts, and each position's offset in the text."""
        check_length(len(text))
        work = workspace_for(self.tables, len(text))
        count = fill_lattice(*self, code_points(text), bool(exact), True, work)
        shown = np.flatnonzero(work.kinds[:count] != SPACE)
        if not len(shown):
            return None, work.origins[:0]
        order = self.tables.label_of
        edges = work.edges[1:count] if self.tables.has_varying_edges else work.edges[0]
        scores, edges = work.scores[:count].take(order, 1), edges.take(order, -1).take(order, -2)
        if len(shown) < count:
            scores, edges = only_at(shown, scores, edges)
        return Lattice(scores, edges), work.origins[shown]

    def word_probabilities(self, cuts: Cuts, exact: bool) -> Reals:
        """For each word of these cuts, the probability that exactly its span is a word."""
        longest = int((cuts.stops - cuts.starts).max(initial=0))
        probabilities = np.empty(len(cuts.spans))
        work = workspace_for(self.tables, longest)
        weigh_each(
            self.tables, self.dictionary, *cuts, bool(exact), work, sums_for(work), probabilities
        )
        check_finite(probabilities.sum())
        return probabilities


def batches_of(texts: list[str]) -> list[list[str]]:
    bounds = offsets_of(lengths_of(texts) + 1)
    shares = even_shares(bounds, 1 + int(bounds[-1]) // BATCH_LENGTH)
    return [texts[first:stop] for first, stop in shares]
