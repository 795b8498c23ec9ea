"""How far F1 would move on another sample of sentences, and whether a difference is chance.

Each function takes `Score.sentence_counts`, so nothing is segmented or aligned twice.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hancrf.crf.support.arrays import Offsets, Reals

LEVEL = 0.95
RESAMPLES = 2000
MIN_SENTENCES = 30  # with fewer, a bootstrap interval is much too narrow
MAX_UNITS = 4000

_RESAMPLES_AT_ONCE = 50

Interval = tuple[float, float]


@dataclass(frozen=True)
class Difference:
    """One system's F1 minus another's, on the same sentences."""

    f1: float
    interval: Interval | None
    p_value: float  # two-sided


def f1_interval(counts: Offsets, resamples: int = RESAMPLES, seed: int = 0) -> Interval | None:
    """The percentile bootstrap over sentences, or None if there are too few."""
    if len(counts) < MIN_SENTENCES:
        return None
    return _middle(_f1(_resampled_totals(_units(counts), resamples, seed)))


def paired_test(
    first: Offsets, second: Offsets, resamples: int = RESAMPLES, seed: int = 0
) -> Difference:
    """The second against the first, by swapping the two outputs of sentences at random."""
    units = _units(np.hstack([first, second]))
    totals = units.sum(axis=0)
    observed = float(_gain(totals))
    on_swap = np.roll(units, 3, axis=1) - units
    generator = np.random.default_rng(seed)
    swapped = np.concatenate(
        [
            totals + generator.integers(0, 2, (size, len(units)), np.bool_) @ on_swap
            for size in _batches(resamples)
        ]
    )
    as_extreme = int(np.count_nonzero(np.abs(_gain(swapped)) >= abs(observed) - 1e-9))
    interval = None
    if len(first) >= MIN_SENTENCES:
        interval = _middle(_gain(_resampled_totals(units, resamples, seed)))
    return Difference(observed, interval, (as_extreme + 1) / (resamples + 1))


def _units(counts: Offsets) -> Reals:
    """Sentences, or in a large gold runs of neighbours, so that the cost stops growing."""
    run = -(-len(counts) // MAX_UNITS)
    return np.add.reduceat(counts, np.arange(0, len(counts), run), dtype=np.float64)


def _resampled_totals(units: Reals, resamples: int, seed: int) -> Reals:
    generator = np.random.default_rng(seed)
    totals = []
    for size in _batches(resamples):
        drawn = generator.integers(0, len(units), (size, len(units)))
        drawn += len(units) * np.arange(size)[:, np.newaxis]
        times = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        totals.append(times @ units)
    return np.concatenate(totals)


def _batches(resamples: int) -> Iterator[int]:
    for done in range(0, resamples, _RESAMPLES_AT_ONCE):
        yield min(_RESAMPLES_AT_ONCE, resamples - done)


def _f1(totals: Reals) -> Reals:
    return 200 * totals[..., 2] / (totals[..., 0] + totals[..., 1])


def _gain(totals: Reals) -> Reals:
    return _f1(totals[..., 3:]) - _f1(totals[..., :3])


def _middle(values: Reals) -> Interval:
    low, high = np.quantile(values, [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return float(low), float(high)
