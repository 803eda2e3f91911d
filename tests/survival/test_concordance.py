import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sksurv.metrics import concordance_index_censored

from rrsf import concordance_index
from rrsf._utils.errors import InputError
from rrsf.survival.concordance import compute_concordances
from rrsf.survival.outcome import make_outcome
from tests.simulate import seeds, simulate_patients


@given(seeds, st.integers(10, 600), st.sampled_from([None, 4]), st.sampled_from([0, 6]))
def test_matches_scikit_survival_with_tied_times_and_risks(seed, n, distinct_times, decimals):
    X, y = simulate_patients(seed, n, distinct_times=distinct_times)
    risk = X[:, 0].round(decimals)
    expected = concordance_index_censored(y["event"], y["time"], risk)[0]
    assert concordance_index(y, risk) == pytest.approx(expected)


@given(seeds)
def test_weights_act_as_repeated_patients(seed):
    X, y = simulate_patients(seed, n=40, distinct_times=8)
    counts = np.random.default_rng(seed).multinomial(40, np.full(40, 1 / 40))
    weighted = compute_concordances(y, X.T[:1], counts[None], counts[None])[0, 0]
    assert weighted == pytest.approx(concordance_index(y.repeat(counts), X[:, 0].repeat(counts)))


def test_an_event_is_comparable_with_a_censoring_at_its_time():
    assert concordance_index(make_outcome([5, 5], [1, 0]), [0.1, 0.9]) == 0


@pytest.mark.parametrize(
    ("y", "risk", "message"),
    [
        (make_outcome([5, 5], [1, 1]), [1, 2], "comparable"),
        (make_outcome([4, 5], [0, 0]), [1, 2], "no events"),
        (make_outcome([4, 5], [1, 0]), [1, np.nan], "missing"),
        (make_outcome([4, 5], [1, 0]), [1, 2, 3], "2 patients"),
        (np.array([4, 5]), [1, 2], "structured array"),
    ],
)
def test_invalid_input_raises_a_specific_error(y, risk, message):
    with pytest.raises(InputError, match=message):
        concordance_index(y, risk)


@given(seeds, st.sampled_from([1, 8, 9, 64, 65, 130]))
def test_each_resample_and_model_matches_a_sum_over_all_pairs(seed, resample_count):
    X, y = simulate_patients(seed, n=30, p=3, distinct_times=8)
    rng = np.random.default_rng(seed)
    cases, controls = rng.random((2, resample_count, 30))
    strata = rng.integers(2, size=30)
    risks = X.T.round()
    is_outlived = (y["time"][:, None] < y["time"]) | (
        (y["time"][:, None] == y["time"]) & ~y["event"]
    )
    is_comparable = y["event"][:, None] & is_outlived & (strata[:, None] == strata)
    credits = (1 + np.sign(risks[:, :, None] - risks[:, None])) / 2
    concordant = np.einsum("ri,mij,rj->mr", cases, credits * is_comparable, controls)
    expected = concordant / np.einsum("ri,ij,rj->r", cases, is_comparable, controls)
    np.testing.assert_allclose(compute_concordances(y, risks, cases, controls, strata), expected)


def test_infinite_risks_are_tied():
    assert concordance_index(make_outcome([1, 2], [1, 1]), [np.inf, np.inf]) == 0.5
