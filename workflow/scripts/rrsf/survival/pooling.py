"""Estimates with Student's t intervals, and their random-effects mean over cohorts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import chdtrc, stdtr, stdtrit

from rrsf.survival.bootstrap import CONFIDENCE_LEVEL, Z

MIN_STANDARD_ERROR = 1e-6
"""Keeps the weight of an estimate without sampling error finite."""


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, and its two-sided P-value against 0."""

    value: float
    low: float
    high: float
    p: float

    @classmethod
    def from_standard_error(cls, value: float, se: float, df: float = np.inf) -> Self:
        """`df` is the degrees of freedom of `se`. If `se` and `value` are 0, there is no test."""
        half_width = stdtrit(df, (1 + CONFIDENCE_LEVEL) / 2) * se
        with np.errstate(divide="ignore", invalid="ignore"):
            p = 2 * stdtr(df, -np.abs(np.divide(value, se)))
        return cls(float(value), float(value - half_width), float(value + half_width), float(p))

    @classmethod
    def from_replicates(cls, replicates: np.ndarray, event_count: int) -> Self:
        """From one row of `replicates` of a statistic that averages over `event_count` events.

        The percentile interval of such a statistic is too narrow when events are few.
        """
        resampled = replicates[1:][~np.isnan(replicates[1:])]
        if min(event_count, len(resampled)) < 2:
            return cls(float(replicates[0]), np.nan, np.nan, np.nan)
        se = resampled.std(ddof=1) * np.sqrt(event_count / (event_count - 1))
        df = 1 / (1 / (event_count - 1) + 1 / (len(resampled) - 1))
        return cls.from_standard_error(replicates[0], se, df)

    @property
    def se(self) -> float:
        """The standard error that the interval implies, which includes the margin for low `df`."""
        return (self.high - self.low) / (2 * Z)


@dataclass(frozen=True)
class RandomEffects:
    """DerSimonian and Laird's model of estimates from two or more cohorts."""

    mean: float
    se: float
    tau: float
    """The standard deviation of the cohorts' true values."""
    i_squared: float
    heterogeneity_p: float
    """Of Cochran's Q."""

    @classmethod
    def fit(cls, values: np.ndarray, standard_errors: np.ndarray) -> Self:
        variances = np.maximum(standard_errors, MIN_STANDARD_ERROR) ** 2
        weights = 1 / variances
        df = len(values) - 1
        q = weights @ (values - np.average(values, weights=weights)) ** 2
        tau_squared = max(q - df, 0) / (weights.sum() - weights @ weights / weights.sum())
        weights = 1 / (variances + tau_squared)
        return cls(
            mean=float(np.average(values, weights=weights)),
            se=float(weights.sum() ** -0.5),
            tau=float(np.sqrt(tau_squared)),
            i_squared=float(1 - df / max(q, df)),
            heterogeneity_p=float(chdtrc(df, q)),
        )


def pool_estimates(estimates: Sequence[Estimate]) -> tuple[Estimate, dict[str, float]]:
    """The random-effects mean of the estimates that have a test, and their heterogeneity.

    A normal interval ignores that few cohorts estimate `tau` poorly, while Hartung and Knapp's
    t interval has almost no power with two. This one takes Satterthwaite's degrees of freedom: the
    fraction I² of the variance has k - 1 of them, and the rest is known. It extends no further
    than the cohorts' intervals do, since the mean of these cohorts lies between their extremes.
    """
    usable = [estimate for estimate in estimates if np.isfinite(estimate.p)]
    if len(usable) < 2:
        return (usable or estimates)[0], {}
    values = np.array([estimate.value for estimate in usable])
    fit = RandomEffects.fit(values, np.array([estimate.se for estimate in usable]))
    df = (len(usable) - 1) / fit.i_squared**2 if fit.i_squared else np.inf
    mean = Estimate.from_standard_error(fit.mean, fit.se, df)
    has_one_sign = (values > 0).all() or (values < 0).all()
    pooled = Estimate(
        value=mean.value,
        low=max(mean.low, min(estimate.low for estimate in usable)),
        high=min(mean.high, max(estimate.high for estimate in usable)),
        p=min(mean.p, max(estimate.p for estimate in usable)) if has_one_sign else mean.p,
    )
    columns = {"i_squared": fit.i_squared, "tau": fit.tau, "heterogeneity_p": fit.heterogeneity_p}
    return pooled, columns
