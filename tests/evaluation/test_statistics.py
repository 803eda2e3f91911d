"""The statistics against statsmodels, scikit-survival and numbers from R's survival package."""

import numpy as np
import pytest
from hypothesis import given
from sksurv import metrics

from rrsf.survival.bootstrap import (
    bootstrap_concordances,
    compute_interval,
    pool_replicates,
    run_bootstrap,
)
from rrsf.survival.concordance import concordance_index
from rrsf.survival.curves import compute_survival_interval, compute_survival_quantiles
from rrsf.survival.horizon import (
    compute_aucs,
    compute_brier_scores,
    compute_censoring_weights,
    compute_roc_curve,
    compute_uno_concordances,
)
from rrsf.survival.logrank import run_logrank_test
from rrsf.survival.outcome import compute_kaplan_meier, make_outcome
from rrsf.survival.pooling import Estimate
from tests import oracles
from tests.simulate import seeds, simulate_patients


def parse_numbers(text):
    return np.array(text.split(), float)


# Every third patient of R's `veteran`, with coarser times and more censoring, for many ties.
VETERANS = make_outcome(
    parse_numbers(
        "4 7 5 5 8 2 3 5 6 2 1 2 1 2 4 1 6 9 9 28 13 10 6 "
        "50 12 6 20 18 1 15 6 5 1 1 2 3 1 3 4 3 10 3 9 1 7 19"
    ),
    parse_numbers(" ".join("1010101010111011101110110011100110111011101110")),
)
KARNOFSKY = parse_numbers(
    "60 60 40 70 30 60 80 60 80 60 20 75 30 60 50 20 80 80 50 70 80 90 80 "
    "90 50 70 90 70 50 90 70 60 20 80 70 30 40 60 60 10 90 40 70 30 75 80"
)
CELL_TYPE = np.repeat([1, 2, 3, 4, 1, 2, 3, 4], [5, 10, 3, 5, 7, 6, 6, 4])
TREATMENT = np.repeat([1, 2], 23)


def test_statistics_with_tied_times_match_r():
    assert run_logrank_test(VETERANS, CELL_TYPE).chi_squared == pytest.approx(12.0202757279)
    assert run_logrank_test(VETERANS, CELL_TYPE, TREATMENT).chi_squared == pytest.approx(
        11.3467955659
    )
    # concordance(timewt = "n/G2", ymax = 6), and survfit(conf.type = "log-log")
    assert compute_uno_concordances(VETERANS, -KARNOFSKY[None], 6)[0, 0] == pytest.approx(
        0.75525337484
    )
    assert compute_survival_interval(VETERANS, 5) == pytest.approx(
        (0.59979494, 0.43508408, 0.7305398)
    )
    assert list(compute_survival_quantiles(VETERANS, [0.25, 0.5, 0.75])) == [3, 7, 18]


@given(seeds)
def test_log_rank_matches_statsmodels(seed):
    _, y = simulate_patients(seed, n=40, distinct_times=12)
    groups = np.arange(40) % (2 + seed % 3)
    assert run_logrank_test(y, groups) == pytest.approx(
        oracles.run_log_rank_test(y, groups), abs=1e-9
    )


def test_log_rank_handles_small_groups_and_degenerate_inputs():
    y = make_outcome([1, 3, 4, 2, 5], [1, 1, 0, 1, 1])
    assert run_logrank_test(y, list("aaabb")).chi_squared ** 0.5 == pytest.approx(0.276, abs=5e-4)
    assert np.isnan(run_logrank_test(y, list("aaaaa")).p)
    assert np.isnan(run_logrank_test(make_outcome([1, 2], [0, 0]), [0, 1]).p)
    assert np.isnan(run_logrank_test(y[:0], []).p)


@given(seeds)
def test_accuracy_at_a_horizon_matches_scikit_survival(seed):
    X, y = simulate_patients(seed, n=60)
    risk = X[:, 0].round(1)
    horizon = np.quantile(y["time"], 0.6)
    y["event"][y["time"].argmax()] = True  # sksurv rejects a censoring curve that ends at 0
    area = metrics.cumulative_dynamic_auc(y, y, risk, horizon)[1]
    assert compute_aucs(y, risk[None], horizon)[0, 0] == pytest.approx(area)
    false_positive_rates, true_positive_rates = compute_roc_curve(y, risk, horizon)
    assert np.trapezoid(true_positive_rates, false_positive_rates) == pytest.approx(area)
    uno = metrics.concordance_index_ipcw(y, y, risk, horizon)[0]
    assert compute_uno_concordances(y, risk[None], horizon)[0, 0] == pytest.approx(uno)
    survival = 1 / (1 + np.exp(risk))
    brier = metrics.brier_score(y, y, survival, horizon)[1]
    assert compute_brier_scores(y, survival[None], horizon) == pytest.approx(brier)


@given(seeds)
def test_censoring_weights_sum_to_kaplan_meier_with_ties(seed):
    _, y = simulate_patients(seed, n=50, distinct_times=10)
    weights = compute_censoring_weights(y, 6)[0]
    assert weights.mean() == pytest.approx(1)
    assert weights @ (y["time"] > 6) / 50 == pytest.approx(
        compute_kaplan_meier(y["time"], y["event"], 6)
    )


@given(seeds)
def test_bootstrap_counts_are_equivalent_to_repeated_rows(seed):
    X, y = simulate_patients(seed, n=50, distinct_times=10)
    counts = np.random.default_rng(seed).multinomial(50, np.full(50, 0.02))
    rows = np.repeat(np.arange(50), counts)
    risks = X.T[:2]
    for metric in (compute_aucs, compute_uno_concordances):
        repeated = metric(y[rows], risks[:, rows], 5)
        np.testing.assert_allclose(metric(y, risks, 5, counts[None].astype(float)), repeated)


def test_bootstrap_returns_the_estimate_then_full_size_resamples_across_blocks():
    values = np.arange(40.0)
    sizes, means = run_bootstrap(
        lambda counts: np.stack([counts.sum(axis=1), counts @ values / 40]),
        40,
        2500,
        np.random.default_rng(0),
    )
    assert len(sizes) == 2501 and (sizes == 40).all() and means[0] == values.mean()
    assert means[1:].std() == pytest.approx(values.std() / 40**0.5, rel=0.05)


def test_intervals_cover_the_true_concordance_and_a_zero_difference():
    X, y = simulate_patients(0, n=40_000)
    true_c_index = concordance_index(y, X[:, 0])
    covered = []
    rejected = []
    for seed in range(1, 301):
        X, y = simulate_patients(seed, n=100)
        first, second = bootstrap_concordances(y, X.T[:2], 200, np.random.default_rng(seed))
        _, low, high = compute_interval(first)
        covered.append(low < true_c_index < high)
        rejected.append(Estimate.from_replicates(first - second, y["event"].sum()).p < 0.05)
    assert 0.9 < np.mean(covered) < 0.98 and 0.01 < np.mean(rejected) < 0.09


def test_pooling_weights_cohorts_and_ignores_nan():
    pooled = pool_replicates(
        [np.array([0.6, np.nan, np.nan]), np.array([0.8, 0.7, np.nan])], [30, 10]
    )
    np.testing.assert_allclose(pooled, [0.65, 0.7, np.nan])
