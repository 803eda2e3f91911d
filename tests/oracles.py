"""Survival statistics as statsmodels and SciPy compute them."""

from collections import namedtuple

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import survdiff

LogRank = namedtuple("LogRank", ["chi_squared", "p"])


def fit_cox(X, y):
    X = pd.DataFrame(X).to_numpy(float)
    return PHReg(np.asarray(y["time"], float), X, np.asarray(y["event"], int), ties="efron").fit()


def run_log_rank_test(y, groups):
    return LogRank(
        *survdiff(np.asarray(y["time"]), np.asarray(y["event"], int), np.asarray(groups))
    )


def fit_kaplan_meier(time, event):
    """Return the curve, with its `quantiles`, their `probabilities`, and `evaluate(times)`."""
    return stats.ecdf(stats.CensoredData.right_censored(time, ~np.asarray(event, bool))).sf
