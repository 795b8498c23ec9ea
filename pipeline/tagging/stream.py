"""Analyses a stream of lines, in blocks and on several threads, in constant memory."""

import json
from dataclasses import dataclass
from typing import BinaryIO, TextIO

from hancrf.interop.streaming import Block, answer_blocks, line_blocks
from hancrf.segmenting.cutter import check_length
from hancrf.tagging.analyzer import Analyzer

_BLOCK_BYTES = 1 << 17
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class LineAnalyzer:
    analyzer: Analyzer
    exact: bool = False
    as_json: bool = False

    def pipe(self, source: TextIO, name: str, sink: BinaryIO, threads: int) -> None:
        blocks = line_blocks(source, name, _BLOCK_BYTES, check_length)
        for output in answer_blocks(self._analyze_block, blocks, threads):
            sink.write(output)
            sink.flush()

    def _analyze_block(self, block: Block) -> bytes:
        analyses = self.analyzer.analyze_batch(block.text.split("\n")[:-1], self.exact, threads=1)
        lines = (_to_json(each.as_json()) if self.as_json else str(each) for each in analyses)
        return "".join(f"{line}\n" for line in lines).encode()
