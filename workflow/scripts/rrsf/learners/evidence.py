"""Each gene's evidence of an association with survival, from the training patients and a prior.

Evidence is on the scale of a Cox score statistic: a z-score times the square root of the number of
events behind it. Evidence from independent patients therefore adds. See `docs/signature.md`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from rrsf._utils.arrays import iter_blocks
from rrsf._utils.errors import InputError
from rrsf._utils.frames import find_positions
from rrsf.learners.gram import GramMatrix
from rrsf.learners.prior import Prior
from rrsf.study.dataset import Dataset
from rrsf.survival.risk_sets import RiskSets

MAX_Z_SCORE = 2.0
"""Z-scores of expression are clipped to this, to limit the influence of outliers."""
RIDGE_PENALTY = 3.0
"""The all-gene model's penalty, as a multiple of the mean variance along a principal axis."""
TARGET_EVENTS = 150
"""The effective number of events of the prior's columns for the study's cancer, together."""
OTHER_EVENTS = 40
"""The effective number of events of the prior's other columns, together."""
EXPECTED_PRIOR_SLOPE = 0.25
"""The log hazard ratio per standard deviation of an informative prior's score: a C-index of 0.57.
It is both the mean and the standard deviation of that slope's normal prior distribution."""


class Evidence(NamedTuple):
    """The evidence from one set of training patients. The arrays are by gene."""

    training: np.ndarray
    prior: np.ndarray
    """Already multiplied by `prior_weight`."""
    prior_weight: float
    """From 0 to 1: how well the prior predicts these patients' outcomes."""
    prior_fraction: float
    """The prior's fraction of all effective events."""
    coefficients: np.ndarray
    """Of one step of ridge Cox regression on both sources, up to a constant factor."""
    shrinkage_weights: np.ndarray


@dataclass(frozen=True)
class TrainingArrays:
    """The patients with an outcome, and the prior, as arrays whose genes are cheap to select."""

    expression: np.ndarray
    y: np.ndarray
    cohort: np.ndarray
    std: np.ndarray
    """By code in `cohort` and by gene; NaN where the cohort lacks the gene."""
    prior_z: np.ndarray
    prior_events: float

    @classmethod
    def from_dataset(cls, training: Dataset, prior: Prior | None) -> Self:
        if not training.outcome["event"].any():
            raise InputError(
                f"{training.name} has no events to learn from. Check its `event` coding."
            )
        training = training.drop_unknown_outcomes()
        cohort, names = training.origin.factorize()
        std = training.std.loc[names].to_numpy(float)
        pooled_prior = _pool_columns(prior, training.expression.columns)
        return cls(training.expression.to_numpy(), training.y, cohort, std, *pooled_prior)

    def select_genes(self, columns: np.ndarray) -> Self:
        return replace(
            self,
            expression=self.expression[:, columns],
            std=self.std[:, columns],
            prior_z=self.prior_z[columns],
        )


@dataclass(frozen=True)
class TrainingData:
    """The patients with an outcome, and the outcome-independent quantities that all folds reuse."""

    X: np.ndarray
    """Clipped z-scores. A gene that some cohorts lack is 0 there, and scaled up to compensate."""
    y: np.ndarray
    cohort: np.ndarray
    coverage: np.ndarray
    """For each gene, the fraction of patients whose cohort has it."""
    reliability: np.ndarray
    similarity: GramMatrix
    """Of the patients, with genes weighted by `reliability`."""
    prior_events: float
    """The prior's effective number of events, at a weight of 1."""
    prior_evidence: np.ndarray
    """For each gene, at a weight of 1. All are 0 without a prior."""
    prior_similarity: np.ndarray
    """Each patient's inner product with `prior_evidence`, on the scale of `similarity`."""

    @classmethod
    def from_dataset(cls, training: Dataset, prior: Prior | None) -> Self:
        return cls.from_arrays(TrainingArrays.from_dataset(training, prior))

    @classmethod
    def from_arrays(cls, arrays: TrainingArrays) -> Self:
        X = arrays.expression.clip(-MAX_Z_SCORE, MAX_Z_SCORE)
        sizes = np.bincount(arrays.cohort)
        coverage = (sizes @ ~np.isnan(arrays.std)).clip(min=1) / len(X)
        reliabilities = [_compute_reliability(std) for std in np.nan_to_num(arrays.std)]
        reliability = sizes / len(X) @ reliabilities / coverage
        means = (np.eye(len(sizes))[:, arrays.cohort] / sizes[:, None]) @ X
        for block in iter_blocks(X.shape[1], len(X)):
            X[:, block] -= means[arrays.cohort, block]
        X /= np.sqrt(coverage)
        scale = np.einsum("ij,ij->j", X, X) @ reliability**2 / len(X) or 1
        prior_evidence = np.sqrt(arrays.prior_events) * arrays.prior_z * (reliability > 0)
        return cls(
            X,
            arrays.y,
            arrays.cohort,
            coverage,
            reliability,
            GramMatrix(X, reliability / np.sqrt(scale)),
            arrays.prior_events,
            prior_evidence,
            X @ (prior_evidence * reliability**2) / scale,
        )

    def drop_prior(self) -> Self:
        return replace(
            self,
            prior_events=0.0,
            prior_evidence=np.zeros(len(self.prior_evidence)),
            prior_similarity=np.zeros(len(self.y)),
        )

    def compute_evidence(self, folds: Sequence[np.ndarray]) -> list[Evidence]:
        """For each fold, combine the prior with the outcomes of its rows, which also weight it.

        The folds share each pass over `X`.
        """
        patient_weights = np.zeros((3, len(folds), len(self.y)))
        residuals, training_duals, prior_duals = patient_weights
        for k, rows in enumerate(folds):
            risk_sets = RiskSets(self.y, rows, strata=self.cohort)
            residuals[k] = risk_sets.compute_likelihood(np.zeros(len(self.y)))[1]
            # Ridge regression is solved in the dual, over patients. The prior's evidence is not in
            # the span of their expression, so it goes through the Woodbury identity.
            targets = np.column_stack([residuals[k], self.prior_similarity])[rows]
            duals = self.similarity.solve_penalised(rows, RIDGE_PENALTY, targets)
            training_duals[k, rows], prior_duals[k, rows] = duals.T
        products = patient_weights.reshape(-1, len(self.y)) @ self.X
        training_evidence, training_coefficients, projections = np.split(products, 3)
        prior_coefficients = (self.prior_evidence - projections) / RIDGE_PENALTY
        shrinkage_weights = np.array(
            [_compute_shrinkage_weights(self.reliability, row) for row in training_evidence]
        )
        prior_scores = (prior_coefficients * shrinkage_weights) @ self.X.T

        results = []
        for k, rows in enumerate(folds):
            event_count = int(self.y["event"][rows].sum())
            weight = _estimate_prior_weight(prior_scores[k, rows], residuals[k, rows], event_count)
            prior_events = weight**2 * self.prior_events
            evidence = Evidence(
                training_evidence[k],
                weight * self.prior_evidence,
                weight,
                prior_events / (prior_events + event_count or 1),
                training_coefficients[k] + weight * prior_coefficients[k],
                shrinkage_weights[k],
            )
            results.append(evidence)
        return results


def compute_prior_scores(training: Dataset, prior: Prior) -> pd.Series:
    """Pool the prior's columns into one z-score for each gene of `training`. Reads no outcome."""
    genes = training.expression.columns
    return pd.Series(_pool_columns(prior, genes)[0], genes, name="prior_z")


def combine_evidence(
    training: Dataset, prior: Prior, data: TrainingData | None = None
) -> pd.DataFrame:
    """Combine each gene's Cox score test with the prior by Stouffer's weighted method.

    Returns a table by gene with `training_z`, `prior_z`, `combined_z` and `prior_fraction`: the
    prior's fraction of the evidence in the direction of `combined_z`. `prior_weight`, from 0 to 1,
    and the effective number of events that follows from it, `prior_events`, are equal in all rows.
    A caller that already has the `data` of `training` and `prior` may pass it.
    """
    data = data or TrainingData.from_dataset(training, prior)
    (evidence,) = data.compute_evidence([np.arange(len(data.y))])
    observed = training.drop_unknown_outcomes()
    risk_sets = RiskSets(data.y, strata=data.cohort)
    training_z = risk_sets.compute_score_tests(observed.expression.to_numpy())
    events_by_cohort = observed.outcome["event"].groupby(observed.origin).sum()
    has_gene = observed.std.loc[events_by_cohort.index].notna().to_numpy()
    event_counts = events_by_cohort.to_numpy(float) @ has_gene
    prior_events = evidence.prior_weight**2 * data.prior_events

    sources = np.array([np.sqrt(event_counts) * training_z, evidence.prior])
    total_events = event_counts + prior_events * (evidence.prior != 0)
    combined_z = sources.sum(axis=0) / np.sqrt(total_events.clip(min=1))
    support = (sources * np.sign(sources.sum(axis=0))).clip(min=0)
    return pd.DataFrame(
        {
            "training_z": training_z,
            "prior_z": compute_prior_scores(training, prior),
            "combined_z": combined_z,
            "prior_fraction": support[1] / np.where(support.any(axis=0), support.sum(axis=0), 1),
            "prior_weight": evidence.prior_weight,
            "prior_events": prior_events,
        },
        index=training.expression.columns,
    )


def scale_to_unit(values: np.ndarray) -> np.ndarray:
    """Divide each column by its root mean square. A column of zeros is unchanged."""
    root_mean_square = np.sqrt(np.mean(values**2, axis=0))
    return values / np.where(root_mean_square > 0, root_mean_square, 1)


def _pool_columns(prior: Prior | None, genes: pd.Index) -> tuple[np.ndarray, float]:
    """One z-score for each of `genes`, 0 if the prior lacks it, and their effective events."""
    pooled, events = _pool_all_genes(prior)
    return np.append(pooled, 0.0)[find_positions(genes, pooled.index)], events


@lru_cache(maxsize=1)  # random signatures and folds fit many times with one prior
def _pool_all_genes(prior: Prior | None) -> tuple[pd.Series, float]:
    """Centring removes a shift common to all genes, which reflects sample quality.

    It uses all rows of the prior, since the genes of a short list may share a true effect.
    """
    z_scores = pd.DataFrame() if prior is None else prior.z_scores.dropna(how="all").astype(float)
    if prior is None or z_scores.empty:
        return pd.Series(index=pd.Index([], str), dtype=float), 0.0
    columns = scale_to_unit((z_scores - z_scores.mean()).fillna(0).to_numpy())
    is_target = z_scores.columns.isin(prior.target_columns)
    target = scale_to_unit(columns[:, is_target].sum(axis=1))
    others = scale_to_unit(columns[:, ~is_target].sum(axis=1))
    evidence = np.sqrt(TARGET_EVENTS) * target + np.sqrt(OTHER_EVENTS) * others
    return pd.Series(scale_to_unit(evidence), z_scores.index), float(np.mean(evidence**2))


def _estimate_prior_weight(score: np.ndarray, residuals: np.ndarray, event_count: int) -> float:
    """The posterior mean slope of the prior's `score`, over `EXPECTED_PRIOR_SLOPE`, in [0, 1].

    The log partial likelihood is approximated by a quadratic, with an information of 1 per event.
    """
    if not score.std():
        return 0.0
    gradient = residuals @ score / score.std()
    precision = 1 / EXPECTED_PRIOR_SLOPE**2
    slope = (gradient + precision * EXPECTED_PRIOR_SLOPE) / (event_count + precision)
    return float(np.clip(slope / EXPECTED_PRIOR_SLOPE, 0, 1))


def _compute_reliability(std: np.ndarray) -> np.ndarray:
    """Map each gene's `std` to [0, 1], and the median to 0.5: low variance is mostly noise."""
    noise_variance = np.median(std[std > 0]) ** 2 if std.any() else 1
    return std**2 / (std**2 + noise_variance)


def _compute_shrinkage_weights(reliability: np.ndarray, association: np.ndarray) -> np.ndarray:
    """Raise `reliability` towards 1 for genes whose `association` exceeds the null maximum."""
    squares = association**2
    mean_square = squares.sum() / max(np.count_nonzero(squares), 1) or 1
    return reliability + (1 - reliability) * expit(squares / mean_square / 2 - np.log(len(squares)))
