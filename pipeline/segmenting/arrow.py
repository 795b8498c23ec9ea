"""Arrow strings in and Arrow lists of words out, with no Python string between."""

from typing import Any

import numpy as np
import pyarrow as pa

from hancrf.crf.keys import read_utf8
from hancrf.crf.support.arrays import Bytes, Ids, Offsets, offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.threads import even_shares, map_in_order
from hancrf.segmenting.cutter import BATCH_LENGTH, Cutter
from hancrf.segmenting.utf8 import room_for, write_words

_BATCH_BYTES = 8 * BATCH_LENGTH


def cut_arrow(cutter: Cutter, texts: Any, exact: bool, threads: int) -> Any:
    """list<string> for strings, and large_list<large_string> for large ones."""
    kind = texts.type
    if kind not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise HancrfError(f"segment_batch needs an Arrow array of strings, not of {kind}")
    is_large = kind == pa.large_string()
    words_type = pa.large_list(pa.large_string()) if is_large else pa.list_(pa.string())
    if isinstance(texts, pa.ChunkedArray):
        chunks = [cut_arrow(cutter, chunk, exact, threads) for chunk in texts.chunks]
        return pa.chunked_array(chunks, words_type)
    if not len(texts):
        return pa.array([], words_type)

    filled = texts.cast(pa.large_string()).fill_null("")
    _, offset_buffer, data_buffer = filled.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[filled.offset :][: len(filled) + 1]
    data = np.frombuffer(data_buffer or b"", np.uint8)
    data.flags.writeable = False  # one type, whoever owns the buffer, and so one compilation

    def cut_share(share: tuple[int, int]) -> Any:
        bounds = offsets[share[0] : share[1] + 1].copy()
        size = int(bounds[-1] - bounds[0])
        points = np.empty(size, np.int32)
        _decode(data, bounds, points)
        cuts = cutter.cut_ranges(points[: bounds[-1]], bounds[:-1], bounds[1:], exact)
        out, ends = room_for(bounds[-1]), np.zeros(len(cuts.spans) + 1, np.int64)
        write_words(points, cuts.spans, out, ends[1:])
        buffers = pa.py_buffer(ends), pa.py_buffer(out[: ends[-1]])
        return pa.LargeStringArray.from_buffers(len(cuts.spans), *buffers), cuts.first_words

    shares = even_shares(offsets, 1 + int(offsets[-1] - offsets[0]) // _BATCH_BYTES)
    words, firsts = zip(*map_in_order(cut_share, shares, min(threads, len(shares))), strict=True)
    first_words = offsets_of(np.concatenate([np.diff(each) for each in firsts]))
    nulls = texts.is_null() if texts.null_count else None
    lists = pa.LargeListArray.from_arrays(first_words, pa.concat_arrays(words), mask=nulls)
    return lists.cast(words_type)


@kernel
def _decode(data: Bytes, bounds: Offsets, points: Ids) -> None:
    """Also turns `bounds` from places in the bytes into places in the code points."""
    count, at = 0, bounds[0]
    bounds[0] = 0
    for text in range(1, len(bounds)):
        stop = bounds[text]
        while at < stop:
            points[count], at = read_utf8(data, at, stop)
            count += 1
        bounds[text], at = count, stop
