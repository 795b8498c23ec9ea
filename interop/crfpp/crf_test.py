"""Tags column files, and prints the result as CRF++'s crf_test does."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hancrf.crf.features.tokens import Tokens
from hancrf.crf.model import Model
from hancrf.crf.support.arrays import Bytes, Ids, Offsets, Reals, code_points, offsets_of, text_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings
from hancrf.crf.tagger import Tagger
from hancrf.crf.template import columns_used
from hancrf.interop.codecs.decimals import spell_fixed
from hancrf.interop.codecs.key_text import join_rows
from hancrf.interop.crfpp.column_files import Rows, parse_rows, whole_sentences
from hancrf.interop.files import PathLike, display_name, open_text
from hancrf.interop.hanlp.char_table import normalise
from hancrf.interop.streaming import Block, answer_blocks, line_blocks

_PLACES = 6
_BLOCK_BYTES = 1 << 20


class ColumnTagger:
    def __init__(
        self, model: Model, verbosity: int = 0, nbest: int = 0, cost_factor: float = 1.0
    ) -> None:
        if not 0 < cost_factor < math.inf:
            raise HancrfError(f"the cost factor (-c) must be positive, not {cost_factor:g}")
        self._tagger, self._model = Tagger(model), model
        self._verbosity, self._nbest, self._cost_factor = verbosity, nbest, cost_factor
        self._labels = Strings.of(label + ("/" if verbosity else "\t") for label in model.labels)

    def tag_file(self, path: PathLike, encoding: str, threads: int) -> Iterator[str]:
        """The output in pieces, each as soon as its sentences have arrived."""
        name = display_name(path)
        # Smaller blocks where each row gives more, so that a block's output stays small.
        fields = len(self._model.labels) if self._verbosity >= 2 else 1
        size = max(_BLOCK_BYTES // (fields * max(self._nbest, 1)), 1)

        def tag(block: Block) -> str:
            return str(self.output(parse_rows(block.text, name, block.first_line)).data, "utf-8")

        with open_text(path, encoding) as source:
            yield from answer_blocks(tag, whole_sentences(line_blocks(source, name, size)), threads)

    def output(self, rows: Rows) -> Bytes:
        if not len(rows):
            return np.empty(0, np.uint8)
        tokens = self._normalised(rows.tokens(max(columns_used(self._model.templates), 1)))
        if not (self._verbosity or self._nbest):
            labels = self._labels.take(self._tagger.best_labels(tokens))
            return join_rows(_sentences(rows.starts, rows.text(), labels), "\n").data
        paths, sources, headers, marginals = [], [], [], []
        for first, lattice in zip(
            rows.starts, self._tagger.lattices(tokens, self._cost_factor), strict=False
        ):
            found = lattice.nbest(self._nbest) if self._nbest else [lattice.viterbi()]
            marginals.append(lattice.marginals)
            for rank, (path, score) in enumerate(found):
                probability = f"{lattice.probability_of_score(score):.{_PLACES}f}"
                headers.append(f"# {rank} {probability}\n" if self._nbest else f"# {probability}\n")
                paths.append(path)
                sources.append(np.arange(first, first + len(path)))
        source = np.concatenate(sources)
        fields = self._fields(np.concatenate(paths), source, np.concatenate(marginals))
        sentences = _sentences(offsets_of(list(map(len, paths))), rows.text().take(source), fields)
        return join_rows(Strings.of(headers), sentences, "\n").data

    def _fields(self, path: Ids, source: Offsets, marginals: Reals) -> Strings:
        """What follows each row: its label and, by verbosity, marginals."""
        if not self._verbosity:
            return self._labels.take(path)
        shown = path[:, np.newaxis]
        if self._verbosity >= 2:
            every = np.arange(marginals.shape[1])
            shown = np.hstack([shown, np.broadcast_to(every, (len(path), len(every)))])
        values = spell_fixed(marginals[source[:, np.newaxis], shown], _PLACES, "\t")
        fields = join_rows(self._labels.take(shown.ravel()), values)
        return Strings(fields.data, fields.offsets[:: shown.shape[1]])

    def _normalised(self, tokens: Tokens) -> Tokens:
        if self._model.char_table is None:
            return tokens
        words = (code_points(word) for word in tokens.vocabulary.tolist())
        folded = Strings.of(text_of(normalise(word, self._model.char_table)) for word in words)
        return replace(tokens, vocabulary=folded)


def _sentences(starts: Offsets, rows: Strings, fields: Strings) -> Strings:
    """Join rows to their fields, which end in a tab that becomes the line's end."""
    lines = join_rows(rows, fields)
    lines.data[lines.offsets[1:] - 1] = ord("\n")
    return Strings(lines.data, lines.offsets[starts])
