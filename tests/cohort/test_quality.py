import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from rrsf.cohort.quality import compute_median_follow_up, score_outliers
from tests import oracles
from tests.cohort.builders import read_real_tables
from tests.simulate import seeds


def simulate_expression(seed, n=60, genes=300):
    rng = np.random.default_rng(seed)
    subtypes = rng.normal(0, 0.5, (3, genes))[rng.integers(0, 3, n)]
    return pd.DataFrame(rng.normal(8, 2, genes) + subtypes + rng.normal(0, 0.7, (n, genes)))


@given(seeds)
def test_only_corrupted_samples_are_outliers_under_any_gene_scaling(seed):
    values = simulate_expression(seed)
    values.iloc[3] = np.random.default_rng(seed).permutation(values.iloc[3])
    values.iloc[7] += 2
    values.iloc[9, ::2] = np.nan
    values["constant"] = 1.0
    scores = score_outliers(values)
    assert scores.index[scores["outlier"]].tolist() == [3, 7]
    pd.testing.assert_frame_equal(score_outliers((values - values.mean()) / values.std()), scores)


@pytest.mark.parametrize("values", [np.ones((20, 5)), np.eye(1), np.eye(3) * [1, 1, 50]])
def test_constant_or_tiny_cohorts_have_no_outliers(values):
    assert not score_outliers(pd.DataFrame(values))["outlier"].any()


def test_only_a_corrupted_sample_is_an_outlier_in_a_centred_real_cohort(shared):
    _, values = read_real_tables(shared, "gse33113")
    assert not score_outliers(values)["outlier"].any()
    values.iloc[0] += np.random.default_rng(0).normal(0, 2, values.shape[1])
    assert np.flatnonzero(score_outliers(values)["outlier"]).tolist() == [0]


@given(seeds)
def test_follow_up_matches_scipy(seed):
    rng = np.random.default_rng(seed)
    time = rng.integers(0, 15, 41)
    event = rng.random(41) < rng.random()
    fit = oracles.fit_kaplan_meier(time, ~event)
    curve = pd.Series(fit.probabilities, fit.quantiles)
    np.testing.assert_equal(
        compute_median_follow_up(time, event), curve.index[curve < 0.5 + 1e-9].min()
    )
