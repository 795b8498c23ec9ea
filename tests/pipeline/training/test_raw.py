"""Learning from raw text: on a domain made here, and on the real ones' dev text."""

import random
from collections import Counter
from itertools import islice

import numpy as np
import pytest

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.raw_text import read_raw
from hancrf.corpora.reading import read_corpus
from hancrf.corpora.word_lists import read_words
from hancrf.evaluation.scoring import score
from hancrf.interop.models import exported_size
from hancrf.segmenting.gap_odds import gap_odds
from hancrf.training.raw.repeats import repeats_of

TERMS = ["青岚茶", "茶多酚", "焙火香", "表没食子儿茶素", "维生素B12", "岩韵"]
FRAMES = ["{}是{}的{}。", "{}有{}，{}很好。", "我们把{}和{}放在{}里。", "这种{}比{}更像{}。"]


def f1(segmenter, gold):
    return score(gold, segmenter.cut_corpus(gold)).f1


@pytest.fixture(scope="module")
def base(text):
    return hancrf.train(text)


@pytest.fixture(scope="module")
def raw(pku98, tmp_path_factory):
    """News that the model has not seen, with the terms put in place of some of its words."""
    pick, lines = random.Random(0), []
    for words in pku98[0].take(slice(5000, 5600)):
        lines.append("".join(pick.choice(TERMS) if pick.random() < 0.01 else w for w in words))
    path = tmp_path_factory.mktemp("raw") / "raw.txt"
    path.write_text("\n".join(lines), "utf-8")
    return path


def kept_whole(segmenter):
    texts = [frame.format(*terms) for frame in FRAMES for terms in (TERMS[:3], TERMS[3:])]
    words = Counter(word for text in texts for word in segmenter.segment(text, exact=True))
    return sum(words[term] for term in TERMS) / (3 * len(texts))


def test_repeats_are_counted_as_by_hand():
    pick = random.Random(0)
    text = Corpus.of_sentences(["".join(pick.choices("茶叶香，", k=30))] for _ in range(20))
    levels = repeats_of(text.characters, text.starts, text.characters != ord("，"))
    for level in islice(levels, 1, 8):
        strings = [line[at : at + level.length] for line in text.texts() for at in range(30)]
        counts = Counter(each for each in strings if len(each) == level.length and "，" not in each)
        found = level.count_at(np.arange(len(strings)))
        assert found.tolist() == [max(counts[each], 1) for each in strings]


def test_the_odds_of_gaps_match_all_cuts_summed(base):
    line = "商品和服务很好"
    cuts = base.nbest(line, 100)
    chances = [
        sum(p for words, p in cuts if at in np.cumsum(list(map(len, words))))
        for at in range(1, len(line))
    ]
    odds = gap_odds(base.cutter.tables, Corpus.of_sentences([["茶"], [line]]), threads=2)
    np.testing.assert_allclose(1 / (1 + np.exp(-odds[2:-1])), chances, atol=1e-5)


def test_discover_writes_a_word_list_with_the_terms_near_its_top(run, base, raw, tmp_path):
    base.save(tmp_path / "m.hancrf")
    run("discover", "-m", tmp_path / "m.hancrf", raw, "-o", tmp_path / "words.tsv")
    rows = [line.split("\t") for line in (tmp_path / "words.tsv").read_text("utf-8").splitlines()]
    words, text = read_words(tmp_path / "words.tsv"), "\n".join(read_raw(raw).texts())
    assert words == [word for word, *_ in rows[1:]]
    assert set(TERMS[:-1]) <= set(words[:60])  # the model keeps the last one whole already
    scores = [float(score) for _, _, score, _ in rows[1:]]
    assert scores == sorted(scores, reverse=True)
    for word, count, _, example in rows[1:20]:
        assert word in example
        assert int(count) == text.count(word)


@pytest.mark.parametrize("preset", ["standard", "accurate", "classic"])
def test_a_corpus_and_raw_text_give_an_export_that_knows_the_terms(
    text, gold, raw, preset, tmp_path
):
    lines, before = [], hancrf.train(text, preset=preset)
    hancrf.train(text, preset=preset, raw=raw, report=lines.append).save(tmp_path / "cws.bin")
    after = hancrf.load(tmp_path / "cws.bin")
    assert kept_whole(before) < 0.6 < 0.7 < kept_whole(after)
    assert f1(after, gold) > f1(before, gold) - 0.05
    assert any("new words, such as" in line for line in lines)
    assert any("% of the raw text's words are now cut differently" in line for line in lines)


def test_raw_text_combines_with_a_model_fixes_a_lexicon_and_a_few_sentences(base, gold, raw):
    options = {"init": base, "raw": raw, "fix": ["焙火 香"], "lexicon": ["金骏眉"]}
    for corpus in (None, gold.take(slice(20))):
        adapted = hancrf.train(corpus, **options)
        words = adapted.segment("金骏眉有焙火香和茶多酚", exact=True)
        assert words == ["金骏眉", "有", "焙火", "香", "和", "茶多酚"]
        assert adapted.model.metadata["raw"]


@pytest.mark.parametrize("name", ["hanlp-crf.bin", "hanlp-perceptron.bin", "crfpp.model"])
def test_other_people_s_models_learn_with_no_corpus(golden, raw, name, tmp_path):
    before = hancrf.load(golden / "segmentation" / name)
    hancrf.train(init=before, raw=raw).save(tmp_path / "cws.bin")
    assert kept_whole(hancrf.load(tmp_path / "cws.bin")) > kept_whole(before) + 0.1


@pytest.mark.parametrize("line", ["茶", "茶，茶。茶！", "绿茶很香。"])
def test_raw_text_with_nothing_to_find_changes_no_cut(base, text, gold, line, tmp_path):
    (tmp_path / "raw.txt").write_text(line, "utf-8")
    for options in ({"init": base}, {"corpus": text}):
        adapted = hancrf.train(raw=tmp_path / "raw.txt", **options)
        assert list(adapted.cut_corpus(gold)) == list(base.cut_corpus(gold))


def test_ctrl_c_while_learning_raw_text_keeps_the_corpus_s_model(base, text, raw):
    def press_ctrl_c(line):
        if line.startswith("looking for"):
            raise KeyboardInterrupt

    with pytest.raises(hancrf.Interrupted) as caught:
        hancrf.train(text, raw=raw, report=press_ctrl_c)
    assert np.array_equal(caught.value.segmenter.model.state_weights, base.model.state_weights)


def test_max_size_counts_what_raw_text_adds(text, raw):
    assert exported_size(hancrf.train(text, raw=raw, max_size=1_500_000).model) <= 1_500_000


@pytest.mark.parametrize("domain", ["dermatology", "novel"])
def test_real_domains_gain_and_news_loses_nothing(shared, pku98, standard, domain):
    folder = shared / "data" / "domains" / domain
    dev, news = read_corpus(folder / "dev.txt"), pku98[1]
    for options in ({"corpus": pku98[0]}, {"init": standard}):
        adapted = hancrf.train(raw=folder / "raw.txt.gz", **options)
        assert f1(adapted, dev) > f1(standard, dev) + 2.5
        assert f1(adapted, news) > f1(standard, news) - 0.1
