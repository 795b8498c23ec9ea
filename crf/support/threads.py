"""Ordinary threads around kernels that release the GIL. None outlives a call, so fork is safe."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np

from hancrf.crf.support.arrays import Offsets
from hancrf.crf.support.errors import HancrfError

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count(requested: int | None = None) -> int:
    """The number asked for, or else every core that this process may use."""
    if requested is None:
        usable = getattr(os, "sched_getaffinity", None)
        return len(usable(0)) if usable else os.cpu_count() or 1
    if requested < 1:
        raise HancrfError(f"the number of threads must be at least 1, not {requested}")
    return requested


def map_in_order(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like map, on several threads, reading only a few items ahead of the results."""
    if threads == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def even_shares(offsets: Offsets, parts: int) -> list[tuple[int, int]]:
    """Split consecutive runs into at most `parts` ranges (first, stop) of similar total length."""
    inner = np.searchsorted(offsets, np.linspace(offsets[0], offsets[-1], parts + 1)[1:-1])
    return list(pairwise(sorted({0, *inner.tolist(), len(offsets) - 1})))
