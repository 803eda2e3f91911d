import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.metrics import roc_curve

from rrsf.methods.msi_svm.best_cut import find_best_cut
from rrsf.methods.msi_svm.evaluation.classes import FALSE_POSITIVE_RATES, compute_sensitivities
from rrsf.methods.msi_svm.evaluation.features import find_correlated_genes, fit_logistic
from rrsf.survival.outcome import make_outcome
from tests import oracles, simulated_cohorts
from tests.simulate import seeds, simulate_patients


@settings(max_examples=5)
@given(seeds)
def test_the_best_cut_matches_a_search_with_statsmodels(seed):
    X, y = simulate_patients(seed, n=40, distinct_times=15)
    score = X[:, 0].round(1)
    p_by_group_size = {}
    for value in np.unique(score):
        if 4 <= (high := score > value).sum() <= 36:
            p_by_group_size[high.sum()] = oracles.run_log_rank_test(y, high).p
    cut = find_best_cut(y, score, 19, np.random.default_rng(0))
    assert (
        cut.p
        == pytest.approx(min(p_by_group_size.values()))
        == p_by_group_size[(score > cut.cutoff).sum()]
    )


def test_only_the_corrected_p_value_controls_the_type_i_error():
    cuts = []
    for seed in range(300):
        X, y = simulate_patients(seed, n=60, effect=0)
        cuts.append(find_best_cut(y, X[:, 0], 39, np.random.default_rng(seed)))
    _, uncorrected, corrected = np.transpose(cuts)
    assert np.mean(uncorrected <= 0.05) > 0.25
    assert np.mean(corrected <= 0.05) == pytest.approx(0.05, abs=0.03)


def test_there_is_no_cut_without_events_patients_or_different_scores():
    X, y = simulate_patients()
    rng = np.random.default_rng(0)
    assert find_best_cut(make_outcome(y["time"], np.zeros(len(y))), X[:, 0], 19, rng) is None
    assert find_best_cut(y[:0], X[:0, 0], 19, rng) is None
    assert find_best_cut(y, np.ones(len(y)), 19, rng) is None


def test_logistic_regression_on_a_two_by_two_table_is_woolfs():
    counts = np.array([30, 10, 12, 25])
    x = np.repeat([0.0, 0, 1, 1], counts)
    truth = np.repeat([False, True, False, True], counts)
    expected = np.log(30 * 25 / (10 * 12)), np.sqrt((1 / counts).sum())
    assert fit_logistic(x, truth)[:2] == pytest.approx(expected)
    assert np.isnan(fit_logistic(x, x == 1)).all()


def test_correlated_genes_match_pandas():
    dataset = simulated_cohorts.simulate_study().training
    table = find_correlated_genes(dataset, ["G003"])
    r = dataset.expression.corr()["G003"].drop("G003")
    assert list(table["neighbour"]) == list(r.abs().nlargest(5).index)
    assert list(table["r"]) == pytest.approx(list(r[table["neighbour"]]))


@given(seeds)
def test_sensitivities_match_scikit_learns_weighted_roc_curve(seed):
    rng = np.random.default_rng(seed)
    score = rng.normal(size=40)
    truth = np.arange(40) < 15
    counts = rng.integers(3, size=(1, 40))
    false_positive_rates, true_positive_rates, _ = roc_curve(
        truth, score, sample_weight=counts[0], drop_intermediate=False
    )
    expected = [
        true_positive_rates[false_positive_rates <= rate + 1e-12].max()
        for rate in FALSE_POSITIVE_RATES
    ]
    assert compute_sensitivities(score, truth, counts)[:, 0] == pytest.approx(expected)
