"""L-BFGS's memory of recent steps, which stands in for the inverse Hessian.

The two-loop recursion runs on a small matrix of dot products, so that an iteration reads the
long vectors twice instead of four times for each pair.
"""

from collections.abc import Callable

import numpy as np

from hancrf.crf.support.arrays import Reals
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.simd import Width, load, store, width_of
from hancrf.crf.support.threads import Result, map_in_order

PAIRS = 5
BLOCK = 32  # vectors are padded to a multiple of this
_BLOCKS_PER_THREAD = 4096


class InverseHessian:
    def __init__(self, size: int, threads: int, dtype: type[np.floating]) -> None:
        blocks = -(-size // BLOCK)
        # The moves, the gradient's changes over them, and the gradient to descend against.
        self._vectors = np.zeros((2 * PAIRS + 1, blocks * BLOCK), dtype)
        self.gradient = self._vectors[-1]
        self.direction = np.zeros(blocks * BLOCK, dtype)
        self._dots = np.zeros((2 * PAIRS + 1, 2 * PAIRS + 1))
        self._kept: list[int] = []  # slots, oldest first
        self._slot = 0
        parts = max(1, min(threads, blocks // _BLOCKS_PER_THREAD))
        self._shares = [(blocks * k // parts, blocks * (k + 1) // parts) for k in range(parts)]

    def __len__(self) -> int:
        return len(self._kept)

    def in_shares(self, work: Callable[[int, int], Result]) -> list[Result]:
        """Run work(first block, stop block) over the vectors, and collect what it returns."""
        return list(map_in_order(lambda share: work(*share), self._shares, len(self._shares)))

    def next_pair(self) -> tuple[Reals, Reals]:
        """Where to write the latest move and the change in gradient, before `remember`."""
        return self._vectors[self._slot], self._vectors[PAIRS + self._slot]

    def remember(self) -> None:
        slot, change = self._slot, PAIRS + self._slot

        def project(first: int, stop: int) -> Reals:
            sums = np.zeros((2, len(self._vectors), BLOCK), self._vectors.dtype)
            _project(self._vectors, change, first, stop, sums, width_of(BLOCK))
            return sums.sum(axis=2, dtype=np.float64)  # type: ignore[no-any-return]

        with_change, with_gradient = np.sum(self.in_shares(project), axis=0)
        self._dots[change] = self._dots[:, change] = with_change
        self._dots[-1] = self._dots[:, -1] = with_gradient
        self._kept = [kept for kept in self._kept if kept != slot]
        if self._dots[slot, change] > 0:
            self._kept.append(slot)
            self._slot = (slot + 1) % PAIRS

    def forget(self) -> None:
        self._kept = []

    def choose_direction(self) -> float:
        """Set `direction` to -H gradient, and return the slope along it."""
        dots, mix = self._dots, np.zeros(2 * PAIRS + 1)
        mix[-1] = -1
        alphas = {}
        for move in reversed(self._kept):
            alphas[move] = dots[move] @ mix / dots[move, PAIRS + move]
            mix[PAIRS + move] -= alphas[move]
        if self._kept:
            move, change = self._kept[-1], PAIRS + self._kept[-1]
            mix *= dots[move, change] / dots[change, change]
        else:
            mix /= np.sqrt(dots[-1, -1]) or 1.0
        for move in self._kept:
            mix[move] += alphas[move] - dots[PAIRS + move] @ mix / dots[move, PAIRS + move]
        vectors, out, width = self._vectors, self.direction, width_of(BLOCK)
        self.in_shares(lambda first, stop: _combine(vectors, mix, first, stop, out, width))
        return float(dots[-1] @ mix)


@kernel
def _project(vectors: Reals, change: int, first: int, stop: int, sums: Reals, width: Width) -> None:
    count, blocks = len(vectors), vectors.shape[1] // len(width)
    for block in range(first, stop):
        changed = load(vectors, change * blocks + block, width)
        gradient = load(vectors, (count - 1) * blocks + block, width)
        for index in range(count):
            part = load(vectors, index * blocks + block, width)
            store(sums, index, load(sums, index, width) + part * changed)
            store(sums, count + index, load(sums, count + index, width) + part * gradient)


@kernel
def _combine(vectors: Reals, mix: Reals, first: int, stop: int, out: Reals, width: Width) -> None:
    blocks = vectors.shape[1] // len(width)
    for block in range(first, stop):
        combined = load(vectors, block, width) * mix[0]
        for index in range(1, len(vectors)):
            combined = combined + load(vectors, index * blocks + block, width) * mix[index]
        store(out, block, combined)
