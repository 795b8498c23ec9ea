"""The whole path, from the options to the model."""

import subprocess
import sys

import pytest

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.evaluation.benchmark import Benchmark
from hancrf.evaluation.results import evaluate
from hancrf.evaluation.scoring import score
from hancrf.evaluation.systems import System
from hancrf.interop.models import exported_size
from hancrf.interop.provenance import Provenance, TeacherRecord
from hancrf.training.teacher.asking import Taught


@pytest.fixture
def raw(new_text, tmp_path):
    path = tmp_path / "raw.txt"
    path.write_text("\n".join(new_text.texts()) + "\n我的 😀 ＡＢＣ商品", "utf-8")
    return path


@pytest.fixture
def teach(extra, raw, monkeypatch):
    """Train with a teacher that gives these sentences."""

    def train(corpus, labelled, **options):
        text = Corpus.of_sentences(labelled)
        taught = Taught(text, 20.0 * text.begins_word - 10, TeacherRecord("given"))
        monkeypatch.setattr("hancrf.training.segmenter_trainer.ask", lambda *arguments: taught)
        return hancrf.train(corpus, raw=raw, teacher="given", **options)

    return train


@pytest.mark.parametrize("preset", ["standard", "accurate", "classic", "perceptron"])
def test_the_teacher_brings_new_words_and_the_corpus_has_the_last_word(teach, corpus, preset):
    labelled = [["我", "在", "蝴", "蝶", "的", "图书", "馆", "研究", "翩跹舞姿", "。"]] * 30
    student = teach(corpus, labelled, preset=preset)
    assert student.segment("我在图书馆研究翩跹舞姿。") == [
        "我",
        "在",
        "图书馆",
        "研究",
        "翩跹舞姿",
        "。",
    ]


def test_a_size_limit_prunes_what_was_taught_too(teach, corpus, shared):
    labelled = read_corpus(shared / "data" / "ud" / "zh_gsdsimp-ud-dev.conllu")
    whole = teach(corpus, labelled)
    limit = exported_size(whole.model) // 4
    small = teach(corpus, labelled, max_size=limit)
    assert limit // 2 < exported_size(small.model) <= limit
    assert score(labelled, small.cut_corpus(labelled)).f1 > 80


def test_the_model_of_init_is_kept(teach, corpus, new_text):
    base = hancrf.train([["魑魅魍", "魉", "饕餮"], ["饕餮", "魑魅魍", "魉"]] * 20)
    assert teach(corpus, new_text, init=base).segment("魑魅魍魉饕餮") == ["魑魅魍", "魉", "饕餮"]


def test_the_command_names_its_teacher_and_another_preset_reuses_it(
    run, tiny, corpus, new_text, raw, tmp_path, monkeypatch
):
    text, model = tmp_path / "corpus.txt", tmp_path / "model.hancrf"
    text.write_text(corpus.spaced_text(), "utf-8")
    options = ("--raw", raw, "--teacher", tiny, "--teacher-layers", 1, "--teacher-characters", 900)
    said = run("train", text, *options, "-o", model).stderr
    assert "to tune and" in said and "held out" in said
    made = Provenance.of(hancrf.load(model).model.metadata)
    assert made.teacher.layers == 1 and 900 <= made.teacher.model_labelled_characters < 960
    assert made.teacher.name.startswith("tiny")
    inspected = run("inspect", model).stdout
    assert made.teacher.name in inspected and made.raw in inspected

    monkeypatch.delattr("hancrf.training.teacher.teacher.Tuning")
    monkeypatch.delattr("hancrf.training.teacher.teacher.Labeller")
    other = hancrf.train(
        text, preset="accurate", raw=raw, teacher=tiny, teacher_layers=1, teacher_characters=900
    )
    evaluation = evaluate([System.of_segmenter("ours", other)], Benchmark("gold", new_text))
    (result,) = evaluation.results
    assert result.score.f1 > 99
    assert f"raw:{made.raw}|teacher:{made.teacher.name}@{made.teacher.checksum}" in result.signature
    assert any("open-track" in note for note in evaluation.notes)


def test_the_real_encoder_learns_from_a_few_sentences(extra, shared, tmp_path):
    corpus = read_corpus(shared / "data" / "ud" / "zh_gsdsimp-ud-dev.conllu").take(slice(80))
    (tmp_path / "raw.txt").write_text("他在 Ｇoogle 用😀和𠮷写了" + "很长的句子" * 150, "utf-8")
    real = {"teacher": "google-bert/bert-base-chinese", "teacher_layers": 1}
    student = hancrf.train(corpus, raw=tmp_path / "raw.txt", threads=1, **real)
    assert Provenance.of(student.model.metadata).teacher.held_out_f1 > 55


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"teacher": "a", "teacher_minutes": 0}, "--teacher-minutes must be a number above 0"),
        ({"teacher": "a", "teacher_minutes": float("nan")}, "must be a number above 0"),
        ({"teacher_layers": 4}, "--teacher-layers needs a --teacher"),
        ({"teacher": "a"}, "--raw"),
    ],
)
def test_options_that_cannot_work_are_refused(extra, corpus, options, message):
    with pytest.raises(hancrf.HancrfError, match=message):
        hancrf.train(corpus, **options)


def test_without_the_extra_only_the_teacher_is_missing():
    script = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "onnx", "onnxruntime"]))
import hancrf
corpus = [["商品", "和", "服务"]] * 9
hancrf.train(corpus)
hancrf.train(corpus, raw="raw.txt", teacher="a")
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stderr.strip().endswith("pip install 'hancrf[teacher]'")
