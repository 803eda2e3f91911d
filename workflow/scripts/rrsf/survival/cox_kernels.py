"""Newton's method for small Cox models, with one model in each lane of a vector.

The last axis of the working arrays holds `LANES` models. No lane affects another.
"""

from typing import Any

import numpy as np

from rrsf._utils.jit import inlined, kernel
from rrsf._utils.simd import (
    DOUBLE_LANES,
    allocate_aligned,
    broadcast_scalar,
    clear_doubles,
    load_vector,
    store_vector,
    where,
)
from rrsf._utils.simd_math import compute_exp, compute_log

LANES = DOUBLE_LANES
MAX_ITERATIONS = 40
CONVERGED_STEP = 1e-9
MIN_INFORMATION = 1e-9
"""Below this, on standardised columns, a column is constant or collinear or separates the times."""
END_OF_TIME = 1
END_OF_STRATUM = 2
"""Boundary codes for the last patient with a given time, and the last one of a stratum."""


@kernel
def fit_subsets(
    columns: np.ndarray, event: np.ndarray, boundary: np.ndarray, subsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit one model per row of `subsets`, and return the fields of `CoxFits`.

    Shapes: `columns` (n_columns, n_patients); `event` and `boundary` (n_patients,); `subsets`
    (n_models, n_terms).
    """
    n_terms = subsets.shape[1]
    coef = np.full(subsets.shape, np.nan)
    se = np.full(subsets.shape, np.nan)
    log_likelihood = np.full(len(subsets), np.nan)
    x = _allocate_matrices(len(event), n_terms + 1)
    scale = np.empty((n_terms, LANES))
    for first in range(0, len(subsets), LANES):
        batch = subsets[first : first + LANES]
        _fill_design(columns, batch, x, scale)
        beta, variance, likelihood = _maximise_likelihoods(x, event, boundary, len(batch))
        for lane in range(len(batch)):
            log_likelihood[first + lane] = likelihood[lane]
            for a in range(0 if np.isnan(likelihood[lane]) else n_terms):
                coef[first + lane, a] = beta[a, lane] / scale[a, lane]
                se[first + lane, a] = np.sqrt(variance[a, lane]) / scale[a, lane]
    return coef, se, log_likelihood


@kernel
def _allocate_matrices(n_rows: int, n_columns: int) -> np.ndarray:
    return allocate_aligned(n_rows * n_columns, LANES, np.float64).reshape(n_rows, n_columns, LANES)


@inlined
def _load_lanes(row: np.ndarray) -> Any:
    return load_vector(row, 0, LANES)


@inlined
def _add_lanes(row: np.ndarray, amounts: Any) -> None:
    store_vector(row, 0, _load_lanes(row) + amounts)


@inlined
def _fill_design(columns: np.ndarray, batch: np.ndarray, x: np.ndarray, scale: np.ndarray) -> None:
    """Fill `x`, of shape (n_patients, n_terms + 1, LANES), with a 1 and the z-scores of `batch`.

    With the 1, one outer product holds a risk set's weight, mean and second moment. A patient with
    a missing value gets only zeros, and so adds to no sum. `scale` gets the standard deviations.
    """
    for a in range(len(scale)):
        for lane in range(len(batch)):
            column = columns[batch[lane, a]]
            for i in range(len(x)):
                x[i, a + 1, lane] = column[i]
        _standardise_term(x, a + 1, scale[a])
    for i in range(len(x)):
        total = broadcast_scalar(0.0, LANES)
        for a in range(len(scale)):
            total += _load_lanes(x[i, a + 1])
        store_vector(x[i, 0], 0, broadcast_scalar(1.0, LANES))
        for a in range(len(scale) + 1):
            store_vector(x[i, a], 0, where(_is_number(total), _load_lanes(x[i, a]), 0.0))


@inlined
def _standardise_term(x: np.ndarray, term: int, scale: np.ndarray) -> None:
    count = total = squares = zeros = broadcast_scalar(0.0, LANES)
    for i in range(len(x)):
        values = _load_lanes(x[i, term])
        count += where(_is_number(values), 1.0, zeros)
        total += where(_is_number(values), values, zeros)
    mean = total / count
    for i in range(len(x)):
        deviations = _load_lanes(x[i, term]) - mean
        squares += where(_is_number(deviations), deviations * deviations, zeros)
    store_vector(scale, 0, squares / count)
    for lane in range(LANES):
        scale[lane] = np.sqrt(scale[lane])
    for i in range(len(x)):
        store_vector(x[i, term], 0, (_load_lanes(x[i, term]) - mean) / _load_lanes(scale))


@inlined
def _is_number(values: Any) -> Any:
    return values < np.inf


@kernel
def _maximise_likelihoods(
    x: np.ndarray, event: np.ndarray, boundary: np.ndarray, n_models: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Run Newton's method with step halving; return coefficients, variances and likelihoods.

    The log likelihood is NaN without convergence. `x` is from `_fill_design`.
    """
    n_terms = x.shape[1] - 1
    beta = np.zeros((n_terms, LANES))
    step = np.zeros((n_terms, LANES))
    variance = np.empty((n_terms, LANES))
    gradient = allocate_aligned(n_terms, LANES, np.float64)
    information = _allocate_matrices(n_terms, n_terms)
    moments = _allocate_matrices(2 * n_terms + 2, n_terms + 1)
    likelihood = np.empty(LANES)
    best_likelihood = np.full(LANES, -np.inf)
    final_likelihood = np.full(LANES, np.nan)
    is_finished = np.zeros(n_models, np.bool_)
    for _ in range(MAX_ITERATIONS):
        values = _evaluate_efron_likelihood(
            x, event, boundary, beta, gradient, information, moments
        )
        store_vector(likelihood, 0, values)
        for lane in range(n_models):
            if is_finished[lane]:
                continue
            if not likelihood[lane] >= best_likelihood[lane] - 1e-9:
                for a in range(n_terms):
                    step[a, lane] /= 2
                    beta[a, lane] -= step[a, lane]
                continue
            best_likelihood[lane] = likelihood[lane]
            if not _invert_in_place(information[:, :, lane]):
                is_finished[lane] = True
            elif _take_step(lane, beta, step, gradient, information, variance) < CONVERGED_STEP:
                is_finished[lane] = True
                final_likelihood[lane] = likelihood[lane]
        if is_finished.all():
            break
    return beta, variance, final_likelihood


@inlined
def _take_step(
    lane: int,
    beta: np.ndarray,
    step: np.ndarray,
    gradient: np.ndarray,
    covariance: np.ndarray,
    variance: np.ndarray,
) -> float:
    """Update `beta`, `step` and `variance` in `lane`, and return the largest change."""
    max_step = 0.0
    for a in range(len(beta)):
        step[a, lane] = 0.0
        for b in range(len(beta)):
            step[a, lane] += covariance[a, b, lane] * gradient[b, lane]
        beta[a, lane] += step[a, lane]
        variance[a, lane] = covariance[a, a, lane]
        max_step = max(max_step, abs(step[a, lane]))
    return max_step


@inlined
def _evaluate_efron_likelihood(
    x: np.ndarray,
    event: np.ndarray,
    boundary: np.ndarray,
    beta: np.ndarray,
    gradient: np.ndarray,
    information: np.ndarray,
    moments: np.ndarray,
) -> Any:
    """Return the log partial likelihoods at `beta`, and fill `gradient` and `information`.

    Shapes, before the lanes: `beta` and `gradient` (n_terms,); `information` (n_terms, n_terms);
    the scratch array `moments` (2 * n_terms + 2, n_terms + 1), for two lower triangles.
    """
    at_risk = moments[: len(beta) + 1]
    event_moments = moments[len(beta) + 1 :]
    clear_doubles(gradient)
    clear_doubles(information)
    clear_doubles(moments)
    likelihood = n_events = zeros = broadcast_scalar(0.0, LANES)
    n_tied = 0  # unlike `n_events`, it includes the patients with a missing value
    for i in range(len(x)):
        eta = zeros
        for a in range(len(beta)):
            eta += _load_lanes(beta[a]) * _load_lanes(x[i, a + 1])
        _add_outer_product(event_moments if event[i] else at_risk, x[i], compute_exp(eta))
        if event[i]:
            likelihood += eta
            n_events += _load_lanes(x[i, 0])
            n_tied += 1
            for a in range(len(beta)):
                _add_lanes(gradient[a], _load_lanes(x[i, a + 1]))
        if boundary[i] and n_tied:
            for k in range(n_tied):
                fraction = where(n_events > k, 1.0 / n_events, zeros)
                likelihood -= _add_event(at_risk, event_moments, fraction, gradient, information)
            clear_doubles(event_moments)
            n_events = zeros
            n_tied = 0
        if boundary[i] == END_OF_STRATUM:
            clear_doubles(at_risk)
    for a in range(len(beta)):
        for b in range(a):
            store_vector(information[b, a], 0, _load_lanes(information[a, b]))
    return likelihood


@inlined
def _add_outer_product(moments: np.ndarray, row: np.ndarray, weight: Any) -> None:
    for a in range(len(row)):
        weighted = weight * _load_lanes(row[a])
        for b in range(a + 1):
            _add_lanes(moments[a, b], weighted * _load_lanes(row[b]))


@inlined
def _add_event(
    at_risk: np.ndarray,
    event_moments: np.ndarray,
    fraction: Any,
    gradient: np.ndarray,
    information: np.ndarray,
) -> Any:
    """Add a `fraction` of the tied events' moments to `at_risk`, by Efron's approximation.

    Update `gradient` and `information`, and return the log of the risk set's weight. A lane whose
    `fraction` is 0 has no event, and stays as it is.
    """
    for a in range(len(at_risk)):
        for b in range(a + 1):
            _add_lanes(at_risk[a, b], fraction * _load_lanes(event_moments[a, b]))
    weight = where(fraction > 0.0, _load_lanes(at_risk[0, 0]), 1.0)
    inverse_weight = where(fraction > 0.0, 1.0 / weight, 0.0)
    for a in range(len(gradient)):
        mean = _load_lanes(at_risk[a + 1, 0]) * inverse_weight
        _add_lanes(gradient[a], -1.0 * mean)
        for b in range(a + 1):
            centred = _load_lanes(at_risk[a + 1, b + 1]) - mean * _load_lanes(at_risk[b + 1, 0])
            _add_lanes(information[a, b], centred * inverse_weight)
    return compute_log(weight)


@inlined
def _invert_in_place(matrix: np.ndarray) -> bool:
    """Invert the positive definite (n, n) `matrix`; return False if it is nearly singular."""
    for k in range(len(matrix)):
        pivot = matrix[k, k]
        matrix[k, k] = 1.0
        if not pivot > MIN_INFORMATION:
            return False
        for b in range(len(matrix)):
            matrix[k, b] /= pivot
        for a in range(len(matrix)):
            if a != k:
                factor = matrix[a, k]
                matrix[a, k] = 0.0
                for b in range(len(matrix)):
                    matrix[a, b] -= factor * matrix[k, b]
    return True
