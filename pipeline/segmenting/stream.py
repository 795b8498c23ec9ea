"""Segments a stream of lines, in blocks and on several threads, in constant memory."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, BinaryIO, TextIO

import numpy as np

from hancrf.corpora.corpus import positions_in
from hancrf.corpora.writing import bmes_columns
from hancrf.crf.support.arrays import code_points, offsets_of
from hancrf.interop.streaming import Block, answer_blocks, line_blocks
from hancrf.segmenting.calls import Calls
from hancrf.segmenting.cutter import Cuts, Cutter, check_length
from hancrf.segmenting.dictionary import SPACES
from hancrf.segmenting.index import with_inner_words
from hancrf.segmenting.utf8 import write_lines

_BLOCK_BYTES = 1 << 19
_INNER_SPACE = ord("▁")  # so that a space always ends a word


def pipe_lines(
    answer: Callable[[Block], bytes | memoryview],
    source: TextIO,
    name: str,
    sink: BinaryIO,
    threads: int,
    block_bytes: int,
) -> None:
    """Write each block's answer as soon as it is ready."""
    blocks = line_blocks(source, name, block_bytes, check_length)
    for output in answer_blocks(answer, blocks, threads):
        sink.write(output)
        sink.flush()


@dataclass(frozen=True)
class LineCutter:
    cutter: Cutter
    exact: bool = False
    format: str = "text"
    confidence: bool = False
    nbest: int | None = None
    index: bool = False

    def pipe(self, source: TextIO, name: str, sink: BinaryIO, threads: int) -> None:
        pipe_lines(self._cut_block, source, name, sink, threads, _BLOCK_BYTES)

    def _cut_block(self, block: Block) -> bytes | memoryview:
        points = code_points(block.text)
        stops = np.flatnonzero(points == ord("\n"))
        cuts = self.cutter.cut_ranges(points, np.append(0, stops[:-1] + 1), stops, self.exact)
        if self.index:
            cuts = with_inner_words(self.cutter, cuts)
        if self.format == "jsonl":
            return self._json_lines(block.text, cuts).encode()
        if self.cutter.dictionary is not None and self.cutter.dictionary.has_phrases:
            points[np.isin(points, SPACES)] = _INNER_SPACE
        return _bmes_columns(cuts) if self.format == "bmes" else _spaced_words(cuts)

    def _json_lines(self, lines: str, cuts: Cuts) -> str:
        shifts = np.repeat(cuts.starts, np.diff(cuts.first_words))
        starts, ends = cuts.spans.T - shifts
        columns = {"starts": starts, "ends": ends}
        if self.confidence:
            columns["confidences"] = self.cutter.word_probabilities(cuts, self.exact).round(6)
        listed = {name: values.tolist() for name, values in columns.items()}
        bounds = pairwise(cuts.first_words.tolist())
        records: list[dict[str, Any]] = [
            {"words": words} | {name: values[first:stop] for name, values in listed.items()}
            for words, (first, stop) in zip(cuts.words_in(lines), bounds, strict=True)
        ]
        if self.nbest:
            calls = Calls(self.cutter)
            for record, line in zip(records, lines.split("\n"), strict=False):
                ranked = calls.best_cuts(line, self.nbest, self.exact)
                record["nbest"] = [{"words": words, "probability": p} for words, p in ranked]
        encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
        return "".join([encode(record) + "\n" for record in records])


def _spaced_words(cuts: Cuts) -> memoryview:
    starts, stops = cuts.spans.T  # which overlap in an index
    size = 4 * int((stops - starts).sum()) + len(starts) + len(cuts.starts)
    out = np.empty(size, np.uint8)
    return out[: write_lines(cuts.points, cuts.spans, cuts.first_words, out)].data


def _bmes_columns(cuts: Cuts) -> bytes:
    lengths = cuts.spans[:, 1] - cuts.spans[:, 0]
    firsts = offsets_of(lengths)
    begins_word = np.zeros(firsts[-1], np.bool_)
    begins_word[firsts[:-1]] = True
    characters = cuts.points[positions_in(cuts.spans[:, 0].astype(np.int64), lengths)]
    return bmes_columns(characters, begins_word, firsts[cuts.first_words]).encode()
