"""Random-effects pooling against frozen values from metafor, and interval coverage."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rrsf.survival.bootstrap import Z, bootstrap_concordances
from rrsf.survival.pooling import Estimate, RandomEffects, pool_estimates
from tests.simulate import simulate_outcomes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
ORACLES = Path(__file__).with_name("oracles")
EXPECTED = pd.read_table(ORACLES / "metafor.tsv", index_col="set")


def pool_values(values, standard_errors):
    return pool_estimates(
        list(map(Estimate.from_standard_error, values, standard_errors, strict=True))
    )[0]


@pytest.mark.parametrize("name", EXPECTED.index)
def test_pooling_matches_metafor(name):
    rows = pd.read_table(ORACLES / "estimates.tsv").query("set == @name")
    values, errors = rows[["value", "se"]].T.to_numpy()
    expected = EXPECTED.loc[name]
    fit = asdict(RandomEffects.fit(values, errors))
    assert fit == pytest.approx(expected[list(fit)].to_dict())
    pooled = pool_values(values, errors)
    assert pooled.low == pytest.approx(max(expected["low"], (values - Z * errors).min()))
    assert pooled.high == pytest.approx(min(expected["high"], (values + Z * errors).max()))


@pytest.mark.parametrize("cohort_count", [2, 3, 5])
def test_pooled_interval_controls_type_i_error_and_detects_a_common_effect(cohort_count):
    rng = np.random.default_rng(cohort_count)
    errors = np.geomspace(0.75, 1.33, cohort_count)

    def measure_rejection_rate(true_values):
        pooled = [
            pool_values(row, errors)
            for row in rng.normal(true_values, errors, (1000, cohort_count))
        ]
        assert all((row.p < 0.05) == (row.low > 0 or row.high < 0) for row in pooled)
        return np.mean([row.low > 0 for row in pooled])

    assert measure_rejection_rate(0) < 0.035
    assert measure_rejection_rate(np.linspace(3, -3, cohort_count)) < 0.035
    assert measure_rejection_rate(4) > 0.9


def test_pooled_effect_is_significant_if_all_heterogeneous_cohorts_are():
    assert pool_values([0.3, 2.0], [0.1, 0.1]).low > 0


def test_estimates_with_zero_or_nan_standard_error_are_not_pooled():
    pooled = pool_values([0.0, np.nan, 0.4], [0.0, np.nan, 0.1])
    assert pooled == Estimate.from_standard_error(0.4, 0.1)
    assert np.isnan(pool_values([0.0, 0.0], [0.0, 0.0]).p)


def test_c_index_interval_controls_type_i_error_with_ten_events():
    """The percentile interval excludes 0.5 in about 8% of such cohorts."""
    rng = np.random.default_rng(0)
    rejections = []
    for _ in range(2000):
        y = simulate_outcomes(rng, np.zeros(80), censoring=7)
        (replicates,) = bootstrap_concordances(y, rng.normal(size=(1, 80)), 100, rng)
        rejections.append(Estimate.from_replicates(replicates - 0.5, y["event"].sum()).p < 0.05)
    assert 0.025 < np.mean(rejections) < 0.06
