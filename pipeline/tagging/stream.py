"""Analyses a stream of lines, in blocks and on several threads, in constant memory."""

import json
from dataclasses import dataclass
from typing import BinaryIO, TextIO

from hancrf.crf.support.arrays import Ids, text_of
from hancrf.segmenting.stream import pipe_lines
from hancrf.tagging.analyzer import Analyzer

_BLOCK_BYTES = 1 << 17
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class LineAnalyzer:
    analyzer: Analyzer
    exact: bool = False
    as_json: bool = False

    def pipe(self, source: TextIO, name: str, sink: BinaryIO, threads: int) -> None:
        pipe_lines(self._analyze_block, source, name, sink, threads, _BLOCK_BYTES)

    def _analyze_block(self, points: Ids) -> bytes:
        texts = text_of(points).split("\n")[:-1]
        analyses = self.analyzer.analyze_batch(texts, self.exact, threads=1)
        lines = (_to_json(each.as_json()) if self.as_json else str(each) for each in analyses)
        return "".join(f"{line}\n" for line in lines).encode()
