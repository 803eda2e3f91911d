"""Quality statistics of a cohort: expression outliers and median follow-up."""

import numpy as np
import pandas as pd

from rrsf._utils.arrays import compute_medians, iter_column_blocks
from rrsf.survival.outcome import compute_kaplan_meier

MAX_INLIER_SCORE = 5.0
MIN_SAMPLES = 10  # fewer samples give no reliable median and MAD
MAD_TO_SD = 1.4826
# Among near-identical samples, a few percent of extra distance must not make an outlier.
MIN_ROBUST_SD = 0.05


def score_outliers(expression: pd.DataFrame) -> pd.DataFrame:
    """By sample: the `score` of its distance from the median sample, and the flag `outlier`.

    Each gene's absolute deviations from its median are divided by their mean, so centring or
    scaling genes changes nothing. The score is the robust z-score of a sample's log mean deviation.
    """
    total, count = np.zeros((2, len(expression)))
    for values in iter_column_blocks(expression.to_numpy(float)):
        deviation = np.abs(values - compute_medians(values.T))
        is_missing = np.isnan(deviation)
        np.copyto(deviation, 0, where=is_missing)
        sums = deviation.sum(axis=0)
        is_varying = sums > 0
        observed_counts = len(values) - is_missing.sum(axis=0)
        total += deviation @ (observed_counts / np.where(is_varying, sums, np.inf))
        count += is_varying.sum() - is_missing[:, is_varying].sum(axis=1)
    # A sample without values gets the average distance, 1.
    distance = (pd.Series(total, expression.index) / count).fillna(1)
    log_distance = np.log(distance.clip(lower=1e-9))
    centred_distance = log_distance - log_distance.median()
    score = centred_distance / max(MAD_TO_SD * centred_distance.abs().median(), MIN_ROBUST_SD)
    outlier = (score > MAX_INLIER_SCORE) & (len(expression) >= MIN_SAMPLES)
    return pd.DataFrame({"score": score, "outlier": outlier})


def compute_median_follow_up(time: np.ndarray, event: np.ndarray) -> float:
    """The median of the reverse Kaplan-Meier curve, or NaN if it stays above one half."""
    times = np.unique(time)
    censoring_survival = compute_kaplan_meier(time, event == 0, times)
    times_from_median = times[censoring_survival <= 0.5 + 1e-9]
    return float(times_from_median[0]) if len(times_from_median) else np.nan
