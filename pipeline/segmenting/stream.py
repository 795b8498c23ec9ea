"""Segments a stream of lines, in blocks and on several threads, in constant memory."""

import codecs
import io
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, BinaryIO, TextIO

import numpy as np

from hancrf.corpora.corpus import positions_in
from hancrf.crf.support.arrays import code_points, offsets_of, text_of
from hancrf.crf.support.threads import map_in_order
from hancrf.interop.bmes import LABELS, labels_of
from hancrf.interop.files import wrong_encoding
from hancrf.segmenting.cutter import Cuts, Cutter, check_length
from hancrf.segmenting.words import word_lists_of, write_lines

_BLOCK_BYTES = 1 << 19


@dataclass(frozen=True)
class LineCutter:
    cutter: Cutter
    exact: bool = False
    format: str = "text"
    confidence: bool = False
    nbest: int | None = None

    def pipe(self, source: TextIO, name: str, sink: BinaryIO, threads: int) -> None:
        # Reading ahead would hold back the answer to a line from a terminal or another program.
        workers = threads if source.seekable() else 1
        for output in map_in_order(self._cut_block, _blocks(source, name), workers):
            sink.write(output)
            sink.flush()

    def _cut_block(self, lines: str) -> bytes | memoryview:
        points = code_points(lines)
        stops = np.flatnonzero(points == ord("\n"))
        cuts = self.cutter.cut_ranges(points, np.append(0, stops[:-1] + 1), stops, self.exact)
        if self.format == "jsonl":
            return self._json_lines(lines, cuts).encode()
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
            for words, (first, stop) in zip(word_lists_of(lines, cuts), bounds, strict=True)
        ]
        if self.nbest:
            for record, line in zip(records, lines.split("\n"), strict=False):
                ranked = self.cutter.best_cuts(line, self.nbest, self.exact)
                record["nbest"] = [{"words": words, "probability": p} for words, p in ranked]
        encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
        return "".join([encode(record) + "\n" for record in records])


def _blocks(source: TextIO, name: str) -> Iterator[str]:
    """Whole lines as soon as they have arrived, each ending in a newline."""
    # A text stream can only wait for one line or for a full block, so this reads beneath it.
    characters = codecs.getincrementaldecoder(source.encoding)()
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    unfinished: list[str] = []
    is_first, length, line = True, 0, 1
    while True:
        data = source.buffer.read1(_BLOCK_BYTES)  # type: ignore[attr-defined]
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError:
            place = f"{name}, line {line + _good_lines(decoder, data):,}"
            raise wrong_encoding(place, source.encoding.removesuffix("-sig")) from None
        if is_first and text:
            text, is_first = text.removeprefix("\ufeff"), False
        if not data and (text or length) and not text.endswith("\n"):
            text += "\n"
        length += len(text.partition("\n")[0])
        check_length(length, f"{name}, line {line:,}")
        if end := text.rfind("\n") + 1:
            yield "".join([*unfinished, text[:end]])
            unfinished, length, line = [], len(text) - end, line + text.count("\n")
        unfinished.append(text[end:])
        if not data:
            return


def _good_lines(decoder: io.IncrementalNewlineDecoder, data: bytes) -> int:
    """The lines that end before the fault. Counting bytes would be wrong in UTF-16."""
    count = 0
    with suppress(UnicodeError):
        for at in range(len(data)):
            count += decoder.decode(data[at : at + 1]).count("\n")
    return count


def _spaced_words(cuts: Cuts) -> memoryview:
    out = np.empty(5 * len(cuts.points), np.uint8)
    return out[: write_lines(cuts.points, cuts.spans, cuts.first_words, out)].data


def _bmes_columns(cuts: Cuts) -> bytes:
    """A character, a tab and its label on each line, and an empty line after each sentence."""
    lengths = cuts.spans[:, 1] - cuts.spans[:, 0]
    firsts = offsets_of(lengths)
    begins_word = np.zeros(firsts[-1], np.bool_)
    begins_word[firsts[:-1]] = True
    rows = np.tile(code_points("_\t_\n"), (firsts[-1], 1))
    rows[:, 0] = cuts.points[positions_in(cuts.spans[:, 0].astype(np.int64), lengths)]
    rows[:, 2] = code_points("".join(LABELS))[labels_of(begins_word)]
    return text_of(np.insert(rows.ravel(), 4 * firsts[cuts.first_words[1:]], ord("\n"))).encode()
