"""Calibration of a model's risks to survival probabilities."""

import numpy as np

from rrsf.learners.fitted import FittedModel
from rrsf.study.dataset import Dataset
from rrsf.survival.baseline import compute_baseline_hazard
from rrsf.survival.cox import fit_cox


def calibrate_risks(
    fitted: FittedModel, training: Dataset, months: np.ndarray, cohort: str | None = None
) -> tuple[float, np.ndarray]:
    """The `slope` and `hazards` of a Cox model on the training risks, prevalidated if they can be.

    The slope is stratified by training cohort, and never negative, so that a higher risk never
    means longer survival. Without prevalidated risks it is at most 1: a Cox-type score is a log
    hazard ratio already, and a larger slope in sample would undo its shrinkage. The baseline is
    that of the training cohort named `cohort`, or else of all training patients.
    """
    risk = fitted.training_risk if fitted.prevalidated is None else fitted.prevalidated
    is_observed = training.outcome["time"].notna().to_numpy() & ~np.isnan(risk)
    observed = training.select_genes([]).take(is_observed)
    y = observed.y
    risk_minus_cutoff = risk[is_observed] - fitted.cutoff
    if not y["event"].any():
        return 0.0, np.full(len(months), np.nan)
    slope = float(
        np.fmax(fit_cox(risk_minus_cutoff[:, None], y, strata=observed.strata).coef[0, 0], 0)
    )
    if fitted.prevalidated is None:
        slope = min(slope, 1.0)
    rows = np.full(len(y), True) if cohort is None else (observed.origin == cohort).to_numpy()
    if not rows.any():
        return slope, np.full(len(months), np.nan)
    return slope, compute_baseline_hazard(y[rows], slope * risk_minus_cutoff[rows], months)
