"""A dataset's class labels as integer codes. A missing label is `UNKNOWN`."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.io.cells import format_truncated_list, normalize_text
from rrsf.study.dataset import Dataset
from rrsf.survival.outcome import split_strata

UNKNOWN = -1
MIN_CLASS_SIZE = 5


def get_label(dataset: Dataset, name: str, cohorts: Sequence[str] = ()) -> pd.Series:
    """The label as text, NaN where unknown. With `cohorts`, only their patients have it."""
    values = dataset.labels.reindex(columns=[name])[name].astype(object)
    return values.where(dataset.origin.isin(cohorts)) if cohorts else values


def is_among(values: Iterable[object], accepted: Iterable[str]) -> np.ndarray:
    """Test each of `values` for membership in `accepted`, ignoring case and with 1.0 as 1."""
    codes = set(map(normalize_text, accepted))
    return np.array(
        [pd.notna(value) and normalize_text(str(value)) in codes for value in values], bool
    )


def encode_binary_classes(values: pd.Series, positive: Iterable[str]) -> np.ndarray:
    return np.where(values.isna(), UNKNOWN, is_among(values, positive))


def encode_classes(values: pd.Series, names: Iterable[str]) -> np.ndarray:
    """Encode each value as its index in `names`, and any other value as the next index."""
    indices = {normalize_text(name): index for index, name in enumerate(names)}
    codes = [indices.get(normalize_text(str(value)), len(indices)) for value in values]
    return np.where(values.isna(), UNKNOWN, codes)


def check_learnable(values: pd.Series, classes: np.ndarray, keys: str, strata: np.ndarray) -> None:
    """Raise unless `classes` can be learnt. `keys` names the settings that define the classes."""
    if (np.bincount(classes[classes != UNKNOWN]) >= MIN_CLASS_SIZE).sum() < 2:
        counts = [f"{value} ({count})" for value, count in values.value_counts().items()]
        raise InputError(
            f"The label {values.name} cannot be learnt: that needs two classes of "
            f"{MIN_CLASS_SIZE} training patients, and they have "
            f"{format_truncated_list(counts, 12) or 'none'}. "
            f"Check {keys}, and the training cohorts' `labels`."
        )
    stratum_rows = split_strata(np.flatnonzero(classes != UNKNOWN), strata)
    if not any(np.ptp(classes[rows]) for rows in stratum_rows):
        raise InputError(
            f"The label {values.name} cannot be learnt: each training cohort has a single class, "
            f"so a classifier could learn only the cohort. Check {keys}, or add a cohort with "
            "two classes."
        )
