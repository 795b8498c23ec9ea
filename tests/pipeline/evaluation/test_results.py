import pytest

from hancrf.corpora.corpus import Corpus
from hancrf.downloads.catalogue import NamedCorpus
from hancrf.evaluation import score_table
from hancrf.evaluation.benchmark import Benchmark
from hancrf.evaluation.results import evaluate
from hancrf.evaluation.systems import System
from hancrf.interop.provenance import Provenance, TrainingData

GOLD = Corpus.of_spaced_text("绿茶 很 香")


def trained_on(**training):
    return System(
        "m", lambda corpus: corpus, 0, Provenance("standard", training=TrainingData(**training))
    )


@pytest.fixture(scope="module")
def msr(standin):
    return Benchmark.of_files(standin / "gold" / "msr_test_gold.utf8")


def test_published_rows_stand_beside_an_official_model(msr):
    evaluation = evaluate([trained_on(corpus="msr", official=True)], msr)
    header, _, book, best = score_table.rows(evaluation)
    assert [row[header.index("F1")] for row in (book, best)] == ["96.75", "96.4"]
    assert "|data:official|" in evaluation.results[0].signature
    assert "stand-in" not in str(evaluation.as_json())


@pytest.mark.parametrize(
    "training",
    [
        {"corpus": "msr", "official": False},
        {"corpus": "pku", "official": True},
        {"checksum": "0"},
        {},
    ],
)
def test_any_other_model_on_an_official_gold_is_a_stand_in(msr, training):
    evaluation = evaluate([trained_on(**training)], msr)
    assert not evaluation.published
    assert "stand-in" in evaluation.notes[0]


def test_published_rows_need_the_official_gold_too():
    assert not evaluate([trained_on(corpus="msr", official=True)], Benchmark("g", GOLD)).published


def test_a_score_on_training_text_is_flagged(tmp_path):
    demo = NamedCorpus("pku98", tmp_path, tmp_path, tmp_path, False, "")
    benchmark = Benchmark("g", GOLD, frozenset(), corpus=demo)
    for training, is_flagged in [
        ({"checksum": GOLD.checksum()}, True),
        ({"corpus": "pku", "official": True}, True),
        ({"corpus": "pku98", "official": False}, False),
    ]:
        notes = evaluate([trained_on(**training)], benchmark).notes
        assert notes == ["m was trained on this gold's text."] * is_flagged


def test_the_signature_follows_the_gold_and_the_word_list():
    benchmarks = [
        Benchmark("g", GOLD),
        Benchmark("g", Corpus.of_spaced_text("绿茶 很香")),
        Benchmark("g", GOLD, frozenset("茶")),
        Benchmark("another name", GOLD),
    ]
    signatures = [evaluate([trained_on()], each).results[0].signature for each in benchmarks]
    assert len(set(signatures)) == 3
    assert signatures[0] == signatures[3]
