from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

from rrsf.survival.alignment import align_times
from rrsf.survival.cox import fit_cox
from rrsf.survival.outcome import make_outcome
from rrsf.survival.permutation_tests import SaddlepointTest, compute_logrank_scores, run_trend_test
from tests import oracles
from tests.simulate import seeds, simulate_patients


def test_the_trend_test_of_a_two_by_two_table_is_fishers():
    values, scores = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], [14, 5, 3, 8], axis=1)
    expected = 2 * stats.fisher_exact([[14, 5], [3, 8]], "greater").pvalue
    strata = np.zeros(30, int)
    assert run_trend_test(values, scores, strata) == (1, pytest.approx(expected, abs=0.006))
    assert run_trend_test(-values, scores, strata).direction == -1


def test_the_trend_test_matches_an_enumeration_within_strata():
    values = np.array([1.0, 2, 3, 5, 11, 12, 14, 18])
    scores = np.array([0.0, 2, 1, 4, 20, 21, 26, 23])
    first, second = (
        [np.dot(p, scores[s]) for p in permutations(values[s])] for s in np.split(np.arange(8), 2)
    )
    expected = 2 * np.mean(np.add.outer(first, second) >= values @ scores)
    result = run_trend_test(values, scores, np.repeat([0, 1], 4))
    assert result.permutation_p == pytest.approx(expected, abs=0.01)


def test_a_difference_between_strata_is_no_trend():
    strata = np.repeat([0, 1], 20)
    assert np.isnan(run_trend_test(strata, np.arange(40.0), strata).permutation_p)


@pytest.mark.parametrize("power", [1, 3])
def test_saddlepoint_tails_are_close_to_those_of_permutation(power):
    X, y = simulate_patients(n=150, effect=0.45)
    x = X[:, 0] ** power
    scores = compute_logrank_scores(y)
    null = np.random.default_rng(0).permuted(np.tile(x, (40_000, 1)), axis=1)
    statistics = null @ scores
    columns = null[np.argsort(-statistics)[[399, 79]]].T
    np.testing.assert_allclose(SaddlepointTest(scores).compute_p(columns), [0.02, 0.004], rtol=0.35)


def test_saddlepoint_p_values_are_valid_at_the_edge_of_the_support():
    scores = np.repeat([1.0, 0.0], [2, 28])
    p = SaddlepointTest(scores).compute_p(np.column_stack([scores, -scores, np.ones(30)]))
    assert p[0] == p[1]
    assert 1 / (2 * 435) < p[0] < 0.01  # one of 435 arrangements is as extreme
    assert p[2] == 1


@given(seeds)
def test_alignment_preserves_risk_sets_and_removes_the_difference_between_strata(seed):
    X, y = simulate_patients(seed, n=120, distinct_times=40)
    strata = np.arange(120) % 2
    y = make_outcome(y["time"] * np.where(strata, 20, 1), y["event"])
    aligned = align_times(y, strata)
    expected = fit_cox(X[:, :2], y, strata=strata).coef
    np.testing.assert_allclose(fit_cox(X[:, :2], aligned, strata=strata).coef, expected)
    assert oracles.run_log_rank_test(y, strata).p < 1e-4
    assert oracles.run_log_rank_test(aligned, strata).p > 0.5


def test_alignment_handles_one_stratum_no_events_and_events_at_time_zero():
    y = make_outcome([0, 0, 3, 4, 5, 6], [1, 1, 0, 0, 0, 0])
    assert align_times(y, np.zeros(6, int)) is y
    assert list(align_times(y, np.repeat([0, 1], 3))["time"][3:]) == [0, 0, 0]
