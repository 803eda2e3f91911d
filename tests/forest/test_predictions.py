import numpy as np
import pytest
from sksurv.ensemble import RandomSurvivalForest
from sksurv.metrics import concordance_index_censored

from rrsf import ReweightedSurvivalForest
from tests import oracles
from tests.forest import naive
from tests.simulate import simulate_patients

X, y = simulate_patients(n=90, distinct_times=30)
X[::7, 0] = np.nan
X_NEW = simulate_patients(seed=1, n=12)[0]


@pytest.fixture(scope="module")
def forest():
    return ReweightedSurvivalForest(20).fit(X, y)


def iter_leaf_outcomes(forest, row):
    for nodes, counts in naive.iter_trees(forest):
        in_same_leaf = np.array([naive.find_leaf(nodes, other) for other in X]) == naive.find_leaf(
            nodes, row
        )
        yield y.repeat(counts * in_same_leaf)


def test_curves_average_the_leaves_at_any_times(forest):
    times = [7, -1, 0, 2.5, 7, 1000, 19]
    leaves = list(iter_leaf_outcomes(forest, X_NEW[0]))
    hazard = np.mean([naive.compute_cumulative_hazard(leaf, times) for leaf in leaves], axis=0)
    fits = [oracles.fit_kaplan_meier(leaf["time"], leaf["event"]) for leaf in leaves]
    survival = np.mean([fit.evaluate(times) for fit in fits], axis=0)
    np.testing.assert_allclose(forest.predict_cumulative_hazard_function(X_NEW, times)[0], hazard)
    np.testing.assert_allclose(
        forest.predict_survival_function(X_NEW, times)[0], survival, atol=1e-9
    )


def test_risk_sums_the_hazard_over_the_training_event_times(forest):
    np.testing.assert_array_equal(forest.unique_times_, np.unique(y["time"][y["event"]]))
    hazard = forest.predict_cumulative_hazard_function(X_NEW, forest.unique_times_)
    np.testing.assert_allclose(forest.predict(X_NEW), hazard.sum(axis=1))


def test_out_of_bag_risks_score_and_error_curve(forest):
    risks = np.ma.array(
        [
            [nodes[naive.find_leaf(nodes, row)]["value"] for row in X]
            for nodes, _ in naive.iter_trees(forest)
        ],
        mask=[counts > 0 for _, counts in naive.iter_trees(forest)],
    )

    def compute_oob_score(n_trees):
        mean = risks[:n_trees].mean(axis=0)
        observed = y[~np.ma.getmaskarray(mean)]
        return concordance_index_censored(
            observed["event"], observed["time"], mean.compressed(), tied_tol=0
        )[0]

    np.testing.assert_allclose(forest.oob_prediction_, risks.mean(axis=0).filled(np.nan))
    assert forest.oob_score_ == pytest.approx(compute_oob_score(20))
    np.testing.assert_allclose(
        1 - forest.oob_error_curve(), [compute_oob_score(k) for k in range(1, 21)]
    )


def test_risks_correlate_with_scikit_survivals_forest():
    X, y = simulate_patients(n=400, p=12)
    options = {"max_features": 4, "min_samples_leaf": 3, "random_state": 0}
    model = ReweightedSurvivalForest(1000, min_events_leaf=0, **options).fit(X[:200], y[:200])
    reference = RandomSurvivalForest(400, low_memory=True, **options).fit(X[:200], y[:200])
    assert np.corrcoef(model.predict(X[200:]), reference.predict(X[200:]))[0, 1] > 0.98


def test_partial_dependence_is_the_mean_prediction_with_one_value_set(forest):
    fixed = X.copy()
    fixed[:, 1] = 0.5
    assert forest.partial_dependence(1, [0.5])[0.5] == pytest.approx(forest.predict(fixed).mean())
    np.testing.assert_allclose(
        forest.partial_dependence(1, [0.5], times=[5, 9]).loc[0.5],
        forest.predict_survival_function(fixed, [5, 9]).mean(axis=0),
    )
    assert forest.partial_dependence(1).reset_index().corr().iloc[0, 1] > 0.8


def test_a_patients_risk_does_not_depend_on_the_batch(forest):
    batch = np.tile(X_NEW, (400, 1))
    np.testing.assert_array_equal(forest.predict(batch), np.tile(forest.predict(X_NEW), 400))
