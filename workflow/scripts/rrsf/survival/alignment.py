"""A common time scale for pooled cohorts, for learners that have a single baseline hazard."""

import numpy as np

from rrsf.survival.baseline import compute_baseline_hazard
from rrsf.survival.outcome import make_outcome, split_strata


def align_times(y: np.ndarray, strata: np.ndarray | None) -> np.ndarray:
    """Map each stratum's times so that all strata have the pooled Nelson-Aalen curve.

    The risk sets within a stratum are unchanged, and no difference in prognosis between strata
    remains. A stratum without events is censored at time 0. A single stratum is returned as it is.
    """
    stratum_rows = split_strata(np.arange(len(y)), strata)
    if len(stratum_rows) == 1:
        return y
    hazards = np.empty(len(y))
    for rows in stratum_rows:
        hazards[rows] = compute_baseline_hazard(y[rows], np.zeros(len(rows)), y["time"][rows])
    knot_times = np.unique(y["time"][y["event"] & (y["time"] > 0)])
    if not len(knot_times):
        return make_outcome(hazards, y["event"])
    knot_hazards = compute_baseline_hazard(y, np.zeros(len(y)), knot_times)
    # Past the last pooled event, the curve continues at its mean rate.
    extension = 1 + hazards.max() / knot_hazards[-1]
    knots = (np.r_[0, values, extension * values[-1]] for values in (knot_hazards, knot_times))
    return make_outcome(np.interp(hazards, *knots), y["event"])
