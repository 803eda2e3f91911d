"""The comparison of a study's `published` values with the observed ones."""

from collections.abc import Iterable

import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.config.study import Published
from rrsf.report.content import NOT_INDEPENDENT, Content, ReportTable, Results, Section
from rrsf.report.page import format_cell
from rrsf.report.text import MISSING, format_interval

INTERVAL_PREFIXES = {
    "c_index": "ci",
    "difference": "ci",
    "hazard_ratio": "hr",
    "auc": "auc",
    "uno_c": "uno",
}
MODEL_BY_ELIMINATION_TABLE = {
    **dict.fromkeys(["concordance", "level_tests", "sensitivity"], "rrsf"),
    **dict.fromkeys(["subsets", "sensitivity_signatures"], "paper_cox"),
}
"""Accuracy tables that lack the column `independent`, and the model that determines it."""


def build_content(results: Results) -> Content:
    if not results.study.published:
        return Content()
    rows = [
        (
            entry.what,
            f"{entry.value:g}" if isinstance(entry.value, float) else entry.value,
            get_observed_value(results, entry),
        )
        for entry in results.study.published
    ]
    caption = (
        "The paper's numbers beside this run's, with 95% intervals where there are any. "
        f"{NOT_INDEPENDENT} marks patients who are not independent."
    )
    table = ReportTable(caption, pd.DataFrame(rows, columns=["What", "The paper", "This run"]))
    return Content(sections=[Section("Beside the paper", [table])])


def get_observed_value(results: Results, entry: Published) -> str:
    """Return the median of `entry.column` in the matching rows, or its distinct strings."""
    rows = _select_matching_rows(results, entry)
    values = rows[entry.column].dropna()
    if values.empty:
        return MISSING
    if values.dtype.kind not in "fi":
        return ", ".join(map(format_cell, values.unique()))
    text = format_cell(values.median())
    bound_columns = [f"{INTERVAL_PREFIXES.get(entry.column)}_{end}" for end in ("low", "high")]
    if len(rows) == 1 and set(bound_columns) <= set(rows):
        text = format_interval(values.iloc[0], *rows[bound_columns].iloc[0])
    return text if _is_independent(results, entry.table, rows) else text + NOT_INDEPENDENT


def _select_matching_rows(results: Results, entry: Published) -> pd.DataFrame:
    def check_name(name_type: str, name: str, valid_names: Iterable[str]) -> None:
        if name not in valid_names:
            raise InputError(
                f"The `published` entry {entry.what!r} names the {name_type} {name}. "
                f"Use one of {', '.join(valid_names)}."
            )

    check_name("table", entry.table, results.tables)
    rows = results[entry.table]
    for column in (*entry.where, entry.column):
        check_name("column", column, list(rows))
    for column, value in entry.where.items():
        # A config value such as 10 may match a number or a string, such as a gene identifier.
        text = f"{value:.10g}" if isinstance(value, float) else str(value)
        is_numeric_match = pd.to_numeric(rows[column], errors="coerce") == pd.to_numeric(
            text, errors="coerce"
        )
        rows = rows[is_numeric_match | (rows[column].astype(str) == text)]
    return rows


def _is_independent(results: Results, table: str, rows: pd.DataFrame) -> bool:
    if "independent" in rows:
        return bool(rows["independent"].all())
    if "cohort" not in rows or table not in MODEL_BY_ELIMINATION_TABLE:
        return True
    labels = (
        results.get_cohort_label(name, MODEL_BY_ELIMINATION_TABLE[table])
        for name in rows["cohort"].unique()
    )
    return not any(label.endswith(NOT_INDEPENDENT) for label in labels)
