"""Cox's partial likelihood as a function of the linear predictor (`scores`) of any model."""

from typing import Literal, NamedTuple

import numpy as np

from rrsf._utils.jit import inlined, kernel, view_read_only
from rrsf.survival.outcome import order_latest_first, split_strata

Ties = Literal["efron", "breslow"]
MIN_LOG_WEIGHT = -300.0
"""Relative to the maximum score. It prevents a risk set's weight from underflowing to 0."""
TILE_COLUMNS = 32
"""The columns whose information is computed together, in the CPU's cache."""


class RiskSetIndex(NamedTuple):
    """The risk sets as positions in running sums over `rows`, which restart at 0 in each stratum.

    The sum up to and including `rows[i]`, in stratum `s`, is at position `i + s + 1`.
    """

    rows: np.ndarray
    """By stratum, and then latest first."""
    stratum_bounds: np.ndarray
    """The indices in `rows` at which the strata start, and then its length."""
    events: np.ndarray
    """The indices in `rows` of the events. The next fields have an element for each."""
    before_ties: np.ndarray
    after_ties: np.ndarray
    tie_fraction: np.ndarray
    """A risk set is the sum at `before_ties`, and this fraction of the rest up to `after_ties`."""


class RiskSets:
    """The likelihood of the patients in `rows`, by default all patients.

    Scores, matrices and `strata` always cover all patients, so that a fold needs no copy of the
    expression. Each code in `strata` has a separate baseline hazard.
    """

    def __init__(
        self,
        y: np.ndarray,
        rows: np.ndarray | None = None,
        ties: Ties = "efron",
        strata: np.ndarray | None = None,
    ):
        rows = np.arange(len(y)) if rows is None else rows
        self.rows = rows[order_latest_first(y[rows])]
        self.event_rows = self.rows[y["event"][self.rows]]
        self._index = _index_risk_sets(y, split_strata(self.rows, strata), ties)

    def compute_likelihood(self, scores: np.ndarray) -> tuple[float, np.ndarray]:
        """The log partial likelihood and its gradient, which is the martingale residuals."""
        likelihood, _, _, expected_events = self._evaluate(scores)
        residuals = np.zeros(len(scores))
        residuals[self._index.rows] = -expected_events
        residuals[self.event_rows] += 1
        return likelihood, residuals

    def compute_information(self, X: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Compute the diagonal of `compute_information_matrix`."""
        return _compute_information(view_read_only(X), self._index, self._evaluate(scores)[1:])

    def compute_information_matrix(self, X: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Compute the negated Hessian of the likelihood, over the columns of `X`, at `scores`.

        Its products have single precision, which is enough for the direction of a Newton step.
        """
        evaluation = self._evaluate(scores)[1:]
        factors = _compute_factors(view_read_only(X), self._index, evaluation, 0, X.shape[1])
        x, means = (factor.astype(np.float32) for factor in factors)
        return (x.T @ x - means.T @ means).astype(float)

    def compute_score_tests(self, X: np.ndarray) -> np.ndarray:
        """Each column's signed score statistic, as a z-score; 0 for a constant column."""
        null_scores = np.zeros(len(X))
        information = self.compute_information(X, null_scores)
        return (
            self.compute_likelihood(null_scores)[1]
            @ X
            / np.sqrt(np.where(information > 1e-9, information, np.inf))
        )

    def _evaluate(self, scores: np.ndarray) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
        return _evaluate_likelihood(np.asarray(scores, float)[self._index.rows], self._index)


def _index_risk_sets(y: np.ndarray, members: list[np.ndarray], ties: Ties) -> RiskSetIndex:
    """`members` has the rows of each stratum, latest first."""
    rows = np.concatenate(members).astype(np.int64)
    sizes = [len(stratum_rows) for stratum_rows in members]
    events = np.flatnonzero(y["event"][rows])
    event_strata = np.repeat(np.arange(len(sizes)), sizes)[events]
    positions = events + event_strata + 1
    is_first = np.diff(y["time"][rows[events]], prepend=np.nan) != 0
    is_first |= np.diff(event_strata, prepend=-1) != 0
    tie_groups = is_first.cumsum() - 1
    before = positions[is_first][tie_groups] - 1
    after = before + np.bincount(tie_groups)[tie_groups]
    fractions = (positions - before) / (after - before) if ties == "efron" else np.ones(len(events))
    return RiskSetIndex(rows, np.cumsum([0, *sizes]), events, before, after, fractions)


@kernel
def _evaluate_likelihood(
    scores: np.ndarray, index: RiskSetIndex
) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
    """The likelihood, the rows' weights, the risk sets' weights and the rows' expected events.

    `scores`, which is overwritten, follows `index.rows`, as the results by row do.
    """
    bounds = index.stratum_bounds
    weights = np.empty(len(scores))
    sums = np.zeros(len(scores) + len(bounds))
    for s in range(len(bounds) - 1):
        maximum = -np.inf
        for i in range(bounds[s], bounds[s + 1]):
            maximum = max(maximum, scores[i])
        for i in range(bounds[s], bounds[s + 1]):
            scores[i] -= maximum
            weights[i] = np.exp(max(scores[i], MIN_LOG_WEIGHT))
            sums[i + s + 1] = sums[i + s] + weights[i]
    likelihood = 0.0
    at_risk = np.empty(len(index.events))
    hazard_increments = np.zeros(len(sums))
    for e, fraction in enumerate(index.tie_fraction):
        before = index.before_ties[e]
        after = index.after_ties[e]
        at_risk[e] = (1 - fraction) * sums[before] + fraction * sums[after]
        likelihood += scores[index.events[e]] - np.log(at_risk[e])
        hazard_increments[before] += (1 - fraction) / at_risk[e]
        hazard_increments[after] += fraction / at_risk[e]
    expected_events = np.empty(len(scores))
    for s in range(len(bounds) - 1):
        hazard = 0.0
        for i in range(bounds[s + 1] - 1, bounds[s] - 1, -1):
            hazard += hazard_increments[i + s + 1]
            expected_events[i] = weights[i] * hazard
    return likelihood, weights, at_risk, expected_events


@kernel
def _compute_information(
    X: np.ndarray, index: RiskSetIndex, evaluation: tuple[np.ndarray, ...]
) -> np.ndarray:
    """The diagonal of the difference between the Gram matrices of `_compute_factors`."""
    information = np.zeros(X.shape[1])
    for first in range(0, X.shape[1], TILE_COLUMNS):
        last = min(first + TILE_COLUMNS, X.shape[1])
        x, means = _compute_factors(X, index, evaluation, first, last)
        _add_squares(information[first:last], x, 1.0)
        _add_squares(information[first:last], means, -1.0)
    for j in range(len(information)):
        information[j] = max(information[j], 0.0)
    return information


@inlined
def _add_squares(totals: np.ndarray, values: np.ndarray, sign: float) -> None:
    for i in range(len(values)):
        for j in range(len(totals)):
            totals[j] += sign * values[i, j] * values[i, j]


@kernel
def _compute_factors(
    X: np.ndarray, index: RiskSetIndex, evaluation: tuple[np.ndarray, ...], first: int, last: int
) -> tuple[np.ndarray, np.ndarray]:
    """Two matrices whose Gram matrices differ by the information of `X[:, first:last]`.

    They are those columns times the root of each row's expected events, and each risk set's mean of
    them. `evaluation` has the arrays of `_evaluate_likelihood`.
    """
    weights, at_risk, expected_events = evaluation
    bounds = index.stratum_bounds
    width = last - first
    x = np.empty((len(weights), width))
    sums = np.empty((len(weights) + len(bounds), width))
    for s in range(len(bounds) - 1):
        sums[bounds[s] + s] = 0.0
        for i in range(bounds[s], bounds[s + 1]):
            source = X[index.rows[i], first:last]
            for j in range(width):
                x[i, j] = source[j]
            weight = weights[i]
            root_events = np.sqrt(expected_events[i])
            previous_sums = sums[i + s]
            new_sums = sums[i + s + 1]
            for j in range(width):
                new_sums[j] = previous_sums[j] + weight * x[i, j]
                x[i, j] *= root_events
    means = np.empty((len(at_risk), width))
    for e, fraction in enumerate(index.tie_fraction):
        before = sums[index.before_ties[e]]
        after = sums[index.after_ties[e]]
        before_factor = (1 - fraction) / at_risk[e]
        after_factor = fraction / at_risk[e]
        for j in range(width):
            means[e, j] = before_factor * before[j] + after_factor * after[j]
    return x, means
