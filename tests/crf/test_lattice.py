"""The dynamic programs, against enumerating every path. Kernels compile once per label count."""

import itertools
import math

import numpy as np
import pytest

from hancrf.crf.lattice import Lattice
from hancrf.crf.support.errors import HancrfError

COUNT = 3


def enumerate_paths(scores, transitions):
    steps = np.broadcast_to(transitions, (len(scores) - 1, COUNT, COUNT))
    return {
        path: sum(scores[t, label] for t, label in enumerate(path))
        + sum(steps[t, i, j] for t, (i, j) in enumerate(itertools.pairwise(path)))
        for path in itertools.product(range(COUNT), repeat=len(scores))
    }


@pytest.fixture(
    scope="module",
    params=itertools.product(["shared", "varying"], [0, 0.4], [1, 30]),
    ids=lambda case: "{}-forbidden={}-spread={}".format(*case),
)
def cases(request):
    """Random lattices that allow at least one path, each with the scores of all its paths."""
    kind, forbidden, spread = request.param
    random, made = np.random.default_rng(0), []
    while len(made) < 30:
        length = len(made) % 5 + 1
        steps = () if kind == "shared" else (length - 1,)
        arrays = [
            random.normal(0, spread, size) for size in [(length, COUNT), (*steps, COUNT, COUNT)]
        ]
        for array in arrays:
            array[random.random(array.shape) < forbidden] = -np.inf
        paths = enumerate_paths(*arrays)
        if max(paths.values()) > -np.inf:
            made.append((Lattice(*arrays), paths))
    return made


def test_probabilities_are_sums_over_paths(cases):
    for lattice, paths in cases:
        log_partition = np.logaddexp.reduce(list(paths.values()))
        length = len(lattice.scores)
        marginals, pairs = np.zeros((length, COUNT)), np.zeros((length - 1, COUNT, COUNT))
        for path, score in paths.items():
            chance = math.exp(score - log_partition)
            assert lattice.probability(path) == pytest.approx(chance, rel=1e-9, abs=0)
            marginals[range(length), path] += chance
            for t, (i, j) in enumerate(itertools.pairwise(path)):
                pairs[t, i, j] += chance
        assert lattice.log_partition == pytest.approx(log_partition, abs=1e-9)
        np.testing.assert_allclose(lattice.marginals, marginals, rtol=1e-9)
        np.testing.assert_allclose(lattice.pair_marginals, pairs, rtol=1e-9)


def test_viterbi_finds_the_best_path(cases):
    for lattice, paths in cases:
        path, score = lattice.viterbi()
        assert score == pytest.approx(max(paths.values()))
        assert score == pytest.approx(paths[tuple(path)])


@pytest.mark.parametrize("n", [1, 4, 1000])
def test_nbest_lists_the_allowed_paths_in_order(cases, n):
    for lattice, paths in cases:
        expected = sorted((score for score in paths.values() if score > -np.inf), reverse=True)[:n]
        found = {tuple(path): score for path, score in lattice.nbest(n)}
        assert list(found.values()) == pytest.approx(expected)
        assert [paths[path] for path in found] == pytest.approx(expected)


def test_the_textbook_case():
    lattice = Lattice([[1, 0.5], [0.8, 0.5], [0.8, 0.5]], [[[0.6, 1], [1, 0]], [[0, 1], [1, 0.2]]])
    path, score = lattice.viterbi()
    assert ((path + 1).tolist(), score) == ([1, 2, 1], pytest.approx(4.3))
    assert next(score for path, score in lattice.nbest(8) if path[-1] == 1) == pytest.approx(3.9)


def test_the_lower_label_wins_a_tie():
    assert Lattice([[0, 1, 1]] * 3, np.zeros((3, 3))).viterbi()[0].tolist() == [1, 1, 1]


def test_a_long_chain_neither_overflows_nor_underflows():
    random = np.random.default_rng(0)
    scores, transitions = random.normal(500, 20, (3000, COUNT)), random.normal(-900, 20, (3, 3))
    alpha = scores[0]
    for row in scores[1:]:
        alpha = np.logaddexp.reduce(alpha[:, None] + transitions) + row
    lattice = Lattice(scores, transitions)
    assert lattice.log_partition == pytest.approx(np.logaddexp.reduce(alpha), rel=1e-11)
    np.testing.assert_allclose(lattice.marginals.sum(axis=1), 1)


def test_one_position_needs_no_transition():
    lattice = Lattice([[0, 0, 0]], np.full((3, 3), -np.inf))
    assert lattice.log_partition == pytest.approx(math.log(3))


def test_a_lattice_with_no_path_says_so():
    only_repeats = np.where(np.eye(3), 0, -np.inf)
    lattice = Lattice([[0, -np.inf, -np.inf], [-np.inf, 0, 0]], only_repeats)
    assert lattice.nbest(3) == []
    for ask in (lattice.viterbi, lambda: lattice.marginals):
        with pytest.raises(HancrfError, match="every path is forbidden"):
            ask()


@pytest.mark.parametrize(
    ("scores", "transitions", "message"),
    [
        ([0, 0], np.zeros((2, 2)), "position, label"),
        (np.zeros((0, 2)), np.zeros((2, 2)), "at least one position"),
        (np.zeros((2, 2)), np.zeros((2, 2, 2)), "must have shape"),
        (np.zeros((1, 257)), np.zeros((257, 257)), "257 labels"),
        ([[0, np.nan]], np.zeros((2, 2)), "finite or -inf"),
        ([[0, 0]], np.full((2, 2), np.inf), "finite or -inf"),
    ],
)
def test_bad_arrays_are_refused(scores, transitions, message):
    with pytest.raises(HancrfError, match=message):
        Lattice(scores, transitions)


@pytest.mark.parametrize("path", [[0], [0, 3], [-1, 0], [0.5, 1]])
def test_a_bad_path_is_refused(path):
    with pytest.raises(HancrfError, match="2 label numbers from 0 to 2"):
        Lattice(np.zeros((2, 3)), np.zeros((3, 3))).score(path)


@pytest.mark.parametrize("n", [0, 10**9])
def test_nbest_is_bounded(n):
    with pytest.raises(HancrfError, match="ask for 1 to"):
        Lattice(np.zeros((50, 3)), np.zeros((3, 3))).nbest(n)
