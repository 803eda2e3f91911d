"""One name, type and coding for each clinical variable across a study's cohorts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.cohort.baseline_variables import get_standard_name
from rrsf.cohort.cohort import Cohort
from rrsf.io.cells import format_truncated_list
from rrsf.io.column_names import split_words
from rrsf.study.codings import NOT_ASSESSED, format_code, is_ordinal, parse_code

MAX_CODE_COUNT = 5
"""A number with at most this many values is a code, and not a measurement."""
MAX_MEDIAN_RATIO = 4
MIN_AGE_IN_DAYS = 3650
DAYS_PER_YEAR = 365.25
MILLIMETRES = {"mm": 1, "cm": 10}

Columns = dict[str, pd.Series]
"""One variable by cohort, in the cohorts' order. Each series has the name that its cohort uses."""


def harmonise_covariates(
    cohorts: Sequence[Cohort], train: Sequence[str], requested: Sequence[str] | None
) -> list[Cohort]:
    """The cohorts with the `requested` covariates, or else all, under common names.

    A variable takes its name and coding from the first cohort that has it. No outcome is used.
    """
    variables = _match_names({cohort.name: _list_columns(cohort, requested) for cohort in cohorts})
    if requested is not None:
        variables = {name: _find_variable(name, variables, cohorts) for name in requested}
    tables: dict[str, Columns] = {cohort.name: {} for cohort in cohorts}
    for name, columns in variables.items():
        # A variable absent from training is only used within one cohort.
        is_compared = len(columns) > 1 and next(iter(columns)) in train
        for cohort_name, values in (_match_values(columns) if is_compared else columns).items():
            tables[cohort_name][name] = values
    return [
        replace(cohort, covariates=pd.DataFrame(tables[cohort.name], cohort.expression.index))
        for cohort in cohorts
    ]


def _list_columns(cohort: Cohort, requested: Sequence[str] | None) -> list[pd.Series]:
    names = {split_words(name) for name in requested or ()}
    optional = [name for name in cohort.optional_covariates if split_words(name) in names]
    columns = [values for _, values in cohort.covariates.items()]
    columns += [cohort.optional_covariates[name] for name in optional]
    return [values for values in columns if values.notna().any()]


def _match_names(columns_by_cohort: dict[str, list[pd.Series]]) -> dict[str, Columns]:
    """Match columns by their words, and then by the baseline variable that they denote."""
    variables: dict[str, Columns] = {}
    for cohort_name, unmatched in columns_by_cohort.items():
        for get_key in (str, split_words, get_standard_name):
            for name, columns in variables.items():
                keys = [get_key(str(values.name)) for values in unmatched]
                if cohort_name not in columns and get_key(name) and get_key(name) in keys:
                    columns[cohort_name] = unmatched.pop(keys.index(get_key(name)))
        variables |= {str(values.name): {cohort_name: values} for values in unmatched}
    return variables


def _find_variable(name: str, variables: dict[str, Columns], cohorts: Sequence[Cohort]) -> Columns:
    for get_key in (str, split_words, get_standard_name):
        for columns in variables.values():
            keys = {get_key(str(values.name)) for values in columns.values()}
            if get_key(name) and get_key(name) in keys:
                return columns
    available = dict.fromkeys(
        column for cohort in cohorts for column in (*cohort.covariates, *cohort.optional_covariates)
    )
    raise InputError(
        f"No cohort of the study has {name!r} among its `covariates`, which are "
        f"{format_truncated_list(available, 20) or 'none'}. Correct the name, or add it to a "
        "cohort's entry."
    )


def _match_values(columns: Columns) -> Columns:
    reference = next(iter(columns.values()))
    standard_name = get_standard_name(str(reference.name))
    if all(_is_numeric(values) for values in columns.values()):
        matched = _match_units(columns, standard_name)
    elif all(_is_coded_like(values, reference) for values in columns.values()):
        return columns
    else:
        matched = _match_codes(columns, standard_name)
    reference_cohort, *other_cohorts = columns
    for cohort_name in other_cohorts:
        if not _are_comparable(matched[reference_cohort], matched[cohort_name], standard_name):
            descriptions = (
                _describe_values(name, columns[name]) for name in (reference_cohort, cohort_name)
            )
            raise InputError(
                f"The covariate {reference.name!r} cannot be matched across cohorts: "
                f"{'; '.join(descriptions)}. Use one unit or coding, as with `recode` under a "
                "cohort's `covariates`, or list the study's `covariates` without it."
            )
    return matched


def _is_numeric(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values)


def _is_coded_like(values: pd.Series, reference: pd.Series) -> bool:
    return not _is_numeric(values) and set(values.dropna()) <= set(reference.dropna())


def _match_units(columns: Columns, standard_name: str | None) -> Columns:
    """Convert where the unit is certain: an age in days, and a size whose name has its unit."""
    if standard_name == "age":
        return {
            name: values / DAYS_PER_YEAR if values.median() > MIN_AGE_IN_DAYS else values
            for name, values in columns.items()
        }
    units = [split_words(str(values.name)).rpartition(" ")[2] for values in columns.values()]
    if standard_name != "size" or units[0] not in MILLIMETRES:
        return columns
    reference_unit = MILLIMETRES[units[0]]
    return {
        name: values * MILLIMETRES.get(unit, reference_unit) / reference_unit
        for unit, (name, values) in zip(units, columns.items(), strict=True)
    }


def _match_codes(columns: Columns, standard_name: str | None) -> Columns:
    """Recode to numbers if the first cohort has numbers, and else to that cohort's categories."""
    texts = {name: _format_values(values) for name, values in columns.items()}
    codes = {
        text: parse_code(text, standard_name)
        for values in texts.values()
        for text in sorted(values.dropna().unique())
    }
    codes = {text: code for text, code in codes.items() if code != NOT_ASSESSED}
    reference = next(iter(columns.values()))
    if _is_numeric(reference) and all(isinstance(code, int) for code in codes.values()):
        return {name: values.map(codes).astype(float) for name, values in texts.items()}
    text_by_code = {code: text for text, code in reversed(codes.items())}
    reference_texts = set(next(iter(texts.values())).dropna())
    integer_codes = {code for code in text_by_code if isinstance(code, int)}
    # Merged substages, and codes absent from the first cohort, need canonical category names.
    reference_codes = [codes[text] for text in reference_texts if codes.get(text) in integer_codes]
    if sorted(reference_codes) != sorted(integer_codes):
        text_by_code |= {code: format_code(code, standard_name) for code in integer_codes}
    recoding = {text: text_by_code[code] for text, code in codes.items()}
    return {name: values.map(recoding).astype("category") for name, values in texts.items()}


def _format_values(values: pd.Series) -> pd.Series:
    return values.astype(object).map("{:g}".format if _is_numeric(values) else str, "ignore")


def _are_comparable(reference: pd.Series, values: pd.Series, standard_name: str | None) -> bool:
    reference = reference.dropna()
    values = values.dropna()
    if reference.empty or values.empty:
        return True
    if is_ordinal(standard_name):
        is_parsed = [
            _format_values(series).map(
                lambda text: isinstance(parse_code(text, standard_name), int)
            )
            for series in (reference, values)
        ]
        if min(flags.mean() for flags in is_parsed) > 0.9:
            return True  # cohorts may have different stages
        if max(flags.mean() for flags in is_parsed) > 0.9:
            return False
    if not _is_numeric(reference):
        shared_fractions = values.isin(set(reference)).mean(), reference.isin(set(values)).mean()
        return max(shared_fractions) > 0.5 and min(shared_fractions) > 0
    value_counts = sorted([reference.nunique(), values.nunique()])
    if value_counts[1] <= 2:
        return reference.nunique() < 2 or values.nunique() < 2 or set(reference) == set(values)
    if value_counts[0] <= 2:
        return value_counts[1] <= MAX_CODE_COUNT or value_counts[0] == 1
    medians = np.abs([reference.median(), values.median()])
    has_unit = standard_name in ("age", "size", "karnofsky", "bmi")
    return not has_unit or bool(medians.max() <= MAX_MEDIAN_RATIO * medians.min())


def _describe_values(cohort_name: str, values: pd.Series) -> str:
    if _is_numeric(values) and values.nunique() > MAX_CODE_COUNT:
        return f"{cohort_name} has {values.name!r} from {values.min():g} to {values.max():g}"
    classes = sorted(_format_values(values).dropna().unique())
    return f"{cohort_name} has {values.name!r} as {format_truncated_list(classes, 6)}"
