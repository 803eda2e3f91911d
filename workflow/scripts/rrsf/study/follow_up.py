"""Checking a study's horizons against its cohorts' follow-up."""

from collections.abc import Iterable, Sequence

import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.cohort.cohort import Cohort


def get_max_follow_up(cohort: Cohort) -> float:
    """The longest time of any endpoint, in months; NaN for a cohort without outcomes."""
    maxima = [outcome["time"].max() for outcome in cohort.endpoints.values()]
    return float(pd.Series(maxima, dtype=float).max())


def check_horizons(study_name: str, horizons: Sequence[float], maxima: Iterable[float]) -> None:
    """Raise if one of `horizons` exceeds all `maxima`, the cohorts' longest follow-up times."""
    max_follow_up = pd.Series(list(maxima), dtype=float).max()
    if excessive := [f"{months:g}" for months in horizons if months > max_follow_up]:
        raise InputError(
            f"studies.{study_name}.horizons: no patient is followed for {' or '.join(excessive)} "
            f"months; the longest follow-up is {max_follow_up:.1f} months. Give `horizons` in "
            "months, whatever the cohorts' `time.unit`, and within the follow-up."
        )
