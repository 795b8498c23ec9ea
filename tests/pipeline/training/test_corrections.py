"""`--lexicon` and `--fix`. tests/interop/test_presets.py has them in real HanLP."""

from itertools import accumulate, pairwise

import pytest

import hancrf
from hancrf import HancrfError, Segmenter
from hancrf.evaluation.scoring import score
from hancrf.interop.models import exported_size
from hancrf.training.fragment_weights import with_bonuses


@pytest.fixture(scope="module")
def base(text):
    return hancrf.train(text)


def corrected(base, **options):
    log = []
    return hancrf.train(init=base, report=log.append, **options), "\n".join(log)


def spans_of(words):
    return list(pairwise(accumulate(map(len, words), initial=0)))


@pytest.mark.parametrize("option", ["lexicon", "fix"])
@pytest.mark.parametrize("name", ["hanlp-crf.bin", "hanlp-perceptron.bin", "crfpp.model"])
def test_a_word_holds_in_the_export_of_any_model(name, option, golden, tmp_path):
    before, text = hancrf.load(golden / "segmentation" / name), "这个手机性价比很高"
    assert "性价比" not in before.segment(text, exact=True)
    after, log = corrected(before, **{option: ["性价比"]})
    after.save(tmp_path / "m.bin", "hanlp-bin")
    assert "性价比" in hancrf.load(tmp_path / "m.bin").segment(text, exact=True)
    assert log.startswith("1 of 1 ")


@pytest.mark.parametrize("preset", ["standard", "classic", "perceptron"])
def test_new_words_are_kept_whole_with_a_corpus_or_without(preset, text, gold):
    known = set(text.words())
    new = [word for word in sorted(set(gold.words()) - known) if len(word) > 1]
    plain = hancrf.train(text, preset=preset)
    models = plain, hancrf.train(text, preset=preset, lexicon=new), corrected(plain, lexicon=new)[0]
    singles = {word for word in gold.words() if len(word) == 1}
    recalls = [score(gold, each.cut_corpus(gold), known | singles).oov_recall for each in models]
    assert recalls[0] < 80
    assert min(recalls[1:]) > 93


def test_wrong_cuts_hold_in_their_sentences_and_harm_no_other_text(base, gold):
    seen, other = gold.take(slice(200)), gold.take(slice(200, None))
    wrong = []
    for words, cut in zip(seen, base.cut_corpus(seen), strict=True):
        spans, found = spans_of(words), set(spans_of(cut))
        if missed := [at for at, span in enumerate(spans) if span not in found]:
            around = slice(max(missed[0] - 1, 0), missed[0] + 2)
            wrong.append(("".join(words), words[around], set(spans[around])))
    fixed, _ = corrected(base, fix=[words for _, words, _ in wrong])
    assert len(wrong) > 100
    assert all(fixed.segment("".join(words), exact=True) == words for _, words, _ in wrong)
    assert sum(spans <= set(fixed.spans(text, True)) for text, _, spans in wrong) > 0.97 * len(
        wrong
    )
    assert score(other, fixed.cut_corpus(other)).f1 > score(other, base.cut_corpus(other)).f1 - 0.05


def test_a_longer_fix_overrules_a_shorter_one_and_an_entry(base):
    fixed, _ = corrected(base, lexicon=["青岚", "岚茶馆"], fix=["青 岚 茶", "岚 茶馆"])
    cuts = fixed.segment_batch(["青岚", "青岚茶", "岚茶馆"], exact=True)
    assert cuts == [["青岚"], ["青", "岚", "茶"], ["岚", "茶馆"]]


def test_a_common_pair_is_not_cut_everywhere_and_the_user_is_told(base):
    fixed, log = corrected(base, fix=["国 家"])
    assert fixed.segment("国家", exact=True) == ["国", "家"]
    assert "国家" in fixed.segment("我们的国家很大", exact=True)
    assert "'国/家' holds only alone" in log


def test_words_that_mix_scripts_hold_in_the_default_cut_too(base):
    fixed, log = corrected(base, lexicon=["维生素B12", "b超"], fix=["青&岚 茶"])
    assert "by the safeguards" not in log
    for exact in (False, True):
        words = fixed.segment("做B超，吃维生素B12，喝青&岚茶", exact)
        assert {"B超", "维生素B12", "青&岚"} <= set(words)
        assert fixed.segment("这是B的", exact) == ["这", "是", "B", "的"]


def test_what_does_not_hold_is_listed(base):
    _, log = corrected(base, lexicon=["Green Tea"], fix=["青 岚茶", "青岚 茶"])
    assert "1 of 1 entries hold" in log
    assert "'Green Tea' is cut as 'Green/Tea' by the safeguards" in log
    assert "1 of 2 fixes hold" in log
    assert "'青/岚茶' is cut as '青岚/茶'" in log


def test_a_frequency_of_zero_takes_a_word_out(base, tmp_path):
    (tmp_path / "words").write_text("人民 0\n", "utf-8")
    assert "人民" in base.segment("中国人民的生活")
    assert "人民" not in corrected(base, lexicon=tmp_path / "words")[0].segment("中国人民的生活")


def test_templates_are_added_only_for_what_needs_them(base):
    count = len(base.model.templates)
    assert len(corrected(base, lexicon=["青岚"])[0].model.templates) == count
    assert len(corrected(base, lexicon=["青岚茶"])[0].model.templates) == count + 3


def test_bonuses_can_be_given(base):
    cut = lambda bonus: Segmenter(with_bonuses(base, ["的问题"], [bonus])).segment("他的问题")  # noqa: E731
    assert (cut(0.1), cut(40)) == (["他", "的", "问题"], ["他", "的问题"])


def test_the_size_is_kept_with_a_corpus_and_checked_without(base, text):
    small = hancrf.train(text, fix=["性价比"], max_size=300_000)
    assert exported_size(small.model) <= 300_000
    assert small.segment("性价比", exact=True) == ["性价比"]
    with pytest.raises(HancrfError, match="cannot be dropped without the corpus"):
        corrected(base, fix=["性价比"], max_size=exported_size(base.model))


def test_the_command_reads_several_files_and_keeps_the_models_record(base, run, tmp_path):
    base.save(tmp_path / "base")
    lines = "\ufeff# wrong cuts\r\n性价比\t性 价 比\t3\r\n\r\n商品\u3000和服  务\r\n"
    for name, content in (("a", lines), ("b", "青 岚茶"), ("c", "云雾茶 3 n"), ("d", "雪芽茶")):
        (tmp_path / name).write_bytes(content.encode())
    options = "--init base --fix a --fix b --lexicon c --lexicon d -o fixed"
    log = run("train", *options.split(), cwd=tmp_path).stderr
    assert "2 of 2 entries hold" in log
    assert "3 of 3 fixes hold" in log
    fixed = hancrf.load(tmp_path / "fixed")
    assert fixed.segment("商品和服务") == ["商品", "和服", "务"]
    assert fixed.model.metadata.keys() - base.model.metadata.keys() == {"fix", "lexicon", "init"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give a corpus"),
        ({"fix": []}, "no fixes"),
        ({"fix": ["商品/和/服务"]}, "slashes"),
        ({"fix": ["茶 " * 1001]}, "1,000 characters"),
        ({"fix": [None]}, "must be a str"),
        ({"fix": ["绿茶"], "dev": [["绿茶"]]}, "need a corpus"),
    ],
)
def test_what_cannot_be_used_is_refused(options, message, base):
    with pytest.raises(HancrfError, match=message):
        hancrf.train(init=base, **options)
