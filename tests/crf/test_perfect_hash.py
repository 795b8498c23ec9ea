import numpy as np
import pytest

from hancrf.crf.support.jit import kernel
from hancrf.crf.support.perfect_hash import find, find_all, number_pairs


@kernel
def look_up(table, parents, symbols, singly, together, values):
    find_all(table, parents, symbols, together, values, 1)
    for at in range(len(singly)):
        singly[at] = find(table, parents[at], symbols[at])


@pytest.mark.parametrize("count", [0, 1, 2, 7, 100, 50_000])
def test_it_agrees_with_a_dict(count):
    draw = np.random.default_rng(count).integers
    pairs = draw(1, 3 + int(count**0.5), (2, count), np.int32)
    pairs[:, :1] = 2**31 - 1
    table, ids = number_pairs(*pairs)
    expected = dict(zip(zip(*pairs.tolist(), strict=True), ids.tolist(), strict=True))
    assert len(set(ids.tolist()) - {0}) == len(expected)

    asked = np.hstack([pairs, draw(0, 5 + int(count**0.5), (2, 1000), np.int32)])
    singly, together = np.empty((2, asked.shape[1]), np.int32)
    look_up(table, *asked, singly, together, np.zeros(1, np.float32))
    wanted = [expected.get(pair, 0) for pair in zip(*asked.tolist(), strict=True)]
    assert singly.tolist() == together.tolist() == wanted
