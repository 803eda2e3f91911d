"""Ridge Cox models. As in glmnet, `penalty` is relative to the mean log likelihood."""

from collections.abc import Iterator

import numpy as np

from rrsf.learners.tuning import PathStep, TuningResult, tune_path
from rrsf.survival.risk_sets import RiskSets

PENALTIES = np.geomspace(1e2, 1e-4, 25)
"""As multiples of the largest variance along any direction."""
TOLERANCE = 1e-6


class PrincipalAxes:
    """The at most `len(X)` principal axes of `X`. A ridge penalty is invariant under rotation."""

    def __init__(self, X: np.ndarray) -> None:
        self._X = X = np.asarray(X, np.float64)
        self._is_wide = X.shape[1] > len(X)
        eigenvalues, vectors = np.linalg.eigh(X @ X.T if self._is_wide else X.T @ X)
        is_nonzero = eigenvalues > 1e-10 * eigenvalues[-1]
        self._singular_values = np.sqrt(eigenvalues[is_nonzero])
        self._vectors = vectors = vectors[:, is_nonzero]
        self.coordinates = vectors * self._singular_values if self._is_wide else X @ vectors

    def convert_coefficients(self, coefficients: np.ndarray) -> np.ndarray:
        """From those of `coordinates` to those of the columns of `X`."""
        if self._is_wide:
            return self._vectors @ (coefficients / self._singular_values) @ self._X
        return self._vectors @ coefficients


def fit_ridge(
    X: np.ndarray, y: np.ndarray, penalty: float, strata: np.ndarray | None = None
) -> np.ndarray:
    """The coefficients under `penalty` times half their sum of squares, with Efron's ties."""
    axes = PrincipalAxes(X)
    step = next(_iter_ridge_path(axes.coordinates, [RiskSets(y, strata=strata)], penalty))
    return axes.convert_coefficients(step.coefficients[0])


def tune_ridge(
    X: np.ndarray,
    y: np.ndarray,
    n_folds: int,
    rng: np.random.Generator,
    strata: np.ndarray | None = None,
) -> TuningResult:
    axes = PrincipalAxes(X)
    tuned = tune_path(
        _iter_ridge_path, axes.coordinates, y, n_folds, rng, n_iter_no_change=4, strata=strata
    )
    coefficients = axes.convert_coefficients(tuned.coefficients)
    curve = tuned.curve.assign(n_genes=np.count_nonzero(coefficients))
    return tuned._replace(coefficients=coefficients, curve=curve)


def _iter_ridge_path(
    X: np.ndarray, risk_sets_by_fold: list[RiskSets], penalty: float | None = None
) -> Iterator[PathStep]:
    """The columns of `X` are orthogonal."""
    variances = np.mean(X**2, axis=0)
    fits = np.zeros((len(risk_sets_by_fold), X.shape[1]))
    penalties = PENALTIES * variances.max(initial=1e-9) if penalty is None else [penalty]
    for step_penalty in penalties:
        for fit, risk_sets in zip(fits, risk_sets_by_fold, strict=True):
            # In these units the curvature is near 1 along every axis, so few steps are needed.
            unit = 1 / np.sqrt(
                variances * len(risk_sets.event_rows) / len(risk_sets.rows) + step_penalty
            )
            fit[:] = _minimise_loss(X, risk_sets, fit, unit, step_penalty)
        yield PathStep(step_penalty, fits, fits @ X.T)


def _minimise_loss(
    X: np.ndarray, risk_sets: RiskSets, start: np.ndarray, unit: np.ndarray, penalty: float
) -> np.ndarray:
    """Minimise the penalised loss over multiples of `unit`, from the coefficients `start`."""
    from scipy.optimize import minimize  # jobs that only score a model skip this import

    if not len(start):
        return start

    def compute_loss(multiples: np.ndarray) -> tuple[float, np.ndarray]:
        beta = multiples * unit
        n = len(risk_sets.rows)
        likelihood, residuals = risk_sets.compute_likelihood(X @ beta)
        value = penalty * (beta @ beta) / 2 - likelihood / n
        return value, (penalty * beta - residuals @ X / n) * unit

    options = {"gtol": TOLERANCE, "ftol": 0}
    result = minimize(compute_loss, start / unit, jac=True, method="L-BFGS-B", options=options)
    return result.x * unit
