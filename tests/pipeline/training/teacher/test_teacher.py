import shutil

import numpy as np
import pytest

from hancrf.corpora.corpus import Corpus
from hancrf.crf.support.arrays import code_points
from hancrf.crf.support.errors import HancrfError
from hancrf.training.teacher.clauses import batches_of, clauses_of

pytestmark = pytest.mark.usefixtures("extra")


@pytest.fixture
def make(tiny, corpus):
    from hancrf.training.teacher.encoder import Encoder
    from hancrf.training.teacher.teacher import Teacher

    def make_teacher(name=tiny, text=corpus, layers=2, minutes=None, report=lambda line: None):
        return Teacher(Encoder(name, layers), text, minutes, 1, report)

    return make_teacher


def count_calls(monkeypatch, method, fail_at=None):
    """`method` is such as "tuning.Tuning._step". It may raise what Ctrl-C does at one call."""
    module, owner, name = method.split(".")
    owner = getattr(pytest.importorskip(f"hancrf.training.teacher.{module}"), owner)
    original, calls = getattr(owner, name), []

    def counted(self, *arguments):
        calls.append(arguments)
        if len(calls) == fail_at:
            raise KeyboardInterrupt
        return original(self, *arguments)

    monkeypatch.setattr(owner, name, counted)
    return calls


def test_every_character_keeps_its_place(make, new_text, monkeypatch):
    monkeypatch.setattr("hancrf.training.teacher.tuning._RATE", 3e-3)  # it starts from nothing
    teacher = make()
    teacher.tune(0)
    odd = ["😀", "\u200b", "\u0301", "𠮷", "Ａ", "ﬃ", "\x00", "\ufffd", "[", "\ud800"]
    words = [word for sentence in new_text for word in sentence if word not in "，。"]
    text = Corpus.of_sentences([words[:500], *([each, "圖書館", "商品", each] for each in odd)])
    cuts = teacher.cut(text).begins_word
    is_known = ~np.isin(text.characters, code_points("".join(odd)))
    is_known[1:] &= is_known[:-1].copy()
    assert np.array_equal(cuts[is_known], text.begins_word[is_known])


def test_eight_bits_and_padding_change_little(tiny, new_text):
    import torch

    from hancrf.training.teacher.encoder import Encoder
    from hancrf.training.teacher.inference import Labeller

    encoder, text = Encoder(tiny, 2), new_text.take(slice(30))
    odds, tokens = Labeller(encoder, 1).odds(text), encoder.tokens_of(text.characters)
    for row in batches_of(text.starts, encoder.longest_row, 1):
        exact = encoder.network(*map(torch.from_numpy, encoder.inputs(tokens, row))).detach()
        assert odds[row.positions[row.is_judged]] == pytest.approx(
            exact.numpy()[row.is_judged], abs=0.08
        )


def test_a_stopped_tuning_goes_on_to_the_same_weights(make, corpus, monkeypatch, data_folder):
    monkeypatch.setattr("hancrf.training.teacher.tuning._SECONDS_PER_CHECKPOINT", 0)
    text = corpus.take(slice(100))
    steps = count_calls(monkeypatch, "tuning.Tuning._step")
    whole = make(text=text)
    whole.tune(0)
    expected, count = whole.store.weights.read_bytes(), len(steps)
    shutil.rmtree(data_folder)

    steps = count_calls(monkeypatch, "tuning.Tuning._step", fail_at=6)
    with pytest.raises(KeyboardInterrupt):
        make(text=text).tune(0)
    make(text=text).tune(0)
    assert len(steps) == count + 1
    assert whole.store.weights.read_bytes() == expected
    assert not whole.store.checkpoint.exists()


def test_no_clause_is_labelled_twice(make, corpus, new_text, monkeypatch):
    monkeypatch.setattr("hancrf.training.teacher.teacher._SECONDS_PER_CHUNK", 0.01)
    clauses = Corpus.of_sentences([text] for text in sorted(set(clauses_of(new_text).texts())))
    make().tune(0)
    chunks = count_calls(monkeypatch, "inference.Labeller.odds", fail_at=2)
    with pytest.raises(KeyboardInterrupt):
        make().label(clauses)
    cut, odds = make().label(clauses)
    del chunks[1]
    assert sorted(text for (chunk,) in chunks for text in chunk.texts()) == clauses.texts()

    count, picks = len(chunks), np.array([7, 300, 7, 2])
    again, again_odds = make().label(clauses.take(picks))
    assert len(chunks) == count and list(again) == list(cut.take(picks))
    assert np.array_equal(again_odds[-3:], odds[clauses.starts[3] - 3 : clauses.starts[3]])


def test_the_store_follows_content_and_not_names(make, tiny, corpus, save_encoder, tmp_path):
    copy = str(shutil.copytree(tiny, tmp_path / "copy"))
    store = make().store
    assert make(copy).store == make(layers=12).store == store
    recut = Corpus(corpus.characters, np.ones_like(corpus.begins_word), corpus.starts)
    others = [make(save_encoder(copy, seed=1)), make(layers=1), make(text=recut)]
    assert len({store, *(each.store for each in others)}) == 4


def test_a_time_limit_cuts_both_jobs_short_and_gives_the_same_again(make, new_text, monkeypatch):
    steps = count_calls(monkeypatch, "tuning.Tuning._step")
    lines, clauses = [], Corpus.concatenate([clauses_of(new_text)] * 200)
    clauses.characters[:] = np.random.default_rng(0).permutation(clauses.characters)
    teacher = make(minutes=0.002, report=lines.append)
    teacher.tune(len(clauses.characters))
    done, _ = teacher.label(clauses)
    assert 0 < len(steps) < 50 and 0 < len(done) < len(clauses)
    assert "to tune" in lines[0] and "to label" in lines[0]
    assert list(make(minutes=0.002).label(clauses)[0]) == list(done)
    assert not make().store.weights.exists()


def test_a_folder_with_no_encoder_is_named(make, tmp_path):
    with pytest.raises(HancrfError, match=f"cannot load the teacher {tmp_path}.*save_pretrained"):
        make(str(tmp_path))
