"""Reading a binary file from front to back, trusting none of its counts."""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.support.errors import HancrfError


def damaged(fault: str) -> HancrfError:
    return HancrfError(f"the model is damaged: {fault}; copy or export it again")


class Cursor:
    def __init__(self, data: bytes, byte_order: str) -> None:
        self._data = memoryview(data)
        self._byte_order = byte_order
        self._at = 0

    def rest(self) -> NDArray[np.uint8]:
        """A view of what is still to be read."""
        return np.frombuffer(self._data[self._at :], np.uint8)

    def take(self, size: int) -> memoryview:
        self.expect_at_least(size)
        self._at += size
        return self._data[self._at - size : self._at]

    def numbers(self, layout: str) -> tuple[Any, ...]:
        layout = self._byte_order + layout
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def count(self) -> int:
        return int(self.numbers("I")[0])

    def array(self, kind: str, count: int) -> NDArray[Any]:
        """A view of the file, in the file's byte order."""
        dtype = np.dtype(self._byte_order + kind)
        return np.frombuffer(self.take(count * dtype.itemsize), dtype)

    def expect_at_least(self, size: int) -> None:
        if self._at + size > len(self._data):
            raise damaged(
                f"expected at least {self._at + size:,} bytes but found {len(self._data):,}"
            )

    def expect_remaining(self, size: int) -> None:
        if self._at + size != len(self._data):
            raise damaged(f"expected {self._at + size:,} bytes but found {len(self._data):,}")
