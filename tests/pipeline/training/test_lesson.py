from itertools import product

import numpy as np
import pytest

from hancrf.corpora.corpus import Corpus
from hancrf.crf.optimisers.targets import GOLD, PARTIAL, SOFT
from hancrf.training.lesson import UNKNOWN, Lesson
from hancrf.training.long_lines import in_pieces

TEXT = Corpus.of_spaced_text("绿茶 香\n新 茶叶\n很 好喝")


def paths_of(targets, sentence):
    """Each path that the sentence allows, with its share."""
    rows = targets.log_shares[targets.choices[slice(*targets.starts[sentence : sentence + 2])]]
    shares = {
        "".join("BEMS"[label] for label in path): np.exp(
            rows[range(3), path].sum() + targets.log_steps[path[:-1], path[1:]].sum()
        )
        for path in product(range(4), repeat=3)
    }
    return {path: share for path, share in shares.items() if share}


def test_gaps_become_the_paths_that_agree_with_them():
    chances = np.array([1, 0, 1, 1, UNKNOWN, 0, 1, 0.8, 0])
    targets = Lesson.of(TEXT, chances, weight=0.5).targets()
    assert targets.kinds.tolist() == [GOLD, PARTIAL, SOFT]
    assert targets.weights.tolist() == [0.5] * 3
    assert paths_of(targets, 0) == {"BES": 1}
    assert paths_of(targets, 1) == {"SBE": 1, "BME": 1}
    assert paths_of(targets, 2) == pytest.approx({"SBE": 0.8**2, "BME": 0.2**2})


def test_pieces_keep_every_word_and_the_short_lines():
    corpus = Corpus.of_sentences([["绿茶", "香"], ["茶叶"] * 10 + ["长" * 30], ["好"]])
    pieces = in_pieces(corpus, size=6, longest=10)
    assert pieces.words() == corpus.words()
    assert list(map(len, pieces.texts())) == [3, 6, 6, 6, 32, 1]
