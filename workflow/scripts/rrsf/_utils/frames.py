"""Conversions of data frames and their columns."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from rrsf._utils.arrays import take_columns


def convert_to_pandas(X: ArrayLike | pd.DataFrame) -> ArrayLike | pd.DataFrame:
    """Convert a table with the Arrow interface (polars, pyarrow, ...). Return others unchanged."""
    is_table = hasattr(X, "__arrow_c_stream__") and hasattr(X, "columns")
    return pd.DataFrame.from_arrow(X) if is_table and not isinstance(X, pd.DataFrame) else X


def convert_to_list(names: Iterable[str]) -> list[str]:
    """Iterating over pandas' Arrow-backed strings is ten times slower than converting them."""
    return names.tolist() if isinstance(names, pd.Index | pd.Series) else list(names)


def convert_to_arrow(names: Iterable[str]) -> pa.Array:
    """Convert `names` to one array, which copies nothing if pandas holds them in one."""
    if isinstance(names, pa.Array):
        return names
    values = names.array if isinstance(names, pd.Index | pd.Series) else list(names)
    array = pa.array(pd.array(values, "str"))
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def mask_members(names: Iterable[str], members: Iterable[str]) -> np.ndarray:
    """`names.isin(members)`, which on Arrow-backed strings converts each member in Python."""
    name_array = convert_to_arrow(names)
    member_array = convert_to_arrow(members)
    if name_array.equals(member_array):
        return np.ones(len(name_array), bool)
    return np.asarray(pc.is_in(name_array, member_array))


def find_positions(names: Iterable[str], targets: Iterable[str]) -> np.ndarray:
    """The first position of each of `names` in `targets`, or -1."""
    name_array = convert_to_arrow(names)
    target_array = convert_to_arrow(targets)
    positions = np.arange(len(target_array))
    if 4 * len(name_array) < len(target_array):  # then hashing the names is faster
        positions = positions[mask_members(target_array, name_array)]
        target_array = target_array.take(positions)
    return np.append(positions, -1)[pc.index_in(name_array, target_array).fill_null(-1)]


def subtract_names(names: pd.Index, excluded: Iterable[str]) -> pd.Index:
    """`names.difference(excluded)`, for distinct `names`."""
    return names[~mask_members(names, excluded)].sort_values()


def reindex_columns(table: pd.DataFrame, names: pd.Index) -> pd.DataFrame:
    """`table.reindex(columns=names)` for floats. pandas would convert all names to objects."""
    if table.columns.equals(names):
        return table
    return pd.DataFrame(copy_columns(table, names), table.index, names, copy=False)


def copy_columns(table: pd.DataFrame, names: pd.Index) -> np.ndarray:
    """A new array of the columns `names`, with NaN for one that `table` lacks."""
    if not len(table.columns):
        return np.full((len(table), len(names)), np.nan)
    positions = find_positions(names, table.columns)
    values = take_columns(table.to_numpy(float), positions)
    values[:, positions < 0] = np.nan
    return values


def format_categories(values: pd.Series, format_text: Callable[[str], str] = str) -> pd.Series:
    """Convert `values` to text, so that 2.0 and 2 are both `2`. Missing values stay missing."""
    codes, distinct = pd.factorize(values.array)
    texts = [
        f"{value:g}" if isinstance(value, float) else str(value) for value in distinct.tolist()
    ]
    formatted = np.array([*map(format_text, texts), np.nan], object)[codes]
    return pd.Series(formatted, values.index, name=values.name)
