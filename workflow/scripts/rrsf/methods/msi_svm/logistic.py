"""Ridge logistic regression on the first features of a ReliefF ranking.

A gene that is informative in training may be noise on another platform, and cross-validation
cannot detect that. So among the models that it rates alike, the selected one spreads its weight
over the most features.
"""

from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.linear_model import LogisticRegression

from rrsf.classification.incremental import CrossValidation, find_plateau

PENALTIES = 4.0 ** np.arange(2, -5, -1)
"""Descending weights of half the squared norm, relative to the mean log loss (glmnet's lambda)."""


class LogisticSelection(NamedTuple):
    coefficients: np.ndarray
    """Of the first features of the ranking."""
    scores: np.ndarray
    """The patients' cross-validated scores."""
    table: pd.DataFrame
    """`auc` and `chosen`, by `n_genes` and `penalty`."""


def select_logistic(
    cross_validation: CrossValidation,
    order: np.ndarray,
    max_features: int,
    plateau: float,
) -> LogisticSelection:
    """Select the most features, then the largest penalty, within `plateau` of the highest AUC.

    `cross_validation` has z-scores and ranked folds. `order` is the ranking on all its patients.
    """
    max_features = min(max_features, len(order))
    sizes = [max_features >> halvings for halvings in range(max_features.bit_length())]
    scores = cross_validation.select_first_columns(max_features).predict(
        partial(_score_on_grid, sizes=sizes)
    )
    table = pd.DataFrame(product(sizes, PENALTIES), columns=["n_genes", "penalty"])
    table["auc"] = cross_validation.compute_aucs(scores)
    index = find_plateau(table["auc"].to_numpy(), plateau)
    table["chosen"] = table.index == index
    X = cross_validation.X[:, order[: table["n_genes"][index]]]
    path = fit_ridge_path(X, cross_validation.classes)
    return LogisticSelection(path[index % len(PENALTIES)], scores[index], table)


def fit_ridge_path(X: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Return coefficients of shape (len(PENALTIES), n_features). The intercept is not penalised."""
    model = LogisticRegression(warm_start=True, tol=1e-6, max_iter=1000)
    path = np.empty((len(PENALTIES), X.shape[1]))
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for index, penalty in enumerate(PENALTIES):
            model.C = 1 / (penalty * len(X))
            path[index] = model.fit(X, classes).coef_[0]
    return path


def _score_on_grid(
    X: np.ndarray, classes: np.ndarray, X_test: np.ndarray, sizes: list[int]
) -> np.ndarray:
    """Score `X_test`: a row for each of `sizes` and, within it, each of `PENALTIES`.

    Scores omit the intercept, which under a large penalty varies more between folds than they do.
    """
    return np.vstack([fit_ridge_path(X[:, :size], classes) @ X_test[:, :size].T for size in sizes])
