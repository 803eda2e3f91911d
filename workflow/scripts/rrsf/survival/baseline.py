"""The baseline of a Cox model."""

import numpy as np


def compute_baseline_hazard(
    y: np.ndarray, log_hazard_ratio: np.ndarray, query_times: np.ndarray
) -> np.ndarray:
    """Breslow's cumulative hazard at `query_times`; NaN after the last follow-up."""
    times, time_indices = np.unique(y["time"], return_inverse=True)
    at_risk = np.cumsum(np.bincount(time_indices, np.exp(log_hazard_ratio))[::-1])[::-1]
    hazard = np.append(0, np.cumsum(np.bincount(time_indices, y["event"]) / at_risk))
    return np.where(
        query_times <= times[-1], hazard[np.searchsorted(times, query_times, side="right")], np.nan
    )
