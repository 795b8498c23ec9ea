"""What is given in place of text."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import hancrf
from hancrf import HancrfError

TEXT, WORDS = "新茶叶片", ["新茶", "叶片"]


@pytest.mark.parametrize(
    ("given", "named"),
    [(None, "None"), (np.nan, "NaN"), (b"tea", "bytes.*decode"), (3, "int"), (["茶"], "list")],
)
@pytest.mark.parametrize("method", ["segment", "spans", "confidences", "nbest", "lattice"])
def test_the_error_says_what_was_given(tea, method, given, named):
    with pytest.raises(HancrfError, match=f"must be a str, not {named}"):
        getattr(tea, method)(given, 1)


@pytest.mark.parametrize(
    "batch",
    [
        [None, TEXT, float("nan"), ""],
        np.array([np.float32("nan"), np.str_(TEXT), None, ""], object),
        pd.Series([None, TEXT, None, ""], index=[7, 5, 3, 1]),
        pd.Series([None, TEXT, None, ""], dtype="string"),
    ],
)
def test_a_missing_text_in_a_batch_gives_none(tea, batch):
    assert tea.segment_batch(batch) == [None, WORDS, None, []]
    assert not isinstance(next(iter(batch)), str)


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        (pd.DataFrame({"text": [TEXT]}), "one column, not a whole DataFrame"),
        (pa.table({"text": [TEXT]}), "one column, not a whole Table"),
        (None, "not None"),
        (b"tea", "not bytes"),
        ([TEXT, b"tea"], "must be a str, not bytes"),
        ([TEXT, 1.5], "must be a str, not float"),
    ],
)
def test_anything_else_is_refused_as_a_batch_or_a_dictionary(tea, batch, message):
    for method in (tea.segment_batch, tea.with_dictionary):
        with pytest.raises(HancrfError, match=message):
            method(batch)


def test_every_public_name_is_listed():
    assert set(hancrf.__all__) <= set(dir(hancrf))
