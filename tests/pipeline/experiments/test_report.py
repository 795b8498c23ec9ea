from collections import Counter
from html.parser import HTMLParser

import numpy as np

from hancrf.corpora.corpus import Corpus
from hancrf.evaluation import mistakes
from hancrf.evaluation.benchmark import Benchmark
from hancrf.evaluation.results import evaluate
from hancrf.evaluation.scoring import score
from hancrf.evaluation.systems import System
from hancrf.experiments.baselines import maximum_matching
from hancrf.experiments.curves import learning_curve
from hancrf.experiments.report import write_report
from hancrf.interop.provenance import Provenance, TrainingData

GOLD = Corpus.of_spaced_text("绿茶 很 好喝 吗\n茶 香\n绿茶 很 香 的 碧螺春")
OUTPUT = Corpus.of_spaced_text("绿 茶 很好 喝 吗\n茶 香\n绿 茶 很香 的 碧螺 春")
SCORE = score(GOLD, OUTPUT, set(GOLD.words()) - {"碧螺春"})


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = Counter(), set(), []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, text):
        self.texts.append(text)


def test_errors_are_grouped_by_kind():
    assert mistakes.errors_by_kind(GOLD, OUTPUT, SCORE, has_words=True) == {
        "split": {(("绿茶",), ("绿", "茶")): 2},
        "merged": {(("很", "香"), ("很香",)): 1},
        "crossed": {(("很", "好喝"), ("很好", "喝")): 1},
        "OOV": {(("碧螺春",), ("碧螺", "春")): 1},
    }
    without_list = mistakes.errors_by_kind(GOLD, OUTPUT, score(GOLD, OUTPUT), has_words=False)
    assert [errors.total() for errors in without_list.values()] == [3, 1, 1]


def test_recall_by_length_and_by_frequency():
    lengths = np.diff(GOLD.word_bounds())
    assert mistakes.recall_by_band(SCORE, lengths, (1, 2)) == [("1", 7, 4), ("2+", 4, 0)]
    counts = mistakes.frequencies(GOLD, Corpus.of_spaced_text("香 香 香 的"))
    assert mistakes.recall_by_band(SCORE, counts, (0, 1, 5)) == [("0", 8, 2), ("1–4", 3, 2)]


def test_the_worst_sentences_come_first_and_right_ones_never():
    assert mistakes.worst_sentences(SCORE, 10) == [2, 0]


def test_corpus_text_and_names_stay_text(tmp_path):
    markup = ["<script>x()</script>", "<img/src=x>", "&amp;", "</td>", "$style"]
    gold = Corpus.of_sentences([["茶", word] for word in markup])
    system = System("<u>m</u>", maximum_matching([]), 0, Provenance("<u>"))
    write_report(evaluate([system], Benchmark("<u>gold", gold, frozenset())), tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert {*markup, "<u>m</u>"} <= set(page.texts)
    assert not {"script", "img", "u", "link"} & page.tags.keys()
    assert not {"src", "href"} & page.attributes


def test_the_curve_trains_on_nested_shares_of_the_system_s_own_corpus(tmp_path):
    training = Corpus.of_sentences([[f"{number:02}", "茶"] for number in range(64)])
    seen = []

    def retrain(corpus):
        seen.append(set(corpus.words()))
        return maximum_matching(seen[-1])

    made_from = Provenance(training=TrainingData(checksum=training.checksum()))
    system = System("m", retrain(training), 0, made_from, retrain=retrain)
    evaluation = evaluate([system], Benchmark("gold", training, training=training))
    curve = learning_curve(evaluation.results[0], evaluation.benchmark)
    # Of 128 gold words, 64 + n are right, and each of the other 64 - n is cut in two.
    assert curve == [(n / 64, 200 * (64 + n) / (320 - n)) for n in (2, 4, 8, 16, 32, 64)]
    assert seen[1] < seen[2] < seen[3] < seen[4] < seen[5]
    write_report(evaluation, tmp_path / "r.html")
    assert Page(tmp_path / "r.html").tags["circle"] == 6
    assert learning_curve(evaluation.results[0], Benchmark("gold", training, training=GOLD)) == []
