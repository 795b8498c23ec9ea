"""The likelihood against enumeration and finite differences, and what each optimiser reaches.

CRF++'s own objectives are matched in tests/pipeline/cli/test_crfpp.py.
"""

import itertools
import random

import numpy as np
import pytest

from hancrf.crf.features.expansion import build_dataset
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.optimisers import inverse_hessian as history
from hancrf.crf.optimisers.adagrad import Adagrad
from hancrf.crf.optimisers.lbfgs import Lbfgs
from hancrf.crf.optimisers.likelihood import Likelihood
from hancrf.crf.optimisers.mixture import Member, Mixture
from hancrf.crf.optimisers.perceptron import Perceptron
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.tagger import Tagger
from hancrf.crf.template import parse_templates
from hancrf.crf.training import train_model

SHARED = "U0:%x[0,0]\nU1:%x[-1,0]\nB"
VARYING = SHARED + "\nB1:%x[0,0]"
OPTIMISERS = {
    "lbfgs": Lbfgs(),
    "owl-qn": Lbfgs(penalty="l1"),
    "adagrad": Adagrad(),
    "perceptron": Perceptron(),
    "mixture": Mixture([Member(0.7, Adagrad(seed=1)), Member(0.3, Adagrad(seed=2))]),
}


def sentences_of(seed, count, longest):
    """A capital names its own label, and a dot keeps the last one: that needs transitions."""
    pick, sentences = random.Random(seed), []
    for index in range(count):
        tokens = [pick.choice("XYZ"), *pick.choices("XYZ...", k=index % longest)]
        tokens.sort(key=lambda token: token == ".")  # one matrix cannot place a later change
        labels = itertools.accumulate(tokens, lambda last, token: last if token == "." else token)
        sentences.append(list(zip(tokens, labels, strict=True)))
    return sentences


def dataset_of(sentences, templates, min_count=1):
    labelled = Tokens.of(sentences).split_labels()
    return build_dataset(*labelled, parse_templates(templates), min_count)[0]


def fitted(optimiser, data, threads=1):
    *_, last = optimiser.steps(data, threads)
    return last.weights()


def loss_and_gradient(data, weights, threads=1):
    likelihood = Likelihood(data, threads, weights.dtype.type)
    return likelihood.evaluate(weights)[0], likelihood.gradients.sum(axis=0)


def random_weights(data):
    weights = np.random.default_rng(1).normal(size=data.shape)
    weights[:3] = 0
    return weights


def with_priors(data):
    normal = np.random.default_rng(2).standard_normal
    return data._replace(
        prior_scores=normal((len(data.states), 3), np.float32),
        prior_edges=normal((len(data.transitions), 3, 3), np.float32),
    )


def with_gaps(data):
    """One stored feature for each token, with a row for itself and one for each neighbour."""
    lines = np.arange(len(data.states)) + 1
    lines += 2 * np.repeat(np.arange(len(data.starts) - 1), np.diff(data.starts))

    def spread(array):
        padded = np.zeros((lines[-1] + 2, *array.shape[1:]), array.dtype)
        padded[lines] = array
        return padded

    stored = np.where(data.states[:, :1], data.shape[0] + 3 * data.states[:, :1], 0)
    return data._replace(
        starts=data.starts + 1 + 2 * np.arange(len(data.starts)),
        gap=2,
        states=spread(stored),
        reads=np.array([[-1, 0], [0, 1], [1, 2]]),
        transitions=spread(data.transitions) if len(data.transitions) > 1 else data.transitions,
        labels=spread(data.labels),
        shape=(int(stored.max()) + 3, 3),
    )


@pytest.fixture(
    params=itertools.product([SHARED, VARYING, "U:%x[0,0]"], [False, True], [False, True]),
    ids=lambda case: "{}-gaps={}-priors={}".format(case[0].split()[-1], *case[1:]),
)
def small(request):
    templates, gaps, priors = request.param
    data = dataset_of(sentences_of(0, 8, 4), templates, min_count=3)
    data = with_gaps(data) if gaps else data
    return with_priors(data) if priors else data


def enumerated(data, weights):
    """The loss, and the tokens and sentences that the best paths get wrong."""

    def score(start, path):
        total = 0.0
        for t, label in enumerate(path):
            line = start + t
            for place, offset in data.reads:
                feature = data.states.flat[line * data.states.shape[1] + place]
                total += weights[feature + offset, label]
            total += float(data.prior_scores[line, label]) if data.prior_scores.size else 0
            if t:
                line = line if len(data.transitions) > 1 else 0
                total += weights[data.transitions[line] + path[t - 1], label].sum()
                total += data.prior_edges[line, path[t - 1], label] if data.prior_edges.size else 0
        return total

    loss, wrong = 0.0, []
    for start, stop in itertools.pairwise(data.starts):
        gold = data.labels[start : stop - data.gap]
        paths = list(itertools.product(range(3), repeat=len(gold)))
        scores = [score(start, path) for path in paths]
        loss += np.logaddexp.reduce(scores) - score(start, gold.tolist())
        wrong.append(np.count_nonzero(gold != paths[np.argmax(scores)]))
    return loss, sum(wrong), np.count_nonzero(wrong)


def test_the_loss_and_the_errors_match_enumeration(small):
    weights = random_weights(small)
    found = Likelihood(small, 1, np.float64).evaluate(weights, count_errors=True)
    assert found == pytest.approx(enumerated(small, weights), rel=1e-9)


def test_the_gradient_matches_finite_differences(small):
    weights, likelihood = random_weights(small), Likelihood(small, 1, np.float64)
    expected = np.zeros(small.shape)
    for index in itertools.product(range(3, len(weights)), range(3)):
        nudge = np.zeros(small.shape)
        nudge[index] = 1e-5
        above, below = (likelihood.evaluate(weights + sign * nudge)[0] for sign in (1, -1))
        expected[index] = (above - below) / 2e-5
    np.testing.assert_allclose(loss_and_gradient(small, weights)[1], expected, atol=1e-6)
    single = loss_and_gradient(small, weights.astype(np.float32))[1]
    np.testing.assert_allclose(single, expected, atol=1e-4)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_lbfgs_ends_where_no_weight_can_improve(small, penalty):
    *_, last = Lbfgs(cost=4, penalty=penalty, tolerance=1e-13).steps(small, 1)
    weights = last.weights()
    loss, gradient = loss_and_gradient(small, weights)
    if penalty == "l2":
        price, pull = (weights**2).sum() / 8, weights / 4
    else:
        price = abs(weights).sum() / 4
        pull = np.where(weights, np.sign(weights) / 4, np.clip(-gradient, -1 / 4, 1 / 4))
    assert last.loss == pytest.approx(loss + price)
    np.testing.assert_allclose(gradient + pull, 0, atol=1e-4)


@pytest.mark.parametrize("optimiser", [Adagrad(passes=30), Perceptron(passes=30)], ids=repr)
def test_online_optimisers_fit_every_layout_and_leave_the_zero_rows(small, optimiser):
    weights = fitted(optimiser, small).astype(np.float64)
    assert enumerated(small, weights)[1] < enumerated(small, 0 * weights)[1] / 2
    assert not weights[:3].any()


@pytest.mark.parametrize("templates", [SHARED, VARYING], ids=["shared", "varying"])
@pytest.mark.parametrize("name", OPTIMISERS)
def test_each_optimiser_learns_the_rule(name, templates):
    steps, unseen = [], sentences_of(1, 40, 8)
    model = train_model(
        sentences_of(0, 300, 8), templates, OPTIMISERS[name], threads=1, report=steps.append
    )
    found = Tagger(model).tag([token for token, _ in sentence] for sentence in unseen)
    assert found == [[label for _, label in sentence] for sentence in unseen]
    assert [step for step in steps if step.stop_reason] == steps[-1:]


@pytest.fixture
def large(monkeypatch):
    """Enough for two threads to share both the sentences and L-BFGS's vectors."""
    monkeypatch.setattr(history, "_BLOCKS_PER_THREAD", 1)
    return dataset_of(sentences_of(0, 1000, 8), VARYING)


@pytest.mark.parametrize("name", OPTIMISERS)
def test_the_same_seed_and_threads_give_the_same_weights(name, large):
    first, second = (fitted(OPTIMISERS[name], large, threads=2) for _ in range(2))
    assert first.any()
    assert first.tobytes() == second.tobytes()


@pytest.mark.parametrize("kind", [Adagrad, Perceptron])
def test_the_seed_changes_the_weights(kind, large):
    assert not np.array_equal(fitted(kind(seed=1), large), fitted(kind(seed=2), large))


def test_threads_change_lbfgs_only_by_rounding(large):
    assert len(Likelihood(large, 2, np.float64).gradients) == 2
    optimiser = Lbfgs(tolerance=1e-9, max_iterations=10)
    np.testing.assert_allclose(fitted(optimiser, large, 2), fitted(optimiser, large, 1), atol=1e-8)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_mixture_is_the_weighted_sum_of_its_members(large, threads):
    reads = large.reads[:1]
    mixture = Mixture([Member(0.75, Adagrad(seed=1)), Member(0.25, Adagrad(seed=2), reads)])
    whole = fitted(Adagrad(seed=1), large)
    partial = fitted(Adagrad(seed=2), large._replace(reads=reads))
    np.testing.assert_array_equal(fitted(mixture, large, threads), 0.75 * whole + 0.25 * partial)


@pytest.mark.parametrize("name", OPTIMISERS)
@pytest.mark.parametrize("sentences", [["X", "Y", "Z"], ["XYZ"]])
def test_a_tiny_corpus_is_enough(name, sentences):
    labelled = [[(token, token) for token in sentence] for sentence in sentences] * 3
    model = train_model(labelled, VARYING, OPTIMISERS[name], threads=2)
    assert Tagger(model).tag(sentences) == list(map(list, sentences))


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (Lbfgs, {"cost": 0}),
        (Lbfgs, {"cost": np.nan}),
        (Lbfgs, {"tolerance": 0}),
        (Lbfgs, {"max_iterations": 0}),
        (Lbfgs, {"penalty": "L1"}),
        (Adagrad, {"passes": 0}),
        (Perceptron, {"seed": -1}),
    ],
)
def test_bad_settings_are_refused(kind, settings):
    with pytest.raises(HancrfError, match="must"):
        train_model(sentences_of(0, 8, 4), SHARED, kind(**settings))
