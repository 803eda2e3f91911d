"""Batched fitting of small Cox models: one per gene, or one per subset of genes."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from rrsf._utils.errors import InputError
from rrsf._utils.frames import convert_to_pandas
from rrsf.survival.cox_kernels import END_OF_STRATUM, END_OF_TIME, fit_subsets
from rrsf.survival.outcome import check_outcome, encode_strata, order_latest_first, split_strata


class CoxFits(NamedTuple):
    """`coef` and `se` have shape (n_models, n_terms). A model without a finite optimum is NaN."""

    coef: np.ndarray
    se: np.ndarray
    log_likelihood: np.ndarray


def cox_screen(
    X: ArrayLike | pd.DataFrame, y: ArrayLike, strata: ArrayLike | None = None
) -> pd.DataFrame:
    """Fit a Cox model to each column of `X` alone, with Efron's approximation for ties.

    Parameters
    ----------
    X : array-like or data frame of shape (n_patients, n_genes)
        Expression values. A patient whose value is NaN is left out for that gene.
    y : structured array of shape (n_patients,)
        A boolean event field and then a time field, as `sksurv.util.Surv` makes.
    strata : array-like of shape (n_patients,), optional
        Labels, such as cohorts. Each label gets a separate baseline hazard.

    Returns
    -------
    DataFrame
        By gene: the log hazard ratio `coef`, its standard error `se`, `z`, the Wald P-value `p`,
        and `fitted`. A gene that is constant or has an infinite coefficient has `fitted` false,
        `coef` 0 and `p` 1.

    Raises
    ------
    ValueError
        If `X` has an infinite value, or `y` is malformed or has no event.

    Examples
    --------
    >>> from sksurv.datasets import load_breast_cancer
    >>> from rrsf import cox_screen
    >>> X, y = load_breast_cancer()
    >>> screen = cox_screen(X.filter(like="_at"), y)
    >>> screen.columns.tolist()
    ['coef', 'se', 'z', 'p', 'fitted']
    >>> screen["p"].idxmin()
    'X203306_s_at'
    """
    genes = pd.DataFrame(convert_to_pandas(X))
    fits = fit_cox(genes.to_numpy(np.float64), y, np.arange(genes.shape[1])[:, None], strata)
    coef = fits.coef[:, 0]
    se = fits.se[:, 0]
    z = np.nan_to_num(coef / se)
    return pd.DataFrame(
        {
            "coef": np.nan_to_num(coef),
            "se": se,
            "z": z,
            "p": compute_wald_p(z),
            "fitted": ~np.isnan(coef),
        },
        index=genes.columns.rename("gene"),
    )


def compute_wald_p(z: np.ndarray) -> np.ndarray:
    return 2 * ndtr(-np.abs(z))


def fit_cox(
    X: np.ndarray, y: ArrayLike, subsets: np.ndarray | None = None, strata: ArrayLike | None = None
) -> CoxFits:
    """Fit one model to all columns, or one to each row of column indices in `subsets`.

    Each code in `strata` has a separate baseline hazard.
    """
    y = check_outcome(y, len(X))
    if np.isinf(X).any():
        raise InputError(f"Column {np.isinf(X).any(axis=0).argmax()} of X has infinite values.")
    stratum_rows = split_strata(order_latest_first(y), encode_strata(strata, len(y)))
    order = np.concatenate(stratum_rows)
    subsets = np.arange(X.shape[1])[None] if subsets is None else subsets
    columns = np.ascontiguousarray(np.take(X.T, order, axis=1), np.float64)
    boundary = END_OF_TIME * np.append(np.diff(y["time"][order]) != 0, True).astype(np.int8)
    boundary[np.cumsum([len(rows) for rows in stratum_rows]) - 1] = END_OF_STRATUM
    event = np.ascontiguousarray(y["event"][order])
    return CoxFits(*fit_subsets(columns, event, boundary, np.ascontiguousarray(subsets, np.int64)))
