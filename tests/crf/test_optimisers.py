"""The likelihood against enumeration and finite differences, and what each optimiser reaches.

CRF++'s own objectives are matched in tests/pipeline/cli/test_crfpp.py.
"""

import itertools
import random

import numpy as np
import pytest

from hancrf.crf.features.dataset import Read, checked_dataset, feature_counts, token_lines
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.optimisers import inverse_hessian
from hancrf.crf.optimisers.adagrad import Adagrad
from hancrf.crf.optimisers.copies import Copies
from hancrf.crf.optimisers.lbfgs import Lbfgs
from hancrf.crf.optimisers.likelihood import Likelihood
from hancrf.crf.optimisers.mixture import Member, Mixture
from hancrf.crf.optimisers.perceptron import Perceptron
from hancrf.crf.optimisers.targets import GOLD, PARTIAL, SOFT
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.tagger import Tagger
from hancrf.crf.template import parse_templates
from hancrf.crf.training import labelled_dataset, train_model

SHARED = "U0:%x[0,0]\nU1:%x[-1,0]\nB"
VARYING = SHARED + "\nB1:%x[0,0]"
OPTIMISERS = {
    "lbfgs": Lbfgs(),
    "owl-qn": Lbfgs(penalty="l1"),
    "adagrad": Adagrad(),
    "sharded": Adagrad(passes=18, shards=3),  # each copy takes a third of the steps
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


def problem_of(sentences, templates, min_count=1):
    """A dataset and its targets."""
    return labelled_dataset(Tokens.of(sentences), parse_templates(templates), min_count)[:2]


def fitted(optimiser, problem, threads=1):
    *_, last = optimiser.steps(*problem, threads)
    return last.weights()


def loss_and_gradient(problem, weights, threads=1):
    likelihood = Likelihood(*problem, threads, weights.dtype.type)
    return likelihood.evaluate(weights)[0], likelihood.gradients.sum(axis=0)


def random_weights(data):
    weights = np.random.default_rng(1).normal(size=data.shape)
    weights[:3] = 0
    return weights


def with_priors(data):
    normal, tokens = np.random.default_rng(2).standard_normal, len(token_lines(data))
    return data.with_prior(normal((tokens, 3)), normal((min(len(data.transitions), tokens), 3, 3)))


def rows_read(data, line):
    return [
        data.states[first + columns * data.entries.flat[line + place] + column] + offset
        for place, first, columns, width, offset in data.reads
        for column in range(width)
    ]


def with_gaps(data):
    """Tokens share the entries of two tables, whose features have a row for each neighbour."""
    padding = 1 + 2 * np.arange(len(data.starts))
    lines = np.arange(data.lines) + np.repeat(padding, data.stops - data.starts)
    transitions = np.zeros((lines[-1] + 2, data.transitions.shape[1]), np.int32)
    transitions[lines] = data.transitions
    first = data.shape[0]
    # The first table's entry tells the token's own first feature; the second's is random.
    entries = np.random.default_rng(4).integers([[1], [3]], size=(2, len(transitions)))
    entries[0, lines] = data.states.reshape(data.lines, -1)[:, 0]
    own = (first + 12 + 3 * np.arange(first, dtype=np.int32))[:, np.newaxis]
    tables = [own, np.array([[first, 0], [first, first + 3], [first + 6, first + 9]], np.int32)]
    return checked_dataset(
        data.starts + padding,
        data.stops + padding,
        entries.astype(np.int32),
        tables,
        [Read(0, -1, 1, 0), Read(0, 0, 1, 1), Read(1, 0, 2, 0), Read(1, 1, 1, 2)],
        transitions if len(data.transitions) > 1 else data.transitions,
        (int(own.max()) + 3, 3),
    )


@pytest.fixture(
    params=itertools.product([SHARED, VARYING, "U:%x[0,0]"], [False, True], [False, True]),
    ids=lambda case: "{}-gaps={}-priors={}".format(case[0].split()[-1], *case[1:]),
)
def gold(request):
    templates, gaps, priors = request.param
    data, targets = problem_of(sentences_of(0, 8, 4), templates, min_count=3)
    data = with_gaps(data) if gaps else data
    return with_priors(data) if priors else data, targets


@pytest.fixture(params=[GOLD, PARTIAL, SOFT], ids=["gold", "partial", "soft"])
def small(request, gold):
    """Beside gold sentences, others of this kind; each has a weight of its own."""
    data, targets = gold
    generator = np.random.default_rng(3)
    tokens = np.arange(3, len(targets.choices), 2)
    if request.param == PARTIAL:
        allowed = np.eye(3)[targets.choices[tokens]] + (generator.random((len(tokens), 3)) < 0.5)
        targets = targets.loosened(tokens, allowed.clip(max=1), PARTIAL)
    elif request.param == SOFT:
        targets = targets.loosened(tokens, generator.dirichlet([1, 1, 1], len(tokens)), SOFT)
    steps = np.ones((3, 3), bool)
    if request.param == SOFT:  # where every sentence has other paths left
        steps[0, 1] = False
    return data, targets.allowing(steps).weighted(generator.integers(0, 5, 8) / 2)


def enumerated(problem, weights):
    """The loss, and the tokens and sentences that the best paths get wrong."""
    data, targets = problem

    def score(start, path):
        total = 0.0
        for t, label in enumerate(path):
            line = start + t
            total += weights[rows_read(data, line), label].sum()
            total += float(data.prior_scores[line % len(data.prior_scores), label])
            if t:
                total += weights[
                    data.transitions[line % len(data.transitions)] + path[t - 1], label
                ].sum()
                total += data.prior_edges[line % len(data.prior_edges), path[t - 1], label]
        return total

    def log_share(rows, path, kind):
        steps = sum(targets.log_steps[step] for step in itertools.pairwise(path))
        return rows[range(len(path)), path].sum(dtype=float) + (0 if kind == GOLD else steps)

    loss, wrong = 0.0, []
    for sentence, (first, stop) in enumerate(itertools.pairwise(targets.starts)):
        rows, kind = targets.log_shares[targets.choices[first:stop]], targets.kinds[sentence]
        paths = list(itertools.product(range(3), repeat=len(rows)))
        scores = np.array([score(data.starts[sentence], path) for path in paths])
        shares = np.array([log_share(rows, path, kind) for path in paths])
        if kind == SOFT:
            wanted = np.average(scores, weights=np.exp(shares))
        else:
            wanted = np.logaddexp.reduce(scores + shares)
        loss += float(targets.weights[sentence]) * (np.logaddexp.reduce(scores) - wanted)
        wrong.append(np.isinf(rows[range(len(rows)), paths[np.argmax(scores)]]).sum())
    return loss, sum(wrong), np.count_nonzero(wrong)


def test_the_loss_and_the_errors_match_enumeration(small):
    weights = random_weights(small[0])
    found = Likelihood(*small, 1, np.float64).evaluate(weights, count_errors=True)
    assert found == pytest.approx(enumerated(small, weights), rel=1e-9)


def test_the_gradient_matches_finite_differences(small):
    weights, likelihood = random_weights(small[0]), Likelihood(*small, 1, np.float64)
    expected = np.zeros(weights.shape)
    for index in itertools.product(range(3, len(weights)), range(3)):
        nudge = np.zeros(weights.shape)
        nudge[index] = 1e-5
        above, below = (likelihood.evaluate(weights + sign * nudge)[0] for sign in (1, -1))
        expected[index] = (above - below) / 2e-5
    np.testing.assert_allclose(loss_and_gradient(small, weights)[1], expected, atol=1e-6)
    single = loss_and_gradient(small, weights.astype(np.float32))[1]
    np.testing.assert_allclose(single, expected, atol=1e-4)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_lbfgs_ends_where_no_weight_can_improve(small, penalty):
    *_, last = Lbfgs(cost=4, penalty=penalty, tolerance=1e-13).steps(*small, 1)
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
def test_online_optimisers_fit_every_layout_and_leave_the_zero_rows(gold, optimiser):
    weights = fitted(optimiser, gold).astype(np.float64)
    assert enumerated(gold, weights)[1] < enumerated(gold, 0 * weights)[1] / 2
    assert not weights[:3].any()


@pytest.mark.parametrize("kind", [PARTIAL, SOFT])
@pytest.mark.parametrize("name", OPTIMISERS)
def test_each_optimiser_learns_from_labels_that_are_never_certain(name, kind):
    # With no dots, only one labelling agrees with all the sentences.
    sentences = [[row for row in each if row[0] != "."] for each in sentences_of(0, 300, 8)]
    data, targets = problem = problem_of(sentences, SHARED)
    right = np.eye(3)[targets.choices]
    other = np.roll(right, 1, axis=1)
    other[::2] = np.roll(other[::2], 1, axis=1)
    shares = right + other if kind == PARTIAL else 0.8 * right + 0.2 * other
    loose = targets.loosened(np.arange(len(shares)), shares, kind)
    weights = fitted(OPTIMISERS[name], (data, loose)).astype(np.float64)
    _, wrong, _ = Likelihood(*problem, 1, np.float64).evaluate(weights, count_errors=True)
    assert wrong == 0


@pytest.mark.parametrize("name", OPTIMISERS)
def test_the_heavier_of_two_conflicting_sentences_wins(name):
    data, targets = problem_of([[("a", "X")], [("a", "Y")], [("b", "Z")]] * 20, "U:%x[0,0]")
    for weights, winner in (([1, 0.2, 1], 0), ([0.2, 1, 1], 1)):
        learnt = fitted(OPTIMISERS[name], (data, targets.weighted(np.tile(weights, 20))))
        assert learnt[data.states[0]].argmax() == winner


def test_sentences_with_no_finite_loss_are_counted():
    data, targets = problem_of(sentences_of(0, 8, 4), SHARED)
    tokens = targets.starts[[2, 5]]
    impossible = targets.loosened(tokens, np.zeros((2, 3)), PARTIAL)
    *_, last = OPTIMISERS["mixture"].steps(data, impossible, 1)
    assert last.skipped == 2
    assert np.isfinite(last.weights()).all()


def test_a_dataset_that_reads_out_of_bounds_is_refused():
    entries, table = np.array([[0, 1, 0]], np.int32), np.array([[2], [4]], np.int32)
    sound = {
        "starts": np.array([1]),
        "stops": np.array([3]),
        "entries": entries,
        "tables": [table],
        "reads": [Read(0, -1, 1, 1)],
        "transitions": np.array([[4]], np.int32),
        "shape": (6, 2),
    }
    assert rows_read(checked_dataset(**sound), 2) == [5]
    for fault in (
        {"reads": [Read(0, -2, 1, 1)]},
        {"reads": [Read(0, 1, 1, 1)]},
        {"reads": [Read(0, -1, 2, 1)]},
        {"reads": [Read(0, -1, 1, 2)]},
        {"stops": np.array([4])},
        {"entries": entries + 1},
        {"entries": -entries},
        {"tables": [-table]},
        {"transitions": np.array([[5]], np.int32)},
    ):
        with pytest.raises(ValueError, match=r"beyond|no row"):
            checked_dataset(**sound | fault)


def test_feature_counts_are_how_often_each_state_row_is_read():
    plain, _ = problem_of(sentences_of(0, 8, 4), "U:%x[0,0]\nU1:%x[1,0]")
    for data in (plain, with_gaps(plain)):
        rows = [row for line in token_lines(data) for row in rows_read(data, line)]
        assert feature_counts(data).tolist() == np.bincount(rows, minlength=data.shape[0]).tolist()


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
    monkeypatch.setattr(inverse_hessian, "_BLOCKS_PER_THREAD", 1)
    return problem_of(sentences_of(0, 1000, 8), VARYING)


@pytest.mark.parametrize("name", OPTIMISERS)
def test_the_same_seed_and_threads_give_the_same_weights(name, large):
    first, second = (fitted(OPTIMISERS[name], large, threads=2) for _ in range(2))
    assert first.any()
    assert first.tobytes() == second.tobytes()


@pytest.mark.parametrize("kind", [Adagrad, Perceptron])
def test_the_seed_changes_the_weights(kind, large):
    assert not np.array_equal(fitted(kind(seed=1), large), fitted(kind(seed=2), large))


def test_shards_change_the_weights_and_threads_do_not(large):
    mixture = Mixture([Member(0.5, Adagrad(seed=seed, shards=4)) for seed in (1, 2)])
    assert len({fitted(mixture, large, threads).tobytes() for threads in (1, 3, 4, 8)}) == 1
    assert not np.array_equal(fitted(Adagrad(shards=2), large), fitted(Adagrad(), large))


@pytest.mark.parametrize("threads", [1, 2])
def test_a_copy_has_a_say_where_it_met_gradient_since_the_last_merge(threads):
    copies = Copies((3, 2), 2)
    copies.weights[:] = [[[0, 0], [4, -4], [8, 0]], [[0, 0], [0, 0], [0, 4]]]
    copies.squares[:] = [[0, 2, 3], [0, 0, 1]]
    assert copies.merged(threads).tolist() == [[0, 0], [4, -4], [6, 1]]
    assert copies.squares.tolist() == 2 * [[0, 2, 3]]
    copies.weights[1, 2], copies.squares[1, 2] = [5, 5], 4
    copies.merged(threads)
    assert copies.weights.tolist() == 2 * [[[0, 0], [4, -4], [5, 5]]]


def test_threads_change_lbfgs_only_by_rounding(large):
    assert len(Likelihood(*large, 2, np.float64).gradients) == 2
    optimiser = Lbfgs(tolerance=1e-9, max_iterations=10)
    np.testing.assert_allclose(fitted(optimiser, large, 2), fitted(optimiser, large, 1), atol=1e-8)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_mixture_is_the_weighted_sum_of_its_members(large, threads):
    widths = [1]
    mixture = Mixture([Member(0.75, Adagrad(seed=1)), Member(0.25, Adagrad(seed=2), widths)])
    whole = fitted(Adagrad(seed=1), large)
    partial = fitted(Adagrad(seed=2), (large[0].narrowed(widths), large[1]))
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
        (Adagrad, {"shards": 0}),
        (Perceptron, {"seed": -1}),
    ],
)
def test_bad_settings_are_refused(kind, settings):
    with pytest.raises(HancrfError, match="must"):
        train_model(sentences_of(0, 8, 4), SHARED, kind(**settings))
