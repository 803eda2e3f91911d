import numba
import numpy as np
import pytest

from rrsf._utils.simd import load_vector, store_vector
from rrsf._utils.simd_math import compute_exp, compute_log


@pytest.fixture(scope="module")
def apply_functions():
    @numba.njit
    def compute_both(x):
        results = np.empty((2, len(x)))
        for start in range(0, len(x), 8):
            store_vector(results[0], start, compute_exp(load_vector(x, start, 8)))
            store_vector(results[1], start, compute_log(load_vector(x, start, 8)))
        return results

    return compute_both


@pytest.mark.parametrize("limit", [1e-9, 1, 708])
def test_exp_and_log_match_numpy(apply_functions, limit):
    x = np.random.default_rng(0).uniform(-limit, limit, 80_000)
    np.testing.assert_allclose(apply_functions(x)[0], np.exp(x), rtol=1e-15)
    np.testing.assert_allclose(apply_functions(np.exp(x))[1], np.log(np.exp(x)), rtol=1e-15)


def test_arguments_out_of_range(apply_functions):
    exp, log = apply_functions(np.array([0, 1e-320, -1e9, -np.inf, np.inf, np.nan, 1e9, 709]))
    np.testing.assert_array_equal(exp, [1, 1, 0, 0, np.inf, np.nan, np.inf, np.inf])
    np.testing.assert_array_equal(np.isnan(log), [True] * 6 + [False] * 2)
