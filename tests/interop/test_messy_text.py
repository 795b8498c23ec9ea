"""Only real HanLP shows what it makes of the two halves of an emoji."""

import pytest

import hancrf
from hancrf.interop.java.bridge import run_hanlp

CUTS = [
    "茶|🍵|和|𠮷",
    "😀|好|👍🏽|，|🇨🇳| |ok|😀|5|❤\ufe0f|茶",
    "他|👩\u200d👩\u200d👧|和|🤷\u200d♀\ufe0f|的|1\ufe0f\u20e3|茶",
    "好|？|他|？？|的|?|ok|?|”|好|?",
]


@pytest.mark.parametrize("preset", ["standard", "accurate"])
def test_no_character_is_cut_in_half(real_hanlp, golden, preset, tmp_path):
    segmenter = hancrf.train(golden / "segmentation" / "train.txt", preset=preset)
    segmenter.save(tmp_path / "m.bin", "hanlp-bin")
    (run,) = run_hanlp([tmp_path / "m.bin"], [cut.replace("|", "") for cut in CUTS])
    assert run.cuts == [cut.split("|") for cut in CUTS]
