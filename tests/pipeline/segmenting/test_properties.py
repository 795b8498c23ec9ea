"""What holds for any text, checked against `regex` and against enumeration."""

import itertools
import math
import sys

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

# One or more of every class in the grapheme rules, and the makings of numbers and addresses.
AWKWARD = [
    *"茶叶绿ab7７.,@_(é \u3000\r\n\0\xad\ud83c\udf75𠮷👩🏽🇨🇳\u200d\u200c\ufe0f\u0301",
    *"\u0600\u0915\u094d\u093f\u1100\u1161\u11a8가각",
    *("http://", "www.", ".com"),
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=25).map("".join)
short_texts = st.text("茶叶绿ab7 ", min_size=1, max_size=7).filter(str.strip)


def words_of(text, spans):
    return [text[start:end] for start, end in spans]


@settings(max_examples=200)
@given(texts, st.booleans(), st.booleans())
def test_words_rejoin_and_offsets_hold(random_model, text, exact, has_entries):
    segmenter = random_model.segmenter
    if has_entries and text:
        segmenter = segmenter.with_dictionary(f"{text[1:4]} {text[2:7]} {text[-2:]}".split())
    words, spans = segmenter.segment(text, exact), segmenter.spans(text, exact)
    assert "".join(words) == (text if exact else "".join(text.split()))
    assert words_of(text, spans) == words
    assert all(words)
    assert all(left[1] <= right[0] for left, right in itertools.pairwise(spans))
    weighed = segmenter.confidences(text, exact)
    assert [word for word, _ in weighed] == words
    assert all(0 <= probability <= 1 for _, probability in weighed)
    assert all("".join(cut) == "".join(words) for cut, _ in segmenter.nbest(text, 3, exact))


@settings(max_examples=50)
@given(st.lists(texts, max_size=6), st.booleans())
def test_batch_equals_single(random_model, batch, exact):
    segmenter = random_model.segmenter
    assert segmenter.segment_batch(batch, exact) == [segmenter.segment(t, exact) for t in batch]


@settings(max_examples=300)
@given(texts)
def test_no_grapheme_is_cut(splitter, text):
    for piece in text.split():
        bounds = {cluster.end() for cluster in regex.finditer(r"\X", piece)}
        assert {end for _, end in splitter.spans(piece)} <= bounds


def test_every_short_sequence_of_grapheme_classes_is_cut_into_its_clusters(splitter):
    classes = "茶\0\u0600🇨👩\u0915\u1100\u1161\u11a8가각\u093f\u200c\u200d\u094d\u0301"
    if len(regex.findall(r"\X", "茶\u094d\u0915")) > 1:  # a `regex` from before Unicode 18
        classes = classes.replace("\u094d", "")
    batch = list(map("".join, itertools.product(classes, repeat=4)))
    for text, words in zip(batch, splitter.segment_batch(batch), strict=True):
        assert words == regex.findall(r"\X", text), ascii(text)


def test_whitespace_is_what_python_calls_whitespace(joiner):
    text = "茶".join(filter(str.isspace, map(chr, range(sys.maxunicode + 1))))
    assert joiner.segment(text) == text.split()


@settings(max_examples=60)
@given(short_texts, st.booleans())
def test_probabilities_match_enumeration(random_model, text, exact):
    text = text.replace(" ", "") if exact else text
    segmenter, cuts = random_model.segmenter, random_model.cuts(text, exact)
    ranked = segmenter.nbest(text, 100, exact)
    assert {tuple(words): p for words, p in ranked} == pytest.approx(
        {tuple(words_of(text, spans)): p for spans, p in cuts}
    )
    assert [p for _, p in ranked] == pytest.approx([p for _, p in cuts])
    best = segmenter.spans(text, exact)
    if not exact:  # HanLP's cut may come from a label order that spells no words
        assert dict(cuts)[tuple(best)] == pytest.approx(cuts[0][1])
    assert [p for _, p in segmenter.confidences(text, exact)] == pytest.approx(
        [sum(p for spans, p in cuts if span in spans) for span in best]
    )


@settings(max_examples=60)
@given(short_texts, st.data())
def test_overlapping_entries_are_taken_in_the_order_of_their_best_cuts(random_model, text, data):
    cuts = random_model.cuts(text)
    possible = sorted({word for spans, _ in cuts for word in words_of(text, spans)})
    entries = data.draw(st.lists(st.sampled_from(possible), min_size=1, max_size=4))
    taken = []
    for spans, _ in cuts:
        for start, end in spans:
            if text[start:end] in entries and all(end <= a or b <= start for a, b in taken):
                taken.append((start, end))
    allowed = [(spans, p) for spans, p in cuts if set(taken) <= set(spans)]
    segmenter = random_model.segmenter.with_dictionary(entries, force=True)
    assert tuple(segmenter.spans(text)) == allowed[0][0]
    total = sum(p for _, p in allowed)
    assert [p for _, p in segmenter.nbest(text, 100)] == pytest.approx(
        [p / total for _, p in allowed]
    )


@settings(max_examples=150)
@given(short_texts, st.data())
def test_the_cut_with_bonuses_is_the_best_by_enumeration(random_model, text, data):
    cuts = [(words_of(text, spans), math.log(p)) for spans, p in random_model.cuts(text)]
    possible = sorted({word for words, _ in cuts for word in words})
    values = st.sampled_from([0.3, 2.0, 7.0, 40.0, -math.inf])
    bonuses = data.draw(st.dictionaries(st.sampled_from(possible), values, min_size=1))
    segmenter = random_model.segmenter.with_bonuses(list(bonuses), list(bonuses.values()))
    forbidden = {word for word, bonus in bonuses.items() if bonus < 0 and len(word) > 1}
    scores = {
        tuple(words): score + sum(max(bonuses.get(word, 0), 0) for word in words)
        for words, score in cuts
        if forbidden.isdisjoint(words)
    }
    words, ranked = segmenter.segment(text), segmenter.nbest(text, 100)
    if scores:  # else the safeguards leave only forbidden words
        assert scores[tuple(words)] == pytest.approx(max(scores.values()))
        assert {tuple(cut) for cut, _ in ranked} <= set(scores)
    assert ranked[0][0] == words
    spans = segmenter.spans(text)
    spans_of = {tuple(words_of(text, each)): each for each, _ in random_model.cuts(text)}
    assert [p for _, p in segmenter.confidences(text)] == pytest.approx(
        [sum(p for cut, p in ranked if span in spans_of[tuple(cut)]) for span in spans]
    )


@pytest.mark.parametrize("kind", ["string", "large_string", "string_view"])
@pytest.mark.parametrize("exact", [False, True])
def test_arrow_gives_the_same_words_and_keeps_nulls(kind, exact, tea):
    pa = pytest.importorskip("pyarrow")
    batch = ["香", "新茶叶片 é🍵", None, "", " ", "a.bc\0"] * 30_000
    array = pa.array(batch, getattr(pa, kind)())[1:]
    cuts = {text: tea.segment(text, exact) for text in set(batch) - {None}}
    assert tea.segment_batch(array, exact, threads=2).to_pylist() == list(map(cuts.get, batch[1:]))
    chunked = pa.chunked_array([array[:1], array[:0], array[1:2]])
    assert tea.segment_batch(chunked, exact).to_pylist() == [cuts[batch[1]], None]
