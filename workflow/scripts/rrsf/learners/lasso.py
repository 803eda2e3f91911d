"""Lasso Cox models. As in glmnet, `penalty` is relative to the mean log likelihood."""

from collections.abc import Iterator

import numpy as np

from rrsf._utils.jit import kernel
from rrsf.learners.tuning import PathStep, TuningResult, tune_path
from rrsf.survival.risk_sets import RiskSets

PENALTIES = np.geomspace(1, 0.01, 60)
"""As multiples of the smallest penalty at which all coefficients are 0."""
TOLERANCE = 1e-6
"""On the subgradient of the penalised loss."""
STRONG_RULE_RATIO = 2 - PENALTIES[0] / PENALTIES[1]
"""A gradient below this multiple of the next penalty rarely reaches it (Tibshirani et al.)."""
MIN_CANDIDATE_LIMIT = 100
MAX_NEWTON_STEPS = 100
MAX_HALVINGS = 30
MAX_SWEEPS = 1000
MIN_CURVATURE = 1e-9


def fit_lasso(
    X: np.ndarray, y: np.ndarray, penalty: float, strata: np.ndarray | None = None
) -> np.ndarray:
    """The coefficients under `penalty` times their absolute sum, with Breslow's ties."""
    risk_sets = RiskSets(y, ties="breslow", strata=strata)
    return next(_iter_lasso_path(X, [risk_sets], penalty)).coefficients[0]


def tune_lasso(
    X: np.ndarray,
    y: np.ndarray,
    n_folds: int,
    rng: np.random.Generator,
    strata: np.ndarray | None = None,
) -> TuningResult:
    return tune_path(
        _iter_lasso_path, X, y, n_folds, rng, n_iter_no_change=10, ties="breslow", strata=strata
    )


def _iter_lasso_path(
    X: np.ndarray, risk_sets_by_fold: list[RiskSets], penalty: float | None = None
) -> Iterator[PathStep]:
    """Fit a working set of genes, until no other violates the Karush-Kuhn-Tucker conditions."""
    fits = np.zeros((len(risk_sets_by_fold), X.shape[1]))
    scores = np.zeros((len(risk_sets_by_fold), len(X)))
    # Single precision halves the time of the check, and its error is far below the tolerance.
    X_single = X.astype(np.float32)
    gradients = _compute_gradients(X, risk_sets_by_fold, scores)
    penalties = PENALTIES * np.abs(gradients[0]).max() if penalty is None else [penalty]
    for step_penalty in penalties:
        unconverged = np.arange(len(risk_sets_by_fold))
        while len(unconverged):
            for k in unconverged:
                genes = _choose_working_set(fits[k], gradients[k], step_penalty)
                columns = X[:, genes]
                fits[k, genes] = _minimise_loss(
                    columns, risk_sets_by_fold[k], fits[k, genes], step_penalty
                )
                scores[k] = columns @ fits[k, genes]
            previous_gradients = gradients[unconverged]
            gradients[unconverged] = _compute_gradients(
                X_single, [risk_sets_by_fold[k] for k in unconverged], scores[unconverged]
            )
            changed = unconverged[(gradients[unconverged] != previous_gradients).any(axis=1)]
            is_violated = np.abs(gradients[changed]) > step_penalty + 10 * TOLERANCE
            unconverged = changed[(is_violated & (fits[changed] == 0)).any(axis=1)]
        yield PathStep(step_penalty, fits, scores)


def _compute_gradients(
    X: np.ndarray, risk_sets_by_fold: list[RiskSets], scores: np.ndarray
) -> np.ndarray:
    pairs = zip(risk_sets_by_fold, scores, strict=True)
    residuals = [
        fold.compute_likelihood(fold_scores)[1] / len(fold.rows) for fold, fold_scores in pairs
    ]
    return np.array(residuals, X.dtype) @ X


def _choose_working_set(fit: np.ndarray, gradients: np.ndarray, penalty: float) -> np.ndarray:
    """The active genes, and the others that are the most likely to become active."""
    active = np.flatnonzero(fit)
    candidates = np.flatnonzero((fit == 0) & (np.abs(gradients) > STRONG_RULE_RATIO * penalty))
    order = np.argsort(-np.abs(gradients[candidates]), kind="stable")
    return np.union1d(active, candidates[order[: max(MIN_CANDIDATE_LIMIT, len(active))]])


def _minimise_loss(
    X: np.ndarray, risk_sets: RiskSets, beta: np.ndarray, penalty: float
) -> np.ndarray:
    """Run the proximal Newton method with step halving, from the coefficients `beta`."""
    row_count = len(risk_sets.rows)
    X = X - X.mean(axis=0)  # or the terms of the information matrix cancel

    def compute_loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        likelihood, residuals = risk_sets.compute_likelihood(X @ coefficients)
        loss = penalty * np.abs(coefficients).sum() - likelihood / row_count
        return loss, residuals @ X / row_count

    loss, gradient = compute_loss(beta)
    previous_error = 0.0
    for _ in range(MAX_NEWTON_STEPS):
        subgradient = np.where(beta, penalty * np.sign(beta), gradient.clip(-penalty, penalty))
        error = np.abs(gradient - subgradient).max(initial=0)
        if error < TOLERANCE:
            break
        if error > previous_error / 4:  # the matrix is reused while convergence is fast
            information = risk_sets.compute_information_matrix(X, X @ beta) / row_count
        previous_error = error
        step = _descend_coordinates(information, gradient, beta, penalty, error / 100) - beta
        for _ in range(MAX_HALVINGS):
            new_loss, new_gradient = compute_loss(beta + step)
            if new_loss < loss:
                break
            step /= 2
        else:
            break
        beta, loss, gradient = beta + step, new_loss, new_gradient
    return beta


@kernel
def _descend_coordinates(
    information: np.ndarray,
    gradient: np.ndarray,
    start: np.ndarray,
    penalty: float,
    tolerance: float,
) -> np.ndarray:
    """Maximise the penalised quadratic approximation of the likelihood around `start`.

    It stops once no update changes its own gradient by `tolerance`. Shapes: `information`
    (n_genes, n_genes); `gradient` and `start` (n_genes,).
    """
    beta = start.copy()
    gradient = gradient.copy()
    for _ in range(MAX_SWEEPS):
        max_change = 0.0
        for j in range(len(beta)):
            curvature = max(information[j, j], MIN_CURVATURE)
            target = curvature * beta[j] + gradient[j]
            value = (target - min(max(target, -penalty), penalty)) / curvature
            change = value - beta[j]
            if change:
                beta[j] = value
                for k in range(len(beta)):
                    gradient[k] -= change * information[j, k]
                max_change = max(max_change, abs(change) * curvature)
        if max_change < tolerance:
            break
    return beta
