"""Training parts of speech and entities."""

import json

import numpy as np
import pytest

import hancrf
from hancrf.corpora.reading import read_tagged_corpus
from hancrf.corpora.tagged_corpus import Compound
from hancrf.crf.tagger import Tagger
from hancrf.evaluation.tag_scoring import EntityScore, score_tagger
from hancrf.interop.hanlp.char_table import known_tables
from hancrf.interop.models import exported_size
from hancrf.interop.tasks import PARTS_OF_SPEECH
from hancrf.training.tagging.labels import tag_labels
from hancrf.training.tagging.lesson import TaggingLesson
from hancrf.training.tagging.traits import Trait, trait_values
from hancrf.training.tagging.word_keys import WordKeys


def pairs(*lines):
    return [[token.split("/") for token in line.split()] for line in lines]


@pytest.fixture(scope="module")
def news(shared):
    """Training text and a gold, with compounds."""
    folder = shared / "data" / "entities"
    return [read_tagged_corpus(folder / f"{name}.txt.gz") for name in ("train", "gold")]


@pytest.fixture(scope="module")
def recognizer(news):
    return hancrf.train(news[0], task="ner")


def test_entities_are_found_far_better_than_by_hanlps_recipe(news, recognizer):
    assert score_tagger(recognizer, news[1]).headline > 72


def test_a_model_fits_its_size_and_keeps_what_matters(news, recognizer):
    small = hancrf.train(news[0], task="ner", max_size=500_000)
    assert 450_000 < exported_size(small.model) <= 500_000 < exported_size(recognizer.model)
    assert score_tagger(small, news[1]).headline > 70


def main_label(words):
    return (words.labels[:, 0],)


def test_a_word_is_known_only_from_other_blocks():
    words, labels = np.array([0, 1] * 9 + [0, 2]), np.array([0, 1] * 9 + [1, 0], np.int32)
    values = trait_values([Trait(main_label)], words, labels, np.zeros(3, np.int32))
    assert values.is_new.tolist() == [False] * 19 + [True]
    assert (values.of_tokens[:19] == values.of_words[words[:19]]).all()
    assert values.of_words[0] == values.of_words[2] != values.of_words[1]


def test_folding_keeps_the_scores_that_training_saw(toy_tagged):
    """Every block has every word here, and `main_label` is the same seen from any."""
    corpus = read_tagged_corpus([toy_tagged] * 10)
    lesson = TaggingLesson.of(corpus, PARTS_OF_SPEECH, *tag_labels(corpus, None))
    keys = WordKeys(lesson, PARTS_OF_SPEECH.templates, [Trait(main_label, (-1, 0, 1))], 1)
    weights = np.random.default_rng(0).normal(size=keys.data.shape).astype(np.float32)
    weights[: len(lesson.label_names)] = 0
    scores, _ = Tagger(keys.model(weights, 0.0)).scores(lesson.normalised)
    np.testing.assert_allclose(
        scores, weights[keys.data.states.reshape(keys.data.lines, -1)].sum(axis=1), atol=1e-5
    )


def test_words_are_known_as_written_and_under_each_of_hanlps_tables():
    lines = ["猛烈/a ，/ns 拾起/v ＡＢ/d", "绿茶/n 红茶/n 咖啡/n 白水/n 果汁/n"]
    tagger = hancrf.train(pairs(*lines) * 5, task="pos")
    written = "猛烈 ， 拾起 ＡＢ"
    spellings = {"".join(chr(table[ord(c)]) for c in written) for table in known_tables().values()}
    assert len(spellings) == 3
    for spelling in (written, *spellings):
        assert [tagger.tag([word])[0] for word in spelling.split()] == ["a", "ns", "v", "d"]


@pytest.mark.parametrize("preset", ["standard", "classic"])
def test_continuing_learns_new_tags_and_keeps_the_old(toy_models, preset):
    lesson = pairs("绿茶/n 三/m 很/d 好/a") * 12
    tagger = hancrf.train(lesson, task="pos", preset=preset, init=toy_models[1])
    assert tagger.tag(["绿茶", "三", "很", "好"]) == ["n", "m", "d", "a"]
    assert tagger.tag(["中央", "电台", "说", "北京"]) == ["n", "n", "v", "ns"]


def test_continuing_learns_an_entity_and_keeps_the_others(news, recognizer, tmp_path):
    words, tags = ["青岚", "茶园", "很", "美"], ["n", "n", "d", "a"]
    (tmp_path / "new.txt").write_text("[青岚/n 茶园/n]ns 很/d 美/a\n" * 5, "utf-8")
    continued = hancrf.train(tmp_path / "new.txt", task="ner", init=recognizer)
    assert recognizer.recognize(words, tags) == ["O"] * 4
    assert continued.recognize(words, tags) == ["B-ns", "E-ns", "O", "O"]
    assert score_tagger(continued, news[1]).headline > 68


def test_entity_types_are_the_users(toy_tagged, tmp_path):
    own = tmp_path / "own.txt"
    own.write_text(toy_tagged.read_text("utf-8").replace("]nt", "]ORG"), "utf-8")
    assert hancrf.train(own, task="ner").types == ["ORG"]
    lines = []
    assert hancrf.train([own, toy_tagged], task="ner", report=lines.append).types == [
        "nr",
        "ns",
        "nt",
    ]
    assert "left out, unless --entities names them: 10 ORG" in lines
    assert hancrf.train([own, toy_tagged], task="ner", entities="ORG, nt,ns").types == [
        "ORG",
        "ns",
        "nt",
    ]


def test_ctrl_c_keeps_the_tagger_so_far(toy_tagged):
    def interrupt(step):
        if step.done == 2:
            raise KeyboardInterrupt

    with pytest.raises(hancrf.Interrupted) as stop:
        hancrf.train(toy_tagged, task="pos", progress=interrupt)
    assert stop.value.tagger.tag(["绿茶", "很", "香"]) == ["n", "d", "a"]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"task": "tags"}, "unknown task"),
        ({"task": "pos", "preset": "accurate"}, "standard or classic"),
        ({"task": "pos", "lexicon": ["茶"]}, "--lexicon is for segmenters"),
        ({"task": "pos", "entities": "nt"}, "needs --task ner"),
        ({"task": "ner", "entities": "nt,org"}, "no entity of type org; .* are: nt"),
        ({"task": "pos", "max_size": 10}, "raise --max-size"),
    ],
)
def test_refusals(toy_tagged, options, reason):
    with pytest.raises(hancrf.HancrfError, match=reason):
        hancrf.train(toy_tagged, **options)


def test_a_corpus_with_no_compounds_teaches_entities_of_one_word():
    said = []
    recognizer = hancrf.train(pairs("北京/ns 很/d 好/a"), task="ner", report=said.append)
    assert recognizer.recognize(["北京", "好"], ["ns", "a"]) == ["S", "O"]
    assert any("only entities of one word" in line for line in said)
    with pytest.raises(hancrf.HancrfError, match="no entity to learn from"):
        hancrf.train(pairs("绿茶/n 很/d 好/a"), task="ner")


def test_entity_scores_by_hand():
    gold = [Compound(0, 2, "nt"), Compound(3, 5, "nt"), Compound(6, 8, "ns")]
    score = EntityScore.of(gold, [Compound(0, 2, "nt"), Compound(6, 8, "nr")]).by_type
    assert score == {"nr": (0, 1, 0), "ns": (0, 0, 1), "nt": (1, 1, 2), "avg.": (1, 2, 3)}
    assert score["avg."].rates() == pytest.approx((50, 100 / 3, 40))


def test_the_commands_train_and_score(toy_tagged, run, tmp_path):
    model, gold, template = (tmp_path / name for name in ("pos.txt", "gold.txt", "template"))
    gold.write_text("绿茶/n 很/d 香/v 红茶/n\n", "utf-8")
    template.write_text("U0:%x[0,0]\nU1:%x[0,3]\nB\n")
    options = ("--task", "pos", "--template", template, "--dev", gold)
    assert "dev accuracy 75.00" in run("train", toy_tagged, *options, "-o", model).stderr
    printed = run("eval", "-m", model, gold, "--train", toy_tagged, "--json").stdout
    scores = json.loads(printed)["results"][0]["scores"]
    counts = {name: (each["right"], each["words"]) for name, each in scores.items()}
    assert counts == {"all": (3, 4), "known": (2, 3), "unknown": (1, 1)}
