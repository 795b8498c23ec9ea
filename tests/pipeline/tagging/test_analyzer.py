"""The chain from text to entities, and its decoder against the general tagger."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hancrf
from hancrf.crf.features.expansion import build_dataset
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.model import Model
from hancrf.crf.support.arrays import code_points, offsets_of
from hancrf.crf.support.strings import Strings
from hancrf.crf.tagger import Tagger
from hancrf.crf.template import parse_templates
from hancrf.tagging import decoder
from hancrf.tagging.cells import word_cells
from hancrf.tagging.entities import CompoundReader

WORDS = st.text("茶a_?é𠮷", min_size=1, max_size=4)
TEXT = "中央电台说 北京很好"


def javas_cells(word):
    """CRFPOSTagger's substrings of UTF-16 units, as its trie encodes them."""
    units = word.encode("utf-16-le")
    pairs = (units[:4], units[-4:]) if len(units) > 2 else (b"_\0", b"_\0")
    cells = (units, units[:2], pairs[0], units[-2:], pairs[1])
    texts = (cell.decode("utf-16-le", "surrogatepass") for cell in cells)
    return [text.encode(errors="replace").decode() for text in texts]


@given(st.lists(WORDS, max_size=5))
def test_cells_are_javas(words):
    cells = word_cells(code_points("".join(words)), offsets_of(list(map(len, words))))
    assert cells.tolist() == [cell for word in words for cell in javas_cells(word)]


@settings(max_examples=25)
@given(st.lists(WORDS, min_size=1, max_size=30))
def test_tags_are_those_of_the_general_tagger(words):
    templates = "U0:%x[-8,0] U0:%x[8,1] U1:%x[-1,2]/%x[0,0]/%x[2,4]! U2:%x[0,3] Ubias B B2"
    rows = list(map(javas_cells, words))
    data, features = build_dataset(
        Tokens.of([rows[::2]]), "adnvw", parse_templates(templates.split())
    )
    model = features.model(np.random.default_rng(0).normal(size=data.shape))
    assert hancrf.PosTagger(model).tag(words) == Tagger(model).tag([rows])[0]


def test_labels_join_words_as_in_hanlp():
    names = ["O", "S", "B-nt", "M-nt", "E-ns"]
    labels = np.array([4, 2, 3, 4, 0, 3, 1, 2, 4], np.uint8)
    found = CompoundReader(names).compounds(labels, np.array([0, 8, 8, 9]))
    assert found == [(1, 4, "ns"), (4, 6, "nt")]


def test_an_analysis_has_words_tags_entities_and_offsets(toy_models):
    analyzer = hancrf.Analyzer(*toy_models)
    analysis = analyzer.analyze(TEXT)
    assert str(analysis) == "[中央/n 电台/n]/nt 说/v 北京/ns 很/d 好/a"
    assert [TEXT[start:end] for start, end in analysis.spans] == analysis.words
    assert analysis.entities == [("中央电台", "nt", 0, 4), ("北京", "ns", 6, 8)]
    assert str(hancrf.Analyzer(*toy_models[:2]).analyze("中央电台")) == "中央/n 电台/n"
    assert str(hancrf.Analyzer(toy_models[0]).analyze("中央电台")) == "中央 电台"
    assert analyzer.analyze("中央電臺說").tags == analysis.tags[:3]

    texts = ["", TEXT, " ", "电台", TEXT * 9000, "\ud800茶", ""]
    copy = pickle.loads(pickle.dumps(analyzer))
    assert copy.analyze_batch(texts, threads=2) == list(map(analyzer.analyze, texts))


def test_the_command_answers_each_line(toy_models, run):
    cws, pos, ner = toy_models
    command = ("analyze", "-m", cws, "--pos", pos, "--ner", ner)
    expected = hancrf.Analyzer(*toy_models).analyze(TEXT)
    assert run(*command, input=f"\n{TEXT}\r\n").stdout == f"\n{expected}\n"
    record = json.loads(run(*command, "--format", "jsonl", input=TEXT).stdout)
    assert (record["tags"], record["starts"]) == (expected.tags, [0, 2, 4, 6, 8, 9])
    assert record["entities"][0] == {"text": "中央电台", "type": "nt", "start": 0, "end": 4}
    assert "also an input" in run(*command, "-o", ner, input=TEXT, status=1).stderr


def test_misuse_is_refused(toy_models, monkeypatch):
    cws, pos, ner = toy_models
    tagger, recognizer = hancrf.PosTagger.load(pos), hancrf.EntityRecognizer.load(ner)
    monkeypatch.setattr(decoder, "MAX_WORDS", 3)

    def empty_model(template, columns):
        no_keys, templates = Strings.of([]), parse_templates([template])
        states, transitions = np.zeros((0, 2)), np.zeros((0, 2, 2))
        return Model(("n", "v"), templates, no_keys, states, no_keys, transitions, columns)

    for reason, misuse in {
        "are for entities, not parts of speech": lambda: hancrf.Analyzer(cws, ner),
        "are for parts of speech, not entities": lambda: hancrf.Analyzer(cws, pos, tagger),
        "give a pos model": lambda: hancrf.Analyzer(cws, None, ner),
        "list of strings": lambda: tagger.tag("绿茶"),
        "none of them empty": lambda: tagger.tag(["茶", ""]),
        "one tag for each word": lambda: recognizer.recognize(["茶"], []),
        "over the limit": lambda: tagger.tag(["茶"] * 4),
        "trained on 3 columns": lambda: hancrf.PosTagger(empty_model("U:%x[0,2]", 3)),
        "bare B": lambda: hancrf.PosTagger(empty_model("B:%x[0,0]", 1)),
    }.items():
        with pytest.raises(hancrf.HancrfError, match=reason):
            misuse()
