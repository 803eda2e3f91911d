import bz2
import gzip
import lzma

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rrsf._utils.errors import InputError
from rrsf.io import integrity
from rrsf.preprocessing.scale import resolve_scale
from tests.cohort.builders import CLINICAL, EXPRESSION, GENES, get_log_step
from tests.simulate import seeds

shapes = st.tuples(st.integers(30, 100), st.sampled_from([20, 150, 600]))


def simulate_log_values(seed, shape):
    rng = np.random.default_rng(seed)
    values = rng.uniform(5, 12, shape[1]) + rng.uniform(0.4, 1.2, shape[1]) * rng.normal(size=shape)
    return pd.DataFrame(values.round(3))


def detect_scale(values, requested="auto"):
    return resolve_scale(values, requested, "e.csv")


@settings(max_examples=20)
@given(seeds, shapes)
def test_usual_scales_are_detected(seed, shape):
    values = simulate_log_values(seed, shape)
    z_scores = (values - values.mean()) / values.std()
    log_fpkm = np.log2(2 ** (values - 6) + 1)
    for log_values in (values, z_scores, values * 0.301, log_fpkm):
        assert detect_scale(log_values) == "log"
    assert detect_scale(2**values) == "linear"
    assert detect_scale((2**values).round()) == "counts"


@settings(max_examples=20)
@given(seeds, shapes)
def test_low_linear_values_and_ct_values_require_an_explicit_scale(seed, shape):
    values = simulate_log_values(seed, shape)
    low_linear = 2 ** (values - values.max(axis=None)) * 39
    for ambiguous, scale in ((low_linear, "linear"), (38 - values, "ct")):
        with pytest.raises(InputError, match=f"Set `scale` to {scale}"):
            detect_scale(ambiguous)
        assert detect_scale(ambiguous, scale) == scale


def test_ct_values_rise_with_expression_once_loaded(load_tables):
    cohort = load_tables(38 - GENES, scale="ct")
    np.testing.assert_allclose(cohort.expression, EXPRESSION - 38)
    assert cohort.scale == "ct"


@pytest.mark.parametrize(
    "rescale",
    [np.exp2, lambda x: x * 0.301, lambda x: x - x.mean(), lambda x: 38 - x],
    ids=["linear", "log10", "centred", "ct"],
)
@pytest.mark.parametrize("fraction", [0.15, 0.5, 0.85])
def test_samples_on_mixed_scales_are_rejected(rescale, fraction):
    values = simulate_log_values(0, (60, 150))
    rescaled_count = int(60 * fraction)
    values.iloc[:rescaled_count] = rescale(values.iloc[:rescaled_count])
    with pytest.raises(InputError, match="mixed scales"):
        detect_scale(values)


@pytest.mark.parametrize("is_explicit", [False, True])
@pytest.mark.parametrize("fraction", [0.001, 0.02, 0.2])
@pytest.mark.parametrize(
    ("scale", "code"),
    [("log", -999), ("log", -9), ("log", -1), ("log", 99), ("log", 9999), ("linear", -999),
     ("linear", -1), ("linear", 99999), ("counts", -1)],
)  # fmt: skip
def test_a_code_for_missing_values_is_rejected(scale, code, fraction, is_explicit):
    values = simulate_log_values(0, (60, 150))
    values = {"log": values, "linear": 2**values, "counts": (2**values).round()}[scale]
    values = values.mask(np.random.default_rng(0).random(values.shape) < fraction, code)
    with pytest.raises(InputError, match=f"{code} seems to be a code for a missing value"):
        detect_scale(values, scale if is_explicit else "auto")


def test_zeros_far_below_log_values_require_an_explicit_scale():
    values = simulate_log_values(0, (60, 150)) + 1
    values = values.mask(np.random.default_rng(0).random(values.shape) < 0.02, 0)
    with pytest.raises(InputError, match="If these zeros were measured"):
        detect_scale(values)
    assert detect_scale(values, "log") == "log"


@pytest.mark.parametrize(("depth_sd", "integer_fraction"), [(0.6, 0), (0.1, 0.6)])
def test_estimated_counts_are_adjusted_for_library_size(depth_sd, integer_fraction, load_tables):
    rng = np.random.default_rng(0)
    log_depth = rng.normal(0, depth_sd, 24)
    counts = (2 ** simulate_log_values(0, (24, 600)).add(log_depth, axis=0)).round(2)
    counts = counts.mask(rng.random(counts.shape) < integer_fraction, counts.round())
    cohort = load_tables(counts.set_axis(CLINICAL.index).add_prefix("GENE"))
    assert get_log_step(cohort, "scale").step == "scale: counts"
    assert cohort.expression.shape == (24, 600)
    assert abs(np.polyfit(log_depth, cohort.expression.mean(axis=1), 1)[0]) < 0.15


@pytest.mark.parametrize(
    ("name", "compress"),
    [("e.csv.gz", gzip.compress), ("e.rds", lzma.compress), ("e.rda", bz2.compress)],
)
def test_a_decompression_bomb_is_rejected(name, compress, load, save, tmp_path, monkeypatch):
    monkeypatch.setattr(integrity, "ALLOWED_EXPANDED_BYTES", 10**5)
    # Only the last member's size is in a gzip trailer.
    (tmp_path / name).write_bytes(compress(b"0," * 10**5) * 5 + compress(b"0\n"))
    with pytest.raises(InputError, match=f"{name} expands from"):
        load(expression=str(tmp_path / name), clinical=save("c.csv", CLINICAL))


def test_a_line_over_the_length_limit_is_rejected(load_tables):
    with pytest.raises(InputError, match="a line of over"):
        load_tables("0," * 7_000_000)
