import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from rrsf._utils.arrays import compute_doubled_ranks, compute_medians, compute_weighted_sums
from rrsf.cohort.quality import score_outliers
from rrsf.preprocessing.standardise import GeneScaler
from tests.simulate import seeds


def simulate_table(seed, n_samples, missing_fraction):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n_samples, 30))
    return pd.DataFrame(values).mask(rng.random(values.shape) < missing_fraction)


@given(seeds, st.integers(1, 9), st.sampled_from([0, 0.2, 0.9]))
def test_medians_match_pandas(seed, n_samples, missing_fraction):
    values = simulate_table(seed, n_samples, missing_fraction)
    np.testing.assert_allclose(compute_medians(values.to_numpy().T), values.median())


@pytest.mark.parametrize("cells", [1, 85])
def test_results_do_not_depend_on_the_block_size(cells, monkeypatch):
    values = simulate_table(0, 12, 0.1)
    expected = score_outliers(values)
    monkeypatch.setattr("rrsf._utils.arrays.BLOCK_CELLS", cells)
    pd.testing.assert_frame_equal(score_outliers(values), expected)
    np.testing.assert_allclose(GeneScaler.fit(values), [values.mean(), values.std()])


@pytest.mark.parametrize("shape", [(1,), (40,), (7, 1), (30, 25)])
def test_doubled_ranks_agree_with_scipy(shape):
    values = np.random.default_rng(0).integers(-4, 5, shape) / 2
    np.testing.assert_array_equal(compute_doubled_ranks(values) / 2 + 1, rankdata(values, axis=-1))


@given(seeds, st.integers(1, 40), st.integers(0, 40), st.sampled_from("CF"))
def test_weighted_sums_of_equal_rows_are_equal(seed, row_count, column_count, order):
    rng = np.random.default_rng(seed)
    row, weights = rng.normal(size=(2, column_count))
    sums = compute_weighted_sums(np.array([row] * row_count, order=order), weights)
    assert set(sums) == {sums[0]}
    assert sums[0] == pytest.approx(row @ weights)
