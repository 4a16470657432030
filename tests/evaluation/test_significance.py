import numpy as np
import pytest

from hierparse.evaluation.significance import Bootstrap, error_reduction, interval, p_value


def simulate(generator, advantage):
    """Two systems on 200 sentences. Each is good or bad at a sentence as a whole."""
    lengths = generator.integers(3, 40, 200)
    difficulty = generator.normal(1.2, 0.8, 200)
    skills = [difficulty + shift + generator.normal(0, 0.7, 200) for shift in (0, advantage)]
    return [(generator.binomial(lengths, 1 / (1 + np.exp(-skill))), lengths) for skill in skills]


def rejection_rate(advantage, trials):
    generator, rejected = np.random.default_rng(0), 0
    for seed in range(trials):
        counts = simulate(generator, advantage)
        before, after = (100 * earned.sum() / possible.sum() for earned, possible in counts)
        resampled = Bootstrap(300, seed).scores(counts)
        rejected += p_value(after - before, resampled[:, 1] - resampled[:, 0]) < 0.05
    return rejected / trials


def test_equal_systems_differ_in_one_trial_of_twenty():
    # Three standard errors of 1,000 trials either way.
    assert 0.029 < rejection_rate(advantage=0, trials=1000) < 0.071


def test_a_real_difference_is_found():
    assert rejection_rate(advantage=0.4, trials=50) > 0.9


def test_the_interval_matches_the_normal_approximation():
    earned = np.repeat([1, 0], [800, 200])
    resampled = Bootstrap().scores([(earned, np.ones(1000))])[:, 0]
    reach = 196 * (0.8 * 0.2 / 1000) ** 0.5
    assert interval(resampled) == pytest.approx([80 - reach, 80 + reach], abs=0.25)


def test_the_seed_decides_the_samples():
    counts = simulate(np.random.default_rng(0), 0)
    first, again, other = (Bootstrap(20, seed).scores(counts) for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


def test_identical_systems_never_differ():
    assert p_value(0.0, np.zeros(100)) == 1


def test_error_reduction():
    assert error_reduction(80, 85) == 25
    assert error_reduction(80, 70) == -50
    assert error_reduction(100, 90) is None
