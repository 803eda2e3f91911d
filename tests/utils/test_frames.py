import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from rrsf._utils.frames import find_positions, reindex_columns, subtract_names

name_lists = st.lists(st.text("abé", max_size=3), unique=True, max_size=30)


@given(name_lists, name_lists, st.sampled_from([str, object]), st.sampled_from("CF"))
def test_name_lookups_match_pandas(names, columns, dtype, order):
    names = pd.Index(names, dtype)
    values = np.arange(3.0 * len(columns)).reshape(3, len(columns), order=order)
    table = pd.DataFrame(values, columns=pd.Index(columns, dtype), copy=False)
    expected_positions = table.columns.get_indexer(names)
    np.testing.assert_array_equal(find_positions(names, table.columns), expected_positions)
    np.testing.assert_array_equal(reindex_columns(table, names), table.reindex(columns=names))
    assert list(subtract_names(names, columns)) == sorted({*names} - {*columns})
