"""The recommended signature: a few genes that approximate a model on all genes.

The top genes of a univariate screen are often selected by sampling noise. A ridge model on all
genes averages that noise out, and its score, unlike survival, is observed for every patient without
noise. See `docs/signature.md`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import softmax

from rrsf._utils.arrays import compute_weighted_sums
from rrsf._utils.errors import InputError
from rrsf._utils.seeds import create_rng
from rrsf.learners.evidence import Evidence, TrainingData, combine_evidence, scale_to_unit
from rrsf.learners.fitted import FittedModel, LinearScore
from rrsf.learners.folds import split_folds
from rrsf.learners.prior import Prior
from rrsf.study.dataset import Dataset
from rrsf.survival.risk_sets import RiskSets

NOISE_VARIANCE = 3.0
"""The variance that another laboratory is assumed to add to a z-score. It favours equal weights."""
SHORTLIST_FACTOR = 50
"""The number of shortlisted genes per gene of the signature."""
N_FOLDS = 10
SLOPES = np.linspace(0.01, 4, 400)
"""The log hazard ratios that a standard deviation of the score may have."""


def fit_signature(
    training: Dataset, signature_genes: int, seed: int, prior: Prior | None = None
) -> FittedModel:
    """A linear score on at most `signature_genes` genes, in units of log hazard ratio.

    `seed` sets the folds, which scale the coefficients and do not affect the choice of genes.
    """
    return _fit_scaled(training, TrainingData.from_dataset(training, prior), signature_genes, seed)


def fit_comparator(
    training: Dataset, data: TrainingData, signature_genes: int, seed: int
) -> FittedModel:
    """`fit_signature` without the prior of `data`, which is built from `training`."""
    return _rename_to_comparator(_fit_scaled(training, data.drop_prior(), signature_genes, seed))


def _fit_scaled(
    training: Dataset, data: TrainingData, signature_genes: int, seed: int
) -> FittedModel:
    is_observed = training.outcome["time"].notna().to_numpy()
    expression = training.expression.to_numpy()

    strata = 2 * data.cohort + data.y["event"]
    splits = list(split_folds(strata, N_FOLDS, create_rng(seed, "signature")))
    folds = [np.arange(len(data.y)), *(train_rows for train_rows, _ in splits)]

    def scale_weights(weights: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weights, and every patient's score. Unit variance makes folds comparable."""
        scores = compute_weighted_sums(expression, weights[weights != 0], np.flatnonzero(weights))
        std = scores[is_observed][rows].std() or 1
        return weights / std, scores / std

    fold_weights = distil_weights(data, signature_genes, folds)
    (weights, prevalidated), *fits = map(scale_weights, fold_weights, folds, strict=True)
    cv_scores = np.empty(len(data.y))
    for (_, test_rows), (_, scores) in zip(splits, fits, strict=True):
        cv_scores[test_rows] = scores[is_observed][test_rows]
    slope = _estimate_slope(data, cv_scores)
    prevalidated[is_observed] = cv_scores
    return _build_model(training, slope * weights, slope * prevalidated)


def fit_unscaled_signatures(
    training: Dataset, signature_genes: int, prior: Prior | None
) -> list[FittedModel]:
    """`fit_signature`, and with `prior` also without it, each up to a positive factor.

    That factor takes `N_FOLDS` more fits, and changes neither a C-index nor a risk group.
    """
    data = TrainingData.from_dataset(training, prior)
    models = [_build_model(training, distil_weights(data, signature_genes)[0])]
    if prior:
        (weights,) = distil_weights(data.drop_prior(), signature_genes)
        models.append(_rename_to_comparator(_build_model(training, weights)))
    return models


def _rename_to_comparator(model: FittedModel) -> FittedModel:
    return replace(model, name="signature_no_prior", label="Signature without the prior")


def _build_model(
    training: Dataset, weights: np.ndarray, prevalidated: np.ndarray | None = None
) -> FittedModel:
    if not weights.any():
        raise InputError(f"No gene varies in {training.name}. Check its expression values.")
    order = np.argsort(-np.abs(weights), kind="stable")[: np.count_nonzero(weights)]
    scorer = LinearScore.from_coefficients(training.expression.columns[order], weights[order])
    label = "Recommended signature"
    return FittedModel.from_scorer("signature", label, scorer, training, prevalidated=prevalidated)


def explain_signatures(
    signatures: Iterable[FittedModel],
    training: Dataset,
    prior: Prior,
    data: TrainingData | None = None,
) -> list[pd.DataFrame]:
    """For each signature, a row for each gene: `gene`, `symbol` and `combine_evidence`'s columns.

    `training` and `prior` are the arguments that `fit_signature` had, and `data` is as for
    `combine_evidence`.
    """
    table = training.genes[["symbol"]].join(combine_evidence(training, prior, data))
    return [table.loc[model.scorer.genes].rename_axis("gene").reset_index() for model in signatures]


def distil_weights(
    data: TrainingData, size: int, folds: Sequence[np.ndarray] = ()
) -> list[np.ndarray]:
    """Weights for all genes, at most `size` of them not 0, from the outcomes of each fold's rows.

    By default there is one fold, with all patients.
    """
    folds = folds or [np.arange(len(data.y))]
    evidence_by_fold = data.compute_evidence(folds)
    products = np.array([fold.coefficients * fold.shrinkage_weights for fold in evidence_by_fold])
    # Cubing lets the genes with strong evidence outweigh the many with weak evidence.
    scores = (products * products**2) @ data.X.T
    targets = np.zeros_like(scores)
    for target, score, rows in zip(targets, scores, folds, strict=True):
        target[rows] = score[rows] - score[rows].mean()
    covariances = targets @ data.X / np.sqrt(data.coverage)
    fit = partial(_fit_sparse_weights, data.X, size)
    return list(map(fit, folds, evidence_by_fold, covariances, strict=True))


def _fit_sparse_weights(
    X: np.ndarray, size: int, rows: np.ndarray, evidence: Evidence, covariance: np.ndarray
) -> np.ndarray:
    """`covariance` is that of each gene with the score to approximate."""
    covariance = scale_to_unit(covariance)
    # The covariance is that of the training platform alone. The prior was measured on another,
    # so a gene that both support is more likely to transfer.
    covariance += evidence.prior_fraction * scale_to_unit(evidence.training + evidence.prior)

    selection_scores = covariance * evidence.shrinkage_weights
    shortlist = np.argsort(-np.abs(selection_scores), kind="stable")[: SHORTLIST_FACTOR * size]
    shortlisted = X[:, shortlist][rows]
    selected = _select_greedily(shortlisted, selection_scores[shortlist], size)
    x = shortlisted[:, selected]
    genes = shortlist[selected]
    weights = np.zeros(len(covariance))
    noisy_covariance = x.T @ x / len(rows) + NOISE_VARIANCE * np.eye(len(genes))
    weights[genes] = np.linalg.solve(noisy_covariance, covariance[genes])
    return weights


def _estimate_slope(data: TrainingData, scores: np.ndarray) -> float:
    """The posterior mean under a half-normal prior. It is positive, so no score is flipped."""
    risk_sets = RiskSets(data.y, strata=data.cohort)
    likelihoods = [risk_sets.compute_likelihood(slope * scores)[0] for slope in SLOPES]
    return float(softmax(likelihoods - SLOPES**2 / 2) @ SLOPES)


def _select_greedily(X: np.ndarray, selection_scores: np.ndarray, size: int) -> list[int]:
    """Greedily select up to `size` columns of `X`.

    Each step maximises the sum of the absolute `selection_scores` divided by the standard deviation
    of the signed sum of the columns, including `NOISE_VARIANCE`.
    """
    signed = X * np.sign(selection_scores)
    selection_scores = np.abs(selection_scores)
    variances = (signed**2).mean(axis=0)
    covariance_with_sum = np.zeros(len(selection_scores))
    selected: list[int] = []
    is_available = selection_scores > 0
    sum_variance = 0.0
    while len(selected) < size and is_available.any():
        new_variances = sum_variance + 2 * covariance_with_sum + 1 + NOISE_VARIANCE
        new_sums = selection_scores[selected].sum() + selection_scores
        best = int(np.argmax(is_available * new_sums / np.sqrt(new_variances)))
        covariance_with_best = signed[:, best] @ signed / len(X)
        # Exclude the selected column and its duplicates.
        is_available &= covariance_with_best**2 < 0.999 * variances * variances[best]
        selected.append(best)
        sum_variance = new_variances[best]
        covariance_with_sum = covariance_with_sum + covariance_with_best
    return selected
