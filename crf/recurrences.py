"""The dynamic programs of a linear chain. They see only arrays of scores.

`scores[t, j]` is for label j at position t, and there is at least one position. `edges[t, i, j]`
is for going from label i to label j at position t; a single matrix serves every position.
"""

import math

import numpy as np

from hancrf.crf.support.arrays import Bytes, Ids, Reals
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.simd import Width, exp, filled, highest, load, store, total, where_greater

_LABEL_BITS = 8


@subroutine
def best_prefixes(scores: Reals, edges: Reals, best: Reals, back: Bytes, width: Width) -> None:
    """Viterbi's forward half. `best` may be `scores`. The lower label wins a tie, as in HanLP."""
    # best[t, j] = max over i of best[t-1, i] + edges[t, i, j] + scores[t, j]
    count = len(width)
    stride = count if len(edges) > 1 else 0
    before = load(scores, 0, width)
    store(best, 0, before)
    for t in range(1, len(scores)):
        here = load(scores, t, width)
        # Added in HanLP's order, so that near ties round the same way.
        top = here + load(edges, t * stride, width) + before[0]
        source = filled(scores, 0, width)
        for i in range(1, count):
            candidate = here + load(edges, t * stride + i, width) + before[i]
            source = where_greater(candidate, top, i, source)
            top = where_greater(candidate, top, candidate, top)
        store(best, t, top)
        store(back, t, source)
        before = top


@subroutine
def viterbi(
    scores: Reals, edges: Reals, best: Reals, back: Bytes, path: Bytes, width: Width
) -> None:
    best_prefixes(scores, edges, best, back, width)
    last = len(scores) - 1
    label = 0
    for j in range(1, len(width)):
        label = j if best[last, j] > best[last, label] else label
    for t in range(last, 0, -1):
        path[t] = label
        label = back[t, label]
    path[0] = label


@subroutine
def path_score(scores: Reals, edges: Reals, path: Bytes | Ids) -> float:
    stride = 1 if len(edges) > 1 else 0
    score = 0.0 + scores[0, path[0]]
    for t in range(1, len(scores)):
        score += scores[t, path[t]] + edges[t * stride, path[t - 1], path[t]]
    return score  # type: ignore[no-any-return]


@subroutine
def _exponentiate_edges(edges: Reals, flipped: Reals, length: int, width: Width) -> float:
    """Replace each matrix by exp(matrix - its maximum), and return what a path loses by that."""
    count = len(width)
    removed = 0.0
    for t in range(1 if len(edges) > 1 else 0, len(edges)):
        peak = highest(load(edges, t * count, width))
        for i in range(1, count):
            peak = max(peak, highest(load(edges, t * count + i, width)))
        for i in range(count):
            store(edges, t * count + i, exp(load(edges, t * count + i, width) - peak))
            for j in range(count):
                flipped[t, j, i] = edges[t, i, j]
        removed += peak
    return removed if len(edges) > 1 else removed * (length - 1)


@subroutine
def forward_backward(
    scores: Reals, edges: Reals, flipped: Reals, marginals: Reals, pairs: Reals, width: Width
) -> float:
    """Return log Z and fill `marginals` and `pairs`, using up `scores`, `edges` and `flipped`.

    `pairs` has a matrix for each position, or one for their sum.
    """
    count, length = len(width), len(scores)
    stride = count if len(edges) > 1 else 0
    log_scale = _exponentiate_edges(edges, flipped, length, width)
    for t in range(length):
        row = load(scores, t, width)
        peak = highest(row)
        store(scores, t, exp(row - peak))
        log_scale += peak

    # alpha[t, j] = sum over i of alpha[t-1, i] edges[t, i, j] scores[t, j] / sum(alpha[t-1])
    # Scaling by the previous sum lets the division overlap the matrix product.
    alpha = load(scores, 0, width)
    store(marginals, 0, alpha)
    scale = 1.0
    for t in range(1, length):
        mass = total(alpha)
        here = load(scores, t, width) / mass
        arriving = load(edges, t * stride, width) * alpha[0]
        for i in range(1, count):
            arriving = arriving + load(edges, t * stride + i, width) * alpha[i]
        alpha = arriving * here
        store(scores, t, here)
        store(marginals, t, alpha)
        scale *= mass
        if not 1e-60 < scale < 1e60:
            log_scale, scale = log_scale + math.log(scale), 1.0

    # beta[t-1, i] = sum over j of edges[t, i, j] scores[t, j] beta[t, j]
    mass = total(alpha)
    beta = filled(scores, 1, width) / mass
    pair_stride = count if len(pairs) > 1 else 0
    for i in range(len(pairs) * count):
        store(pairs, i, filled(pairs, 0, width))
    for t in range(length - 1, 0, -1):
        store(marginals, t, alpha * beta)
        onward = load(scores, t, width) * beta
        alpha = load(marginals, t - 1, width)
        beta = load(flipped, t * stride, width) * onward[0]
        for j in range(1, count):
            beta = beta + load(flipped, t * stride + j, width) * onward[j]
        for i in range(count):
            through = load(edges, t * stride + i, width) * alpha[i] * onward
            store(pairs, t * pair_stride + i, load(pairs, t * pair_stride + i, width) + through)
    store(marginals, 0, alpha * beta)
    return log_scale + math.log(scale * mass)


@kernel
def best_paths(scores: Reals, edges: Reals, sources: Ids, paths: Bytes, totals: Reals) -> None:
    """The len(paths) best paths, best first, and their scores: -inf where paths run out."""
    # Viterbi with a sorted list in each cell: list[t, j] merges the lists of position t-1.
    length, count = scores.shape
    wanted = len(paths)
    stride = 1 if len(edges) > 1 else 0
    lists = np.empty((2, count, wanted + 1))
    steps, heads, taken = np.empty(count), np.empty(count), np.empty(count, np.int32)
    for j in range(count):
        for rank in range(wanted + 1):
            lists[0, j, rank] = lists[1, j, rank] = -np.inf if rank else scores[0, j]
    for t in range(1, length + 1):
        ends = t == length  # one more cell, after the last position, merges the whole paths
        before, merged = lists[(t - 1) & 1], lists[t & 1]
        for j in range(1 if ends else count):
            for i in range(count):
                steps[i] = 0.0 if ends else scores[t, j] + edges[t * stride, i, j]
            _merge(before, steps, heads, taken, merged[j, :wanted], sources[t - 1, j])
    for index in range(wanted):
        totals[index] = lists[length & 1, 0, index]
        rank, label = index, 0
        for t in range(length - 1, -1, -1):
            source = sources[t, label, rank]
            rank, label = source >> _LABEL_BITS, source & (1 << _LABEL_BITS) - 1
            paths[index, t] = label


@subroutine
def _merge(
    lists: Reals, steps: Reals, heads: Reals, taken: Ids, merged: Reals, sources: Ids
) -> None:
    """The highest of lists[i, rank] + steps[i], and where each is from. The lower i wins a tie."""
    for i in range(len(steps)):
        heads[i], taken[i] = lists[i, 0] + steps[i], 0
    for rank in range(len(merged)):
        top, source = heads[0], np.uint64(0)
        for i in range(1, len(steps)):  # with no branch, since the winner cannot be predicted
            source = max(source, np.uint64(i * (heads[i] > top)))
            top = max(top, heads[i])
        merged[rank], sources[rank] = top, taken[source] << _LABEL_BITS | np.int64(source)
        taken[source] += 1
        heads[source] = lists[source, taken[source]] + steps[source]
