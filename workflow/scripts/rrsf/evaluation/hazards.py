"""Hazard ratios, for inference only: these fits are never used for prediction."""

import numpy as np

from rrsf.survival.cox import fit_cox
from rrsf.survival.pooling import Estimate


def fit_log_hazard_ratios(
    X: np.ndarray, y: np.ndarray, strata: np.ndarray | None = None
) -> np.ndarray:
    """Fit one Cox model to `X`, of shape (n_patients, n_terms).

    Returns shape (n_terms, 2): coefficient and standard error, or NaN if not estimable.
    """
    if not y["event"].any():
        return np.full((X.shape[1], 2), np.nan)
    fit = fit_cox(X.astype(float), y, strata=strata)
    return np.column_stack([fit.coef[0], fit.se[0]])


def compute_hazard_ratio(coef: float, se: float) -> dict[str, float]:
    """Return the table columns of a hazard ratio and its Wald interval."""
    return format_hazard_ratio(Estimate.from_standard_error(coef, se))


def format_hazard_ratio(log_ratio: Estimate) -> dict[str, float]:
    with np.errstate(over="ignore"):
        ratio, low, high = np.exp([log_ratio.value, log_ratio.low, log_ratio.high])
    return {"hazard_ratio": ratio, "hr_low": low, "hr_high": high}
