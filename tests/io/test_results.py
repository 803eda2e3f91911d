import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rrsf.io.results import read_result, write_table

names = st.text("=+-@'\"\t\n 1.eNAx,é", min_size=1, max_size=6)


def format_table(table):
    text = io.StringIO()
    write_table(table, text)
    return text.getvalue()


@given(st.lists(names, min_size=1, max_size=5))
def test_any_name_round_trips(samples):
    table = pd.DataFrame({"sample": samples, "risk": 0.5, "independent": True})
    pd.testing.assert_frame_equal(read_result(io.StringIO(format_table(table))), table)


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "+cmd|x", "-2+3"])
@pytest.mark.parametrize("dtype", [object, "category", "string"])
def test_a_formula_stays_text_in_a_spreadsheet(name, dtype):
    table = pd.DataFrame({name: pd.Series([name], dtype=dtype)})
    assert format_table(table) == f"'{name}\n'{name}\n"


def test_numbers_booleans_and_missing_values_are_not_escaped():
    table = pd.DataFrame({"a": [-0.25, np.nan], "b": [True, False], "c": [None, "x"]})
    assert format_table(table) == "a\tb\tc\n-0.25\ttrue\t\n\tfalse\tx\n"
