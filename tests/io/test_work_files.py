import numpy as np
import pandas as pd
import pytest

from rrsf.io.work_files import load_pickle, save_pickle


@pytest.fixture
def mixed_arrays():
    rng = np.random.default_rng(0)
    odd_bytes = rng.integers(256, size=(1 << 20) + 1, dtype=np.uint8)
    return [odd_bytes, rng.random((400, 400)), rng.random(3), rng.random((401, 400)).T]


def test_arrays_keep_their_values_layout_and_alignment(mixed_arrays, tmp_path):
    save_pickle(
        {"arrays": mixed_arrays, "table": pd.DataFrame(mixed_arrays[1])}, tmp_path / "work.pkl"
    )
    loaded = load_pickle(tmp_path / "work.pkl")
    np.testing.assert_array_equal(loaded["table"], mixed_arrays[1])
    for array, expected in zip(loaded["arrays"], mixed_arrays, strict=True):
        np.testing.assert_array_equal(array, expected, strict=True)
        assert array.strides == expected.strides
        assert array.flags.aligned


def test_a_loaded_array_and_its_file_are_independent(mixed_arrays, tmp_path):
    path = tmp_path / "work.pkl"
    save_pickle(mixed_arrays[1], path)
    load_pickle(path)[:] = 0
    loaded = load_pickle(path)
    save_pickle(None, path)
    np.testing.assert_array_equal(loaded, mixed_arrays[1])
