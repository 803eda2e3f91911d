import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rrsf import concordance_index, cox_screen
from rrsf._utils.errors import InputError
from rrsf.survival.cox import fit_cox
from rrsf.survival.outcome import make_outcome
from tests import oracles
from tests.simulate import seeds, simulate_patients


def test_screen_and_concordance_match_r(shared):
    X = pd.read_table(shared / "cohorts/tcga_gbm/expression.tsv.gz", index_col=0).T
    clinical = pd.read_table(shared / "cohorts/tcga_gbm/clinical.tsv", index_col=0).loc[X.index]
    expected = pd.read_table(shared / "reference/cox_screen.tsv", index_col=0).loc[X.columns]
    y = make_outcome(clinical.time, clinical.event)
    columns = ["coef", "se", "z", "p"]
    np.testing.assert_allclose(cox_screen(X, y)[columns], expected[columns], rtol=1e-6)
    indices = [concordance_index(y, X[gene]) for gene in X]
    np.testing.assert_allclose(indices, expected.harrell_c, rtol=1e-8)


@settings(max_examples=8)
@given(seeds, st.sampled_from([None, 6]))
def test_multivariable_fit_matches_statsmodels(seed, distinct_times):
    X, y = simulate_patients(seed, n=80, p=3, effect=0.5, distinct_times=distinct_times)
    expected = oracles.fit_cox(X, y)
    fit = fit_cox(X, y)
    np.testing.assert_allclose(fit.coef[0], expected.params, atol=1e-4)
    np.testing.assert_allclose(fit.se[0], expected.bse, atol=1e-4)
    assert fit.log_likelihood[0] == pytest.approx(expected.llf)


@pytest.mark.parametrize("value", [0.0, 0.1, 7.3e9, np.nan])
def test_a_constant_gene_is_flagged_and_the_rest_are_screened(value):
    X, y = simulate_patients()
    X[:, 3] = value
    screen = cox_screen(X, y)
    assert screen.fitted.tolist() == [True, True, True, False, True, True]
    assert (screen.p[3], screen.coef[3]) == (1, 0)


def test_an_infinite_coefficient_is_flagged():
    _, y = simulate_patients(n=30)
    separating = np.column_stack([-y["time"], ~y["event"], y["time"] < np.median(y["time"])])
    assert not cox_screen(separating, y).fitted.any()


def test_z_scores_are_invariant_under_affine_scaling():
    X, y = simulate_patients()
    np.testing.assert_allclose(cox_screen(X * 1e6 + 1e9, y).z, cox_screen(X, y).z, rtol=1e-8)


def test_a_missing_value_excludes_its_patient():
    X, y = simulate_patients(distinct_times=10)
    X[::3, 0] = np.nan
    is_observed = ~np.isnan(X[:, 0])
    assert cox_screen(X, y).z[0] == pytest.approx(cox_screen(X[is_observed], y[is_observed]).z[0])


def test_infinite_values_are_refused():
    X, y = simulate_patients()
    X[5, 2] = np.inf
    with pytest.raises(InputError, match=r"Column 2 .* infinite"):
        cox_screen(X, y)


def test_a_polars_table_keeps_its_gene_names():
    X, y = simulate_patients()
    columns = {f"gene{index}": values for index, values in enumerate(X.T)}
    expected = cox_screen(pd.DataFrame(columns), y)
    pd.testing.assert_frame_equal(cox_screen(pl.DataFrame(columns), y), expected)


@settings(max_examples=10)
@given(seeds, st.sampled_from([None, 5]))
def test_a_gene_is_fitted_as_it_would_be_alone(seed, distinct_times):
    X, y = simulate_patients(seed, n=60, p=19, distinct_times=distinct_times)
    rng = np.random.default_rng(seed)
    X[:, 2] = -y["time"]
    X[:, 3] = 1
    X[:, 4] = np.exp(4 * X[:, 4])
    X[:, 5:][rng.random((60, 14)) < 0.2] = np.nan
    strata = rng.integers(2, size=60)
    screen = cox_screen(X, y, strata)
    for gene, values in enumerate(X.T):
        rows = ~np.isnan(values)
        alone = cox_screen(values[rows, None], y[rows], strata[rows]).iloc[0]
        np.testing.assert_allclose(*(fit.astype(float) for fit in (screen.iloc[gene], alone)))
