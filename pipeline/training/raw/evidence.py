"""What a text and a model's doubts say of each string that the text repeats."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from hancrf.crf.support.arrays import Ids, Reals, Weights
from hancrf.crf.support.jit import kernel
from hancrf.training.raw.repeats import Repeats

LONGEST_WORD = 10

_LEAST_BOUNDED = 0.1  # strings that are cut out less often than this are parts of other words


class Evidence(NamedTuple):
    """For some strings. Shares and costs are means over their occurrences."""

    places: Ids  # of the occurrence that the model is likeliest to cut out
    lengths: Ids
    counts: Ids
    bounded: Weights  # the chance of a cut on both sides
    whole: Weights  # and of none inside
    cost: Weights  # the log-odds of the cuts inside that the model wants, summed
    variety: Reals  # the entropy of the neighbouring character, on the side that has less
    cohesion: Reals  # the pointwise mutual information across the likeliest cut inside


class _Sums(NamedTuple):
    places: Ids
    best_bounded: Weights
    bounded: Weights
    whole: Weights
    cost: Weights
    left_repeats: Weights  # log counts of the string with its neighbour on that side
    right_repeats: Weights
    inner_odds: Weights  # [string, gap]


def evidence_of(levels: Iterator[Repeats], outer_odds: Weights, inner_odds: Weights) -> Evidence:
    """The odds are those of a cut at each gap: beside a string, and inside it."""
    seen, parts = list(islice(levels, 2)), []
    chances = _chances(outer_odds), _chances(inner_odds)
    for longer in islice(levels, LONGEST_WORD - 1):
        own, size = seen[-1], len(seen[-1].counts)
        places, means = np.zeros(size, np.int32), np.zeros((6, size), np.float32)
        sums = _Sums._make([places, *means, np.zeros((size, own.length - 1), np.float32)])
        log_counts = np.log(longer.counts, dtype=np.float32)
        _add_up(own.strings, longer.strings, log_counts, *chances, inner_odds, sums)
        parts.append(_means(sums, seen))
        seen.append(longer)
    return Evidence(*map(np.concatenate, zip(*parts, strict=True)))


def _chances(odds: Weights) -> Weights:
    return 1 / (1 + np.exp(-odds))  # type: ignore[no-any-return]


def _means(sums: _Sums, levels: list[Repeats]) -> Evidence:
    own = levels[-1]
    kept = np.flatnonzero(sums.bounded > _LEAST_BOUNDED * own.counts)
    places, counts = sums.places[kept], own.counts[kept].astype(np.float32)
    splits = 1 + sums.inner_odds[kept].argmax(axis=1)
    by_chance = np.empty(len(kept), np.float32)
    for split in range(1, own.length):
        such = np.flatnonzero(splits == split)
        firsts = levels[split - 1].count_at(places[such])
        seconds = levels[own.length - split - 1].count_at(places[such] + split)
        by_chance[such] = firsts / len(own.strings) * seconds
    neighbours = np.maximum(sums.left_repeats, sums.right_repeats)[kept] / counts
    return Evidence(
        places,
        np.full(len(kept), own.length, np.int32),
        own.counts[kept],
        sums.bounded[kept] / counts,
        sums.whole[kept] / counts,
        sums.cost[kept] / counts,
        np.log(counts) - neighbours,
        np.log(counts / by_chance),
    )


@kernel
def _add_up(
    strings: Ids,
    longer_strings: Ids,
    longer_log_counts: Weights,
    outer_chances: Weights,
    inner_chances: Weights,
    inner_odds: Weights,
    sums: _Sums,
) -> None:
    length = sums.inner_odds.shape[1] + 1
    for at in range(len(strings)):
        string = strings[at]
        if not string:
            continue
        whole = bounded = outer_chances[at] * outer_chances[at + length]
        for gap in range(1, length):
            whole *= 1 - inner_chances[at + gap]
            sums.cost[string] += max(inner_odds[at + gap], 0)
            sums.inner_odds[string, gap - 1] += inner_odds[at + gap]
        sums.bounded[string] += bounded
        sums.whole[string] += whole
        # A sign or a sentence's end counts as a neighbour that is never the same twice.
        sums.left_repeats[string] += longer_log_counts[longer_strings[at - 1]]
        sums.right_repeats[string] += longer_log_counts[longer_strings[at]]
        if bounded > sums.best_bounded[string]:
            sums.best_bounded[string], sums.places[string] = bounded, at
