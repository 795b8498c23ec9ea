"""L-BFGS on CRF++'s objective, and its orthant-wise form (OWL-QN) for an L1 penalty.

It works on weights divided by a scale that shrinks with a feature's frequency. That evens out
the curvature, and reaches the same minimum in a fraction of the iterations.
"""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from hancrf.crf.features.dataset import Dataset, feature_counts
from hancrf.crf.optimisers.inverse_hessian import BLOCK, InverseHessian
from hancrf.crf.optimisers.likelihood import Likelihood
from hancrf.crf.optimisers.step import Step
from hancrf.crf.optimisers.targets import Targets
from hancrf.crf.support.arrays import Reals
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.jit import kernel

_SINGLE_PRECISION_TOLERANCE = 1e-5  # a finer one would be lost in float32's rounding
_CURVATURE_PER_USE = 0.1
_SCALE_POWER = -0.3  # -0.5 would be exact for independent features, but they overlap
_SUFFICIENT_DECREASE = 1e-4
_HALVINGS = 30
_WINDOW = 5


@dataclass(frozen=True)
class Lbfgs:
    """Minimises -log likelihood + |w|^2 / (2 cost) or, for "l1", + |w| / cost."""

    cost: float = 1.0
    penalty: Literal["l1", "l2"] = "l2"
    tolerance: float = 1e-4  # stop when five iterations together gain a smaller share than this
    max_iterations: int = 10_000
    count_errors: bool = False

    def __post_init__(self) -> None:
        if not (0 < self.cost < math.inf and self.tolerance > 0 and self.max_iterations > 0):
            raise HancrfError("the cost, the tolerance and the iteration limit must be positive")
        if self.penalty not in ("l1", "l2"):
            raise HancrfError(f"the penalty must be 'l1' or 'l2', not {self.penalty!r}")

    def steps(self, data: Dataset, targets: Targets, threads: int) -> Iterator[Step]:
        search = _Search(self, data, targets, threads)
        recent = deque([search.objective], _WINDOW + 1)
        for iteration in range(1, self.max_iterations + 1):
            reason = None
            if not search.advance():
                reason = "no step lowers the objective any further"
            recent.append(search.objective)
            if len(recent) > _WINDOW and recent[-1] > recent[0] * (1 - self.tolerance):
                reason = f"the objective fell by under {self.tolerance:g} in {_WINDOW} iterations"
            elif iteration == self.max_iterations:
                reason = reason or f"the limit of {iteration:,} iterations was reached"
            errors = search.errors if self.count_errors else None
            yield Step(iteration, None, search.objective, search.weights, errors, reason)
            if reason:
                return


class _Search:
    def __init__(self, settings: Lbfgs, data: Dataset, targets: Targets, threads: int) -> None:
        is_fine = settings.tolerance < _SINGLE_PRECISION_TOLERANCE
        dtype = np.float64 if is_fine else np.float32
        self._shape, self._count_errors = data.shape, settings.count_errors
        strength, is_l1 = 1 / settings.cost, settings.penalty == "l1"
        self._penalties = (dtype(strength * is_l1), dtype(strength * (not is_l1)))
        self._likelihood = Likelihood(data, targets, threads, dtype)
        curvatures = strength + _CURVATURE_PER_USE * feature_counts(data)
        self._scale: Reals = np.repeat((curvatures**_SCALE_POWER).astype(dtype), data.shape[1])
        self._hessian = InverseHessian(len(self._scale), threads, dtype)
        self._weights, self._trial, self._smooth_gradient = (
            np.zeros_like(self._scale) for _ in range(3)
        )
        self._accept(*self._likelihood.evaluate(self._trial, self._count_errors))
        if not math.isfinite(self.objective):
            raise HancrfError("a sentence has no finite loss under the scores to start from")

    def weights(self) -> Reals:
        return self._weights.reshape(self._shape).copy()

    def advance(self) -> bool:
        """Take one step by backtracking, if any lowers the objective."""
        slope, length = self._hessian.choose_direction(), 1.0
        for _ in range(_HALVINGS if slope < 0 else 0):
            penalty = self._move(length)
            loss, *errors = self._likelihood.evaluate(self._trial, self._count_errors)
            if 0 <= loss + penalty <= self.objective + _SUFFICIENT_DECREASE * length * slope:
                self._accept(loss + penalty, *errors)
                return True
            length /= 2
        if not len(self._hessian):
            return False
        self._hessian.forget()
        return self.advance()

    def _move(self, length: float) -> float:
        hessian = self._hessian
        arrays = self._weights, hessian.direction, hessian.gradient, self._scale, self._trial
        step = self._scale.dtype.type(length)

        def move_share(first: int, stop: int) -> float:
            span = slice(first * BLOCK, min(stop * BLOCK, len(self._scale)))
            origin, direction, gradient, scale, trial = (array[span] for array in arrays)
            return _move(origin, direction, gradient, scale, step, self._penalties, trial)

        return float(np.sum(hessian.in_shares(move_share)))

    def _accept(self, objective: float, wrong_tokens: int, wrong_sentences: int) -> None:
        hessian = self._hessian
        first_part, *other_parts = (part.ravel() for part in self._likelihood.gradients)

        def record_share(first: int, stop: int) -> None:
            span = slice(first * BLOCK, min(stop * BLOCK, len(self._scale)))
            for part in other_parts:
                first_part[span] += part[span]
            given = first_part[span], self._weights[span], self._trial[span], self._scale[span]
            move, change = (vector[span] for vector in hessian.next_pair())
            smooth, steepest = self._smooth_gradient[span], hessian.gradient[span]
            _record(*given, self._penalties, smooth, steepest, move, change)

        hessian.in_shares(record_share)
        hessian.remember()
        self._weights, self._trial = self._trial, self._weights
        self.objective, self.errors = objective, (wrong_tokens, wrong_sentences)


@kernel
def _move(
    origin: Reals,
    direction: Reals,
    steepest: Reals,
    scale: Reals,
    length: np.floating,
    penalties: tuple[np.floating, ...],
    trial: Reals,
) -> float:
    """Step along the direction, and return the penalty there."""
    l1, l2 = penalties
    for i in range(len(trial)):
        trial[i] = origin[i] + length * scale[i] * direction[i]
    if l1:
        # A weight stops at zero rather than cross it, and leaves zero only downhill.
        for i in range(len(trial)):
            orthant = origin[i] if origin[i] else -steepest[i]
            trial[i] = trial[i] if trial[i] * orthant > 0 else 0
    squares, sizes = 0.0, 0.0
    for i in range(len(trial)):
        squares, sizes = squares + trial[i] * trial[i], sizes + abs(trial[i])
    return l1 * sizes + l2 * squares / 2  # type: ignore[no-any-return]


@kernel
def _record(
    likelihood_gradient: Reals,
    origin: Reals,
    weights: Reals,
    scale: Reals,
    penalties: tuple[np.floating, ...],
    smooth: Reals,
    steepest: Reals,
    move: Reals,
    change: Reals,
) -> None:
    l1, l2 = penalties
    for i in range(len(weights)):
        move[i] = (weights[i] - origin[i]) / scale[i]
    for i in range(len(weights)):
        gradient = (likelihood_gradient[i] + l2 * weights[i]) * scale[i]
        change[i], smooth[i] = gradient - smooth[i], gradient
    # Where |w| has no slope, take the one-sided slope that leads downhill, if either does.
    for i in range(len(weights)):
        pull = l1 * scale[i]
        at_zero = min(max(-smooth[i], -pull), pull)
        steepest[i] = smooth[i] + (pull if weights[i] > 0 else -pull if weights[i] < 0 else at_zero)
