"""What is scored here is what real HanLP serves."""

import hancrf
from hancrf.interop.java.bridge import run_hanlp
from hancrf.interop.recognition import bin_beside


def test_every_preset_cuts_the_same_in_hanlp(real_hanlp, golden, standin, tmp_path):
    corpus = golden / "segmentation" / "train.txt"
    lines = (standin / "testing" / "msr_test.utf8").read_text("utf-8").split()[:500]
    segmenters = [hancrf.train(corpus, preset=name) for name in ("classic", "standard", "accurate")]
    segmenters.append(hancrf.train([["绿茶", "很", "香"]], init=segmenters[-1], lexicon=["好喝"]))
    foreign = golden / "segmentation" / "hanlp-crf.bin"
    segmenters.append(hancrf.train([["山洪", "如", "猛虎", "下山"]] * 5, init=foreign))
    words, fixes = ["性价比", "Green Tea"], ["国 家", "商品 和服 务"]
    for init in (segmenters[1], foreign):
        segmenters.append(hancrf.train(init=init, lexicon=words, fix=fixes))
        cuts = [[word] for word in words] + [fix.split() for fix in fixes]
        assert segmenters[-1].segment_batch(map("".join, cuts), exact=True) == cuts
    lines += ["山洪如猛虎下山", *map("".join, cuts)]
    files, expected = [], []
    for index, segmenter in enumerate(segmenters):
        text, binary = tmp_path / f"{index}.txt", tmp_path / f"{index}.bin"
        segmenter.save(text, "hanlp")
        bin_beside(text).rename(binary)
        files += [text, binary]
        expected += [segmenter.segment_batch(lines, exact=True)] * 2
    assert [run.cuts for run in run_hanlp(files, lines)] == expected
