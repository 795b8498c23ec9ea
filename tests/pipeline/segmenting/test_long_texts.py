"""A text cut in windows must come out as it does whole."""

import random

import pytest

from hancrf.crf.support.arrays import code_points
from hancrf.segmenting import seams

PIECES = [
    *"茶叶绿茶叶绿，。 a7😀",
    "茶" * 150,
    "a" * 200 + "@b.cn",
    "http://a.cn/" + "a,7" * 70,
    "🇨🇳" * 81,
    "e\u0301",
]


def messy_text(seed):
    weights = [40 if len(piece) == 1 else 1 for piece in PIECES]
    return "".join(random.Random(seed).choices(PIECES, weights, k=4000))


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("force", [None, False, True])
def test_windows_give_the_cut_of_the_whole_text(random_model, exact, force, monkeypatch):
    segmenter = random_model.segmenter
    if force is not None:
        segmenter = segmenter.with_dictionary(["茶茶", "茶叶绿", "叶，茶", "绿 a"], force=force)
    texts = [messy_text(0), "茶叶", "", messy_text(1)]
    whole = segmenter.segment_batch(texts, exact)
    monkeypatch.setattr(seams, "WINDOW", 131)
    assert segmenter.segment_batch(texts, exact) == whole
    if force is None or not exact:
        windows = seams.windows_of(*segmenter.cutter, code_points(texts[0]), exact)
        assert len(list(windows)) > 10


@pytest.mark.parametrize("length", [1000, 1001])
def test_a_run_whose_cut_depends_on_its_far_end_has_no_seam(segmenter_of, length, monkeypatch):
    # It makes pairs, and an odd one out can only be 啊.
    weights = {"U:哈": [1, 1, -9, -9], "U:啊": [1, 1, -9, 0]}
    segmenter, text = segmenter_of("U:%x[0,0]", weights), "哈" * 500 + "啊" + "哈" * (length - 500)
    whole = segmenter.segment_batch([text])
    monkeypatch.setattr(seams, "WINDOW", 440)
    assert segmenter.segment_batch([text]) == whole
    assert ("啊" in whole[0]) == (length == 1000)
