"""A univariate Cox screen followed by the lasso, the usual method of published signatures."""

import numpy as np
import pandas as pd

from rrsf.learners.folds import combine_strata, split_folds
from rrsf.learners.lasso import fit_lasso, tune_lasso
from rrsf.learners.tuning import TuningResult
from rrsf.survival.cox import cox_screen
from rrsf.survival.risk_sets import RiskSets

SCREEN_P = 0.01
MIN_SCORE_TEST = 2.0
"""The score test needs no fit, and is close to the Wald statistic, which must exceed 2.58."""


def tune_screen_lasso(
    X: np.ndarray,
    y: np.ndarray,
    n_folds: int,
    rng: np.random.Generator,
    strata: np.ndarray | None = None,
) -> TuningResult:
    """Tune the lasso on the columns of `X` with a Wald P-value below `SCREEN_P`.

    As in the literature, the tuning folds share one screen, so `curve` is optimistic. The
    prevalidated scores repeat the screen in each fold.
    """
    coefficients = np.zeros(X.shape[1])
    prevalidated = np.zeros(len(y))
    genes = _screen_columns(X, y, strata, np.arange(len(y)))
    if not len(genes):
        return TuningResult(coefficients, np.inf, pd.DataFrame(), prevalidated)
    tuned = tune_lasso(X[:, genes], y, n_folds, rng, strata)
    coefficients[genes] = tuned.coefficients
    for train_rows, test_rows in split_folds(combine_strata(y["event"], strata), n_folds, rng):
        if not (coefficients.any() and y["event"][train_rows].any()):
            continue
        fold_strata = None if strata is None else strata[train_rows]
        fold_genes = _screen_columns(X, y, strata, train_rows)
        screened = X[:, fold_genes]
        fit = fit_lasso(screened[train_rows], y[train_rows], tuned.setting, fold_strata)
        prevalidated[test_rows] = screened[test_rows] @ fit
    return tuned._replace(coefficients=coefficients, prevalidated=prevalidated)


def _screen_columns(
    X: np.ndarray, y: np.ndarray, strata: np.ndarray | None, rows: np.ndarray
) -> np.ndarray:
    score_tests = RiskSets(y, rows, strata=strata).compute_score_tests(X)
    shortlist = np.flatnonzero(np.abs(score_tests) > MIN_SCORE_TEST)
    if not len(shortlist):
        return shortlist
    screen = cox_screen(X[:, shortlist][rows], y[rows], None if strata is None else strata[rows])
    return shortlist[screen["p"] < SCREEN_P]
