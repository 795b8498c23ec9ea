import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.crf.support.arrays import offsets_of
from hancrf.training.teacher.choosing import hardest_first
from hancrf.training.teacher.clauses import batches_of, clauses_of


def test_clauses_end_at_marks_but_keep_numbers_quotes_and_short_pieces():
    text = "同时，共有１，０００人参加，他们都说很好。”大家听了很高兴，是的\n"
    text += "下一行的第一句，下一行的第二句"
    assert clauses_of(Corpus.of_spaced_text(text)).texts() == [
        "同时，共有１，０００人参加，",
        "他们都说很好。”大家听了很高兴，是的",
        "下一行的第一句，",
        "下一行的第二句",
    ]


@given(st.lists(st.integers(1, 150), max_size=20), st.integers(8, 40), st.integers(1, 200))
def test_each_inner_gap_is_judged_once_and_with_context(lengths, longest, size):
    starts = offsets_of(lengths)
    judged = []
    for batch in batches_of(starts, longest, size, np.random.default_rng(0)):
        assert batch.positions.shape[1] <= longest
        assert batch.positions.size <= max(size, longest)
        for positions, is_text, is_judged in zip(*batch, strict=True):
            row, own = positions[is_text], positions[is_judged]
            sentence = np.searchsorted(starts, row[0], "right") - 1
            assert np.all(np.diff(row) == 1) and row[-1] < starts[sentence + 1]
            assert row[0] <= max(own[0] - longest // 8, starts[sentence])
            assert row[-1] >= min(own[-1] + longest // 8, starts[sentence + 1] - 1)
            judged += own.tolist()
    assert sorted(judged) == sorted(set(range(starts[-1])) - set(starts))


def test_what_the_student_never_saw_comes_first_and_repeats_go(corpus):
    known, new = "我的商品在图书馆。", "我的蝴蝶翩跹在庭院。"
    clauses = Corpus.of_sentences([[known], [new], [known], [new]])
    assert hardest_first(clauses, hancrf.train(corpus)).tolist() == [1, 0]
