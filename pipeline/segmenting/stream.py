"""Segments a stream of lines, in blocks and on several threads, in constant memory."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, BinaryIO, TextIO

import numpy as np

from hancrf.corpora.corpus import positions_in
from hancrf.corpora.writing import bmes_columns
from hancrf.crf.support.arrays import Ids, code_points, offsets_of, text_of
from hancrf.interop.streaming import Block, answer_blocks, line_blocks
from hancrf.segmenting.calls import Calls
from hancrf.segmenting.cutter import Cuts, Cutter, check_length
from hancrf.segmenting.dictionary import SPACES
from hancrf.segmenting.index import with_inner_words
from hancrf.segmenting.utf8 import room_for, write_lines

_BLOCK_BYTES = 1 << 19
_INNER_SPACE = ord("▁")  # so that a space always ends a word


def pipe_lines(
    answer: Callable[[Ids], bytes | memoryview],
    source: TextIO,
    name: str,
    sink: BinaryIO,
    threads: int,
    block_bytes: int,
) -> None:
    """`answer` gets the code points of whole lines, and its result is written at once."""
    blocks = line_blocks(source, name, block_bytes, check_length)
    # `map` keeps no hold on a block's text, so that a very long line is in memory only once.
    for output in answer_blocks(answer, map(_points_of, blocks), threads):
        sink.write(output)
        sink.flush()


def _points_of(block: Block | None) -> Ids | None:
    return None if block is None else code_points(block.text)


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

    def _cut_block(self, points: Ids) -> bytes | memoryview:
        stops = np.flatnonzero(points == ord("\n"))
        cuts = self.cutter.cut_ranges(points, np.append(0, stops[:-1] + 1), stops, self.exact)
        if self.index:
            cuts = with_inner_words(self.cutter, cuts)
        if self.format == "jsonl":
            return self._json_lines(text_of(points), cuts).encode()
        if self.cutter.dictionary is not None and self.cutter.dictionary.uses_character[ord(" ")]:
            points[np.isin(points, SPACES)] = _INNER_SPACE
        if self.format == "bmes":
            return _bmes_columns(cuts)
        characters = int(np.diff(cuts.spans).sum()) if self.index else len(points)
        out = room_for(characters, len(stops))
        return out[: write_lines(points, cuts.spans, cuts.first_words, out)].data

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


def _bmes_columns(cuts: Cuts) -> bytes:
    lengths = cuts.spans[:, 1] - cuts.spans[:, 0]
    firsts = offsets_of(lengths)
    begins_word = np.zeros(firsts[-1], np.bool_)
    begins_word[firsts[:-1]] = True
    characters = cuts.points[positions_in(cuts.spans[:, 0].astype(np.int64), lengths)]
    return bmes_columns(characters, begins_word, firsts[cuts.first_words]).encode()
