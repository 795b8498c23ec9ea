"""Segmenters that real CRF++ trained with other labels than B, E, M and S."""

import itertools
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from real_crfpp import crfpp_command

import hancrf
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.support.arrays import code_points, text_of
from hancrf.crf.tagger import Tagger
from hancrf.interop.bmes import equivalents
from hancrf.interop.hanlp.char_table import normalise, portable_table
from hancrf.interop.java.bridge import run_hanlp
from hancrf.interop.models import read_model
from hancrf.interop.tasks import as_bmes, is_segmenter
from hancrf.segmenting.explanation import explain

# The labels of a word of one character, of two, and so on up to six.
SCHEMES = {
    "two": "B, B I, B I I, B I I I, B I I I I, B I I I I I",
    "three": "S, B E, B E E, B E E E, B E E E E, B E E E E E",
    "BIES": "S, B E, B I E, B I I E, B I I I E, B I I I I E",
    "six": "S, B E, B B2 E, B B2 B3 E, B B2 B3 M E, B B2 B3 M M E",
    "five": "S, B E, B M1 E, B M1 M E, B M1 M M E, B M1 M M M E",
}
SPELLINGS = {
    **{name: (name, str) for name in SCHEMES},
    "lower case": ("BIES", lambda label: label.replace("I", "M").lower()),
    "suffix": ("two", "{}-SEG".format),
    "carriage return": ("BIES", lambda label: label.replace("I", "M") + "\r"),
}
COUNTING = ("six", "five")


def labels_of(name, words):
    scheme, spell = SPELLINGS[name]
    by_length = [each.split() for each in SCHEMES[scheme].split(", ")]
    return [spell(label) for word in words for label in by_length[len(word) - 1]]


def fold(text):
    return text_of(normalise(code_points(text), portable_table()))


@pytest.fixture(scope="module")
def files(crf_learn, sentences):
    usable = [list(map(fold, words)) for words in sentences if max(map(len, words)) <= 6]
    return {
        name: crf_learn(zip("".join(ws), labels_of(name, ws), strict=True) for ws in usable)
        for name in SPELLINGS
    }


@pytest.fixture(scope="module")
def lines(golden):
    text = (golden / "segmentation" / "input.txt").read_text("utf-8")
    return [fold(line).replace(" ", "") for line in text.splitlines()[:80]]


@pytest.mark.parametrize("name", SPELLINGS)
def test_the_exact_cut_is_crf_tests(name, files, lines, tmp_path):
    rows = "".join("\n".join(line) + "\n\n" for line in lines).encode()
    done = subprocess.run(
        crfpp_command("crf_test", "-m", files[name]), input=rows, capture_output=True, check=True
    )
    firsts = {labels_of(name, [word])[0] for word in ("茶", "绿茶")}
    cuts = []
    for block in done.stdout.decode().split("\n\n")[:-1]:
        pairs = (row.split("\t") for row in block.split("\n"))
        cuts.append("".join(" " * (label in firsts) + token for token, label in pairs).split())
    hancrf.load(files[name]).save(tmp_path / "native")
    for path in (files[name], f"{files[name]}.txt", tmp_path / "native"):
        assert hancrf.load(path).segment_batch(lines, exact=True) == cuts


def every_cut(name, model, text):
    """Each cut's probability, from the score that the general tagger gives to its own labels."""
    (lattice,) = Tagger(model).lattices(Tokens.of([text]))
    masses = {}
    for gaps in itertools.product(("", " "), repeat=len(text) - 1):
        words = tuple("".join(map(str.__add__, text, (*gaps, ""))).split())
        masses[words] = np.exp(lattice.score(list(map(model.labels.index, labels_of(name, words)))))
    return masses


def shares(masses, keep=lambda words: True):
    kept = {words: mass for words, mass in masses.items() if keep(words)}
    return {words: mass / sum(kept.values()) for words, mass in kept.items()}


@pytest.mark.parametrize("name", ["two", "three", "BIES", "six"])
@pytest.mark.parametrize("transitions", ["B", "B B1:%x[0,0]"])
def test_probabilities_safeguards_and_entries_agree_with_enumeration(
    name, transitions, random_model
):
    text, labels = "绿茶12很香", sorted(set(SCHEMES[name].replace(",", "").split()))
    model = random_model(f"U0:%x[0,0] U1:%x[-1,0]%x[0,0] {transitions}", [text], labels, None)
    segmenter, masses = hancrf.Segmenter(model), every_cut(name, model, text)
    whole = lambda words: "12" in " ".join(words)  # noqa: E731
    cases = [(segmenter, True, shares(masses)), (segmenter, False, shares(masses, whole))]
    for entry in ("茶12很", "绿茶12很香", "绿"):
        expected = shares(masses, lambda words, entry=entry: whole(words) and entry in words)
        cases.append((segmenter.with_dictionary([entry], force=True), False, expected))
    for each, exact, expected in cases:
        ranked = each.nbest(text, 100, exact)
        assert len(ranked) == len(expected)
        assert {tuple(words): p for words, p in ranked} == pytest.approx(expected, abs=1e-5)
        if not exact:
            assert tuple(each.segment(text)) == max(expected, key=expected.get)
        for word, probability in each.confidences(text, exact):
            total = sum(p for words, p in expected.items() if word in words)
            assert probability == pytest.approx(total, abs=1e-5)
    for at, gap in enumerate(explain(segmenter, text, exact=True).gaps, 1):
        cuts = shares(masses).items()
        cut = sum(p for words, p in cuts if at in itertools.accumulate(map(len, words)))
        assert gap.probability == pytest.approx(cut if gap.is_cut else 1 - cut, abs=1e-5)


def test_real_hanlp_cuts_each_export_as_here(files, lines, real_hanlp, tmp_path):
    segmenters = [hancrf.load(files[name]) for name in SPELLINGS if name not in COUNTING]
    paths = [tmp_path / f"{number}.bin" for number in range(len(segmenters))]
    for segmenter, path in zip(segmenters, paths, strict=True):
        segmenter.save(path)
    for segmenter, run in zip(segmenters, run_hanlp(paths, lines), strict=True):
        assert run.cuts == segmenter.segment_batch(lines, exact=True), segmenter.model.labels


@pytest.mark.parametrize("name", COUNTING)
def test_labels_that_count_characters_have_no_equal_with_four(name, files, tmp_path):
    segmenter = hancrf.load(files[name])
    for refused in (lambda: segmenter.save(tmp_path / "m.txt"), lambda: as_bmes(segmenter.model)):
        with pytest.raises(hancrf.HancrfError, match="no model with B E M S cuts alike"):
            refused()
    assert not list(tmp_path.iterdir())


def test_explain_shows_all_six_labels(files, run):
    assert "B2" in run("explain", "-m", files["six"], "商品和服务").stdout


@pytest.mark.parametrize(
    "labels", ["B I O", "B-PER I-PER B-LOC", "B-A I-B", "B I M", "B b I", "I E", "B S", "B B2 I"]
)
def test_other_labels_spell_no_words(labels):
    assert equivalents(labels.split()) is None


def test_a_chunker_of_words_is_no_segmenter(crf_learn, sentences):
    path = crf_learn(zip(words, itertools.cycle("BII")) for words in sentences)
    with pytest.raises(hancrf.HancrfError, match="tokens are words"):
        hancrf.load(path)
    model = read_model(path)
    assert model.char_table is None and not is_segmenter(model)
    assert not is_segmenter(replace(model, labels=("B-NP", "I-NP")))
