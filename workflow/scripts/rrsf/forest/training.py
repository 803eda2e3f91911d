"""Training data in the form that trees grow on: ranked once, for any number of forests."""

from typing import NamedTuple

import numpy as np

from rrsf._utils.arrays import iter_blocks
from rrsf._utils.jit import kernel
from rrsf.survival.alignment import align_times
from rrsf.survival.outcome import order_latest_first

MAX_CATEGORIES = 63
"""A split stores the categories that go left as the bits of one word, bit 0 being missing."""
MAX_PATIENTS = 1_000_000
"""Counts of patients stay exact in single precision, and a usable variance stays above noise."""


class TrainingSet(NamedTuple):
    """Ranked training data. The last axis is patients, sorted by `order_latest_first`."""

    values: np.ndarray
    """Shape (n_features, n_patients). NaN is missing; categories are numbered from 1."""
    ranks: np.ndarray
    """Shape (n_features, n_patients): dense ranks from 1, or category codes; 0 is missing."""
    max_rank: np.ndarray
    has_missing: np.ndarray
    categorical: np.ndarray
    time: np.ndarray
    event: np.ndarray
    event_times: np.ndarray
    """Unique and ascending."""
    event_times_left: np.ndarray
    """For each patient, the number of `event_times` at or after their time."""
    order: np.ndarray
    """Each patient's row index in the input."""
    strata: np.ndarray
    """Each patient's cohort, as a code from 0."""


def rank_training_set(
    X: np.ndarray,
    y: np.ndarray,
    categorical: np.ndarray | None = None,
    strata: np.ndarray | None = None,
) -> TrainingSet:
    """Rank the validated `X`, of shape (n_patients, n_features), with its outcomes `y`.

    With several `strata` the times are aligned, so that no split gains by separating cohorts.
    """
    y = align_times(y, strata)
    order = order_latest_first(y)
    values = to_feature_major(X[order])
    time = y["time"][order]
    event = y["event"][order]
    categorical = np.zeros(len(values), bool) if categorical is None else categorical
    ranks = np.empty(values.shape, np.uint16 if len(y) < 1 << 16 else np.uint32)
    for block in iter_blocks(*values.shape):
        # NumPy sorts several times faster than Numba, but only where there is no NaN.
        sort_order = np.argsort(np.fmax(values[block], -np.inf), axis=1)
        _fill_ranks(values[block], sort_order, ranks[block])
    ranks[categorical] = np.nan_to_num(values[categorical])
    event_times = np.unique(time[event])
    return TrainingSet(
        values=values,
        ranks=ranks,
        max_rank=ranks.max(axis=1).astype(np.int32),
        has_missing=ranks.min(axis=1) == 0,
        categorical=categorical,
        time=time,
        event=event,
        event_times=event_times,
        event_times_left=(len(event_times) - np.searchsorted(event_times, time)).astype(np.int32),
        order=order,
        strata=np.zeros(len(y), np.int32) if strata is None else strata[order].astype(np.int32),
    )


def to_feature_major(X: np.ndarray) -> np.ndarray:
    """Transpose `X` into a C-contiguous float array of shape (n_features, n_patients)."""
    return np.require(X.T, np.float64, ["C", "W"])


@kernel
def _fill_ranks(values: np.ndarray, sort_order: np.ndarray, ranks: np.ndarray) -> None:
    """Fill `ranks` with dense ranks from 1, or 0 for NaN. All shapes: (n_features, n_patients)."""
    for feature in range(len(values)):
        rank = 0
        previous = -np.inf
        for patient in sort_order[feature]:
            value = values[feature, patient]
            rank += value != previous and not np.isnan(value)
            ranks[feature, patient] = rank
            previous = value
