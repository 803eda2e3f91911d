"""Result tables, which users keep."""

import csv
import re
from io import BytesIO, StringIO
from math import isnan
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

# A spreadsheet would run such text as a formula. A leading apostrophe keeps it text.
FORMULA = re.compile(r"^(?='*[=+\-@\t\r])(?![-+]?[\d.]+$)")
FORMULA_STARTS = tuple("'=+-@\t\r")
ESCAPED_FORMULA = re.compile(r"^'(?='*[=+\-@\t\r])")
FLOAT_FORMAT = ".10g"
NAME_COLUMNS = (
    *("gene", "symbol", "sample", "cohort", "model", "neighbour", "neighbour_symbol", "genes"),
    *("cohort_a", "sample_a", "cohort_b", "sample_b", "variable", "term", "origin", "name"),
)

Tables = dict[str, pd.DataFrame]
"""Result tables by the stem of their files."""


def get_tables(result: object) -> Tables:
    """The tables of a stage's result, which is either those or an object that may have `tables`."""
    return result if isinstance(result, dict) else getattr(result, "tables", {})


def write_table(table: pd.DataFrame, target: str | Path | TextIO) -> None:
    """Write TSV without the index. Missing values are empty cells."""
    if isinstance(target, str | Path):
        with Path(target).open("w", encoding="utf-8", newline="") as file:
            write_table(table, file)
        return
    writer = csv.writer(target, delimiter="\t", lineterminator="\n")
    writer.writerow(map(_format_cell, table.columns.tolist()))
    writer.writerows(zip(*(_format_column(column) for _, column in table.items()), strict=True))


def read_result(source: str | Path | TextIO) -> pd.DataFrame:
    """Read what `write_table` wrote. Columns of names stay text, even if they look like numbers."""
    content = (
        Path(source).read_bytes() if isinstance(source, str | Path) else source.read().encode()
    )
    names = dict.fromkeys(NAME_COLUMNS, str)
    table = pd.read_table(
        BytesIO(content), dtype=names, keep_default_na=False, na_values="", low_memory=False
    )
    if b"'" not in content:
        return table
    for name, column in table.select_dtypes([object, "str"]).items():
        if any(value != _unescape_formula(value) for value in column.dropna().unique().tolist()):
            table[name] = column.map(_unescape_formula, na_action="ignore")
    return table.rename(columns=_unescape_formula)


def round_trip_table(table: pd.DataFrame) -> pd.DataFrame:
    """`table` as a reader of its file gets it, with the same digits and dtypes."""
    write_table(table, text := StringIO())
    return read_result(StringIO(text.getvalue()))


def _format_column(column: pd.Series) -> list[str]:
    if column.dtype == np.float64:
        values = column.tolist()
        return ["" if isnan(value) else format(value, FLOAT_FORMAT) for value in values]
    codes, distinct = pd.factorize(column.array)
    return np.array([*map(_format_cell, distinct.tolist()), ""], object)[codes].tolist()


def _format_cell(value: object) -> str:
    if isinstance(value, str):
        return FORMULA.sub("'", value) if value.startswith(FORMULA_STARTS) else value
    if pd.api.types.is_bool(value):
        return str(value).lower()
    return format(value, FLOAT_FORMAT if pd.api.types.is_float(value) else "")


def _unescape_formula(value: object) -> object:
    return ESCAPED_FORMULA.sub("", value) if isinstance(value, str) else value
