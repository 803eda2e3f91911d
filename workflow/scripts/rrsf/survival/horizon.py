"""Accuracy up to a horizon, with inverse probability of censoring weights.

Censoring is estimated in the evaluated patients, so no other cohort's follow-up limits them.
Cases had the event by the horizon, and controls were followed beyond it. With `strata`,
censoring is estimated and pairs are formed within each stratum.
"""

import numpy as np

from rrsf._utils.jit import kernel, view_read_only
from rrsf.survival.concordance import compute_concordances
from rrsf.survival.outcome import make_outcome, split_strata


def compute_censoring_weights(
    y: np.ndarray,
    horizon: float,
    counts: np.ndarray | None = None,
    strata: np.ndarray | None = None,
) -> np.ndarray:
    """Compute the inverse probability of being uncensored for cases and controls; 0 for others.

    It has a row for each row of bootstrap `counts`. At one time, events precede censorings.
    """
    counts = np.ones((1, len(y))) if counts is None else counts
    counts = view_read_only(np.ascontiguousarray(counts))
    weights = np.empty(counts.shape)
    for order in split_strata(np.argsort(y["time"], kind="stable"), strata):
        time = y["time"][order]
        _fill_weights(order, time, y["event"][order], float(horizon), counts, weights)
    return weights


@kernel
def _fill_weights(
    order: np.ndarray,
    time: np.ndarray,
    event: np.ndarray,
    horizon: float,
    counts: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Fill the columns `order`: one stratum, earliest first, which `time` and `event` follow."""
    for resample in range(len(counts)):
        n_remaining = 0.0
        for patient in order:
            n_remaining += counts[resample, patient]
        survival = weight = 1.0  # of the censoring distribution, and its inverse
        n_censored = 0.0
        for k, patient in enumerate(order):
            is_control = time[k] > horizon
            weights[resample, patient] = weight if event[k] or is_control else 0.0
            n_remaining -= counts[resample, patient]
            n_censored += 0.0 if event[k] or is_control else counts[resample, patient]
            if k + 1 < len(order) and time[k + 1] > time[k]:
                survival *= 1 - n_censored / max(n_remaining + n_censored, 1.0)
                weight = 1 / survival if survival > 0 else 0.0
                n_censored = 0.0


def compute_roc_curve(
    y: np.ndarray, risk: np.ndarray, horizon: float, strata: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates by descending threshold; NaN without cases or controls.

    The curves of several `strata` are averaged vertically, weighted by their case-control pairs.
    """
    counts = [
        _count_positives(y[rows], risk[rows], horizon)
        for rows in split_strata(np.arange(len(y)), strata)
    ]
    informative = [
        (false_positives, true_positives)
        for false_positives, true_positives in counts
        if false_positives[-1] and true_positives[-1]
    ]
    if len(informative) > 1:
        return _average_curves(informative)
    false_positives, true_positives = (informative or counts)[0]
    with np.errstate(invalid="ignore"):
        return false_positives / false_positives[-1], true_positives / true_positives[-1]


def _count_positives(
    y: np.ndarray, risk: np.ndarray, horizon: float
) -> tuple[np.ndarray, np.ndarray]:
    """Weighted counts of controls and of cases at or above each threshold."""
    weights = compute_censoring_weights(y, horizon)[0]
    is_case = y["time"] <= horizon
    threshold_indices = np.unique(-risk, return_inverse=True)[1]
    false_positives, true_positives = (
        np.append(0, np.cumsum(np.bincount(threshold_indices, weights * mask)))
        for mask in (~is_case, is_case)
    )
    return false_positives, true_positives


def _average_curves(counts: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    grid = np.unique(
        np.concatenate([false_positives / false_positives[-1] for false_positives, _ in counts])
    )
    total = np.zeros((len(grid), 2))
    for false_positives, true_positives in counts:
        rates = false_positives / false_positives[-1]
        # `interp` returns the top of a vertical segment, and its bottom on the reversed curve.
        total[:, 0] += false_positives[-1] * np.interp(-grid, -rates[::-1], true_positives[::-1])
        total[:, 1] += false_positives[-1] * np.interp(grid, rates, true_positives)
    return grid.repeat(2), total.ravel() / total[-1, 1]


def compute_aucs(
    y: np.ndarray,
    risks: np.ndarray,
    horizon: float,
    counts: np.ndarray | None = None,
    strata: np.ndarray | None = None,
) -> np.ndarray:
    """The area under `compute_roc_curve`, for each row of `risks` under each row of `counts`."""
    weights = compute_censoring_weights(y, horizon, counts, strata) * (
        1 if counts is None else counts
    )
    # With all cases at one time and all controls at a later one, concordance is the area.
    is_case = y["time"] <= horizon
    return compute_concordances(make_outcome(~is_case, is_case), risks, weights, weights, strata)


def compute_uno_concordances(
    y: np.ndarray,
    risks: np.ndarray,
    horizon: float,
    counts: np.ndarray | None = None,
    strata: np.ndarray | None = None,
) -> np.ndarray:
    """Uno's C over events up to the horizon, in the shape of `compute_aucs`."""
    counts = np.ones((1, len(y))) if counts is None else counts
    cases = (
        counts * (y["time"] <= horizon) * compute_censoring_weights(y, horizon, counts, strata) ** 2
    )
    return compute_concordances(y, risks, cases, counts, strata)


def compute_brier_scores(
    y: np.ndarray, survival: np.ndarray, horizon: float, strata: np.ndarray | None = None
) -> np.ndarray:
    """The mean squared error of each row of `survival`, the predicted survival at `horizon`."""
    weights = compute_censoring_weights(y, horizon, strata=strata)[0]
    return ((y["time"] > horizon) - survival) ** 2 @ weights / len(y)
