"""Permutation tests of a linear statistic: the sum of each patient's value times their score.

With log-rank scores it is the log-rank test. Its normal approximation fails when there are few
events, or when few patients have extreme values; these tests do not.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, ndtr, softmax

from rrsf._utils.arrays import iter_blocks
from rrsf._utils.seeds import create_rng
from rrsf.survival.baseline import compute_baseline_hazard
from rrsf.survival.outcome import split_strata

PERMUTATIONS = 9999
MIN_P = 2 / (1 + PERMUTATIONS)
MAX_NORMAL_Z = 2.0
"""Up to this standardised statistic, the normal approximation is used."""
MAX_TILT = 1e3
BISECTIONS = 16
TILT_GRID = 0.05 * np.sinh(np.linspace(-1, 1, 2001) * np.arcsinh(MAX_TILT / 0.05))
"""Where the scores' cumulant generating function is tabulated: densest near 0."""


class TrendTest(NamedTuple):
    direction: int
    """The sign of the association of values with scores; 0 if the statistic is constant."""
    permutation_p: float
    """Twice the smaller tail; NaN if no stratum has both values and scores that vary."""


def compute_logrank_scores(y: np.ndarray, strata: np.ndarray | None = None) -> np.ndarray:
    """Each patient's observed minus expected events, within their stratum."""
    scores = y["event"].astype(float)
    for rows in split_strata(np.arange(len(y)), strata) if len(y) else []:
        scores[rows] -= compute_baseline_hazard(y[rows], np.zeros(len(rows)), y["time"][rows])
    return scores


def run_trend_test(values: np.ndarray, scores: np.ndarray, strata: np.ndarray) -> TrendTest:
    """The Monte Carlo test, with `values` permuted within `strata`."""
    rng = create_rng(0, "trend test")
    observed = 0.0
    null = np.zeros(PERMUTATIONS)
    for rows in split_strata(np.arange(len(values)), strata) if len(values) else []:
        centred = values[rows] - values[rows].mean()
        observed += centred @ scores[rows]
        for block in iter_blocks(PERMUTATIONS, len(rows)):
            repeated = np.tile(centred, (len(null[block]), 1))
            null[block] += rng.permuted(repeated, axis=1) @ scores[rows]
    tolerance = 1e-9
    if np.ptp(null) < tolerance:
        return TrendTest(0, np.nan)
    n_above = (null >= observed - tolerance).sum()
    n_below = (null <= observed + tolerance).sum()
    p = MIN_P * (1 + min(n_above, n_below))
    return TrendTest(1 if n_above < n_below else -1, min(float(p), 1.0))


class SaddlepointTest:
    """Two-sided P-values for many columns against one stratum's scores, far into the tails.

    The null draws each patient's score from the observed ones, with replacement, which has heavier
    tails than permutation and a closed-form cumulant generating function.
    """

    def __init__(self, scores: np.ndarray):
        self.scores = (scores - scores.mean()) / (scores.std() or 1)
        exponents = np.outer(TILT_GRID, self.scores)
        weights = softmax(exponents, axis=1)
        self._cumulant = logsumexp(exponents, axis=1) - np.log(len(scores))
        self._mean = weights @ self.scores
        self._variance = (weights * (self.scores - self._mean[:, None]) ** 2).sum(axis=1)

    def compute_p(self, X: np.ndarray) -> np.ndarray:
        """Twice the tail probability of each column of `X`, and 1 for a constant column."""
        centred = X - X.mean(axis=0)
        norms = np.linalg.norm(centred, axis=0)
        # Under permutation, the statistic then has variance 1.
        unit = centred / np.where(norms > 1e-9, norms, np.inf)
        z = self.scores @ unit * np.sqrt(1 - 1 / len(X))
        tail = ndtr(-np.abs(z))
        extreme = np.abs(z) > MAX_NORMAL_Z
        tail[extreme] = self._compute_tail(
            (unit[:, extreme] * np.sign(z[extreme])).T, np.abs(z[extreme])
        )
        return np.minimum(2 * tail, 1)

    def _compute_tail(self, unit: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Barndorff-Nielsen's upper tail at `z` for each row of `unit`, capped by Chernoff's."""

        def interpolate_table(table: np.ndarray, tilt: np.ndarray) -> np.ndarray:
            return np.interp(tilt[:, None] * unit, TILT_GRID, table)

        lower = np.full(len(z), 1 / MAX_TILT)
        upper = np.full(len(z), MAX_TILT)
        for _ in range(BISECTIONS):
            tilt = np.sqrt(lower * upper)
            is_below = (interpolate_table(self._mean, tilt) * unit).sum(axis=1) < z
            lower = np.where(is_below, tilt, lower)
            upper = np.where(is_below, upper, tilt)
        rate = tilt * z - interpolate_table(self._cumulant, tilt).sum(axis=1)
        root = np.sqrt(2 * rate)
        wald = tilt * np.sqrt((interpolate_table(self._variance, tilt) * unit**2).sum(axis=1))
        with np.errstate(divide="ignore"):
            return np.minimum(ndtr(-root - np.log(wald / root) / root), np.exp(-rate))
