"""Seeded simulations: test sets are drawn from a population whose true F1 is known."""

import itertools

import numpy as np
import pytest

from hancrf.evaluation import significance
from hancrf.evaluation.significance import f1_interval, paired_test

TRIALS = 600
RESAMPLES = 400
# Three standard errors of a 95% (or 5%) rate over this many trials.
TOLERANCE = 3 * (0.95 * 0.05 / TRIALS) ** 0.5


def f1(counts):
    gold, output, right = counts.sum(axis=0)
    return 200 * right / (gold + output)


@pytest.fixture(scope="module")
def population():
    """Two systems on sentences of uneven length and difficulty, so that errors cluster."""
    generator = np.random.default_rng(0)
    words = 1 + generator.negative_binomial(3, 0.12, 100_000)
    difficulty = generator.beta(1.5, 15, len(words))

    def system(rate):
        wrong = generator.binomial(words, rate * difficulty)
        instead = generator.binomial(2 * wrong, 0.45)
        return np.stack([words, words - wrong + instead, words - wrong], axis=1)

    return system(1.0), system(1.0), system(0.7)


def draws(count):
    return np.random.default_rng(1).integers(0, 100_000, (TRIALS, count))


@pytest.mark.parametrize("max_units", [significance.MAX_UNITS, 100])
def test_intervals_cover_at_their_stated_rate(population, monkeypatch, max_units):
    monkeypatch.setattr(significance, "MAX_UNITS", max_units)
    counts, truth = population[0], f1(population[0])
    intervals = [
        f1_interval(counts[drawn], RESAMPLES, seed) for seed, drawn in enumerate(draws(300))
    ]
    covered = np.mean([low <= truth <= high for low, high in intervals])
    print(f"coverage {covered:.3f}")
    assert covered == pytest.approx(0.95, abs=TOLERANCE)


def paired_trials(first, second):
    trials = enumerate(draws(300))
    return [paired_test(first[drawn], second[drawn], RESAMPLES, seed) for seed, drawn in trials]


def test_equal_systems_differ_significantly_one_time_in_twenty(population):
    alarms = np.mean([each.p_value <= 0.05 for each in paired_trials(*population[:2])])
    print(f"false alarms {alarms:.3f}")
    assert alarms == pytest.approx(0.05, abs=TOLERANCE)


def test_a_real_difference_is_found_and_its_interval_covers(population):
    first, _, better = population
    trials, truth = paired_trials(first, better), f1(better) - f1(first)
    covered = np.mean([each.interval[0] <= truth <= each.interval[1] for each in trials])
    print(f"coverage of the difference {covered:.3f}")
    assert covered == pytest.approx(0.95, abs=TOLERANCE)
    assert np.mean([each.p_value <= 0.05 for each in trials]) > 0.95


def test_the_p_value_is_that_of_trying_every_swap(population):
    first, second = population[0][:10], population[2][:10]
    gains = [
        abs(f1(np.where(swap, first, second)) - f1(np.where(swap, second, first)))
        for swap in np.array(list(itertools.product([False, True], repeat=10)))[:, :, np.newaxis]
    ]
    exact = np.mean(np.array(gains) >= gains[0] - 1e-9)
    assert 0.01 < exact < 0.99
    assert paired_test(first, second, 20_000).p_value == pytest.approx(exact, abs=0.01)
    assert paired_test(first, first).p_value == 1


def test_a_few_sentences_get_no_interval(population):
    assert f1_interval(population[0][:29]) is None
    assert f1_interval(population[0][:30]) == f1_interval(population[0][:30]) is not None
