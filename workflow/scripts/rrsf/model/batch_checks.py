"""Whether new values lie on a training cohort's scale, and whether they were selected by risk.

`expression` is as `match_genes` returns it. Distances are in training standard deviations. The
limits lie beyond what held-out patients of real cohorts reach; docs/prediction.md has the rates.
"""

import numpy as np
import pandas as pd
from scipy.special import bdtr

from rrsf.io.cells import format_truncated_list
from rrsf.learners.fitted import LinearScore
from rrsf.model.model import Model
from rrsf.model.provenance import TrainingCohort
from rrsf.model.scoring import score_patients
from rrsf.preprocessing.standardise import MIN_BATCH_SIZE

MIN_REFERENCE_GENES = 20
MAX_REFERENCE_DISTANCE = 2.0
"""Of one sample's median reference gene. For a batch it falls towards `MAX_REFERENCE_OFFSET`."""
MAX_REFERENCE_OFFSET = 1.0
MAX_REFERENCE_SHIFT = 1.4
"""Of one sample's median signed z-score: on another scale, most genes move the same way."""
MAX_SD_RATIO = 2.0
MAX_Z_SCORE = 5.0
"""Z-scores are clipped to this, so that one outlying gene does not dominate."""
MAX_SIGNATURE_DISTANCE = 2.75
"""Of one sample's root mean square over the model's genes, if no reference genes are present."""
MAX_CONFIRMED_DISTANCE = 4.0
"""The same, once the reference genes have confirmed the scale."""
MIN_SIGNATURE_DISTANCE = 0.4
MAX_SIGNATURE_OFFSET = 0.8
"""Of a large batch at equal risk. Tripled at `MIN_BATCH_SIZE` samples, which extrapolate worse."""

MAX_SELECTED_OFFSET = 0.5
MAX_GROUP_RATIO = 0.3
"""A selected batch has at most this multiple of the training fraction in one risk group."""
MAX_GROUP_P = 0.005
MAX_RISK_SD_RATIO = 0.8


def find_scale_mismatch(
    model: Model, cohort: TrainingCohort, expression: pd.DataFrame
) -> str | None:
    """The evidence that the values are not on the scale of `cohort`, or None.

    Reference genes are the better evidence, since a patient's risk moves all the model's genes.
    """
    reference = _standardise_genes(
        expression, model.reference_genes, cohort.reference_mean, cohort.reference_sd
    )
    has_reference = reference.shape[1] >= MIN_REFERENCE_GENES
    if has_reference and (mismatch := _check_reference_genes(reference)):
        return mismatch
    z_scores = _standardise_genes(expression, model.scorer.genes, cohort.mean, cohort.sd)
    if z_scores.empty:
        return None
    distance = np.sqrt((z_scores.clip(-MAX_Z_SCORE, MAX_Z_SCORE) ** 2).mean(axis=1))
    limit = MAX_CONFIRMED_DISTANCE if has_reference else MAX_SIGNATURE_DISTANCE
    # The mean over very few genes varies more.
    limit = max(limit, 0.9 * MAX_Z_SCORE / np.sqrt(z_scores.shape[1]))
    if (distance > limit).any():
        return _describe_samples(distance[distance > limit], "the model's genes")
    if has_reference or len(expression) < MIN_BATCH_SIZE:
        return None
    if np.sqrt((distance**2).mean()) < MIN_SIGNATURE_DISTANCE:
        return f"the model's genes vary {z_scores.std().median():.2f} times as much as in training"
    offset = _estimate_offset(
        z_scores, score_patients(model, expression, cohort)["risk"] - model.cutoff
    )
    if offset > MAX_SIGNATURE_OFFSET * (1 + 2 * MIN_BATCH_SIZE / len(expression)):
        return (
            f"at equal risk, the model's genes lie {offset:.1f} standard deviations from their "
            "training means"
        )
    return None


def find_risk_selection(
    model: Model, cohort: TrainingCohort, expression: pd.DataFrame
) -> str | None:
    """The evidence that a batch on the scale of `cohort` lacks one risk group, or None.

    An offset between laboratories also moves patients into one group, but it does not narrow the
    range of their risks, and it moves genes by more than those risks explain.
    """
    risk = score_patients(model, expression, cohort)["risk"]
    high_count = int((risk > model.cutoff).sum())
    is_high = high_count > cohort.high_risk_fraction * len(risk)
    other_count = len(risk) - high_count if is_high else high_count
    expected = 1 - cohort.high_risk_fraction if is_high else cohort.high_risk_fraction
    if (
        other_count > MAX_GROUP_RATIO * expected * len(risk)
        or bdtr(other_count, len(risk), expected) > MAX_GROUP_P
        or find_scale_mismatch(model, cohort, expression)
    ):
        return None
    z_scores = _standardise_genes(expression, model.scorer.genes, cohort.mean, cohort.sd)
    offset = _estimate_offset(z_scores, risk - model.cutoff)
    if cohort.risk_sd is None:
        is_selected = _suggests_selection(model, cohort, z_scores, risk, offset)
    else:
        is_selected = risk.std() < MAX_RISK_SD_RATIO * cohort.risk_sd
    if not is_selected or offset > MAX_SELECTED_OFFSET:
        return None
    return (
        f"{len(risk) - other_count} of its {len(risk)} patients are "
        f"{'high' if is_high else 'low'} risk"
    )


def _standardise_genes(
    expression: pd.DataFrame, genes: np.ndarray, mean: np.ndarray, sd: np.ndarray
) -> pd.DataFrame:
    """Z-scores of those `genes` that have any. Missing values stay missing."""
    z_scores = (expression.reindex(columns=genes) - mean) / np.where(sd > 0, sd, np.nan)
    return z_scores.dropna(axis=1, how="all")


def _check_reference_genes(z_scores: pd.DataFrame) -> str | None:
    distance = z_scores.abs().median(axis=1)
    is_far = distance > MAX_REFERENCE_DISTANCE
    is_far |= z_scores.median(axis=1).abs() > MAX_REFERENCE_SHIFT
    is_far &= z_scores.count(axis=1) >= MIN_REFERENCE_GENES
    if is_far.any():
        return _describe_samples(distance[is_far], "the reference genes")
    offset = z_scores.median().abs().median()
    sampling_allowance = (MAX_REFERENCE_DISTANCE - MAX_REFERENCE_OFFSET) / np.sqrt(len(z_scores))
    if offset > MAX_REFERENCE_OFFSET + sampling_allowance:
        return f"the reference genes lie {offset:.1f} standard deviations from their training means"
    ratio = z_scores.std().median()
    if len(z_scores) >= MIN_BATCH_SIZE and not 1 / MAX_SD_RATIO < ratio < MAX_SD_RATIO:
        return f"the reference genes vary {ratio:.2f} times as much as in training"
    return None


def _describe_samples(distance: pd.Series, genes: str) -> str:
    return (
        f"in {format_truncated_list(distance.index, 3)}, {genes} lie {distance.min():.1f} or more "
        "standard deviations from their training means"
    )


def _estimate_offset(z_scores: pd.DataFrame, risk_minus_cutoff: pd.Series) -> float:
    """The root mean square z-score at the cut-off risk, corrected for sampling error.

    It extrapolates each gene's regression on the risk, which selection by risk leaves unchanged.
    """
    centred = risk_minus_cutoff - risk_minus_cutoff.mean()
    slopes = (z_scores - z_scores.mean()).mul(centred, axis=0).sum() / ((centred**2).sum() or 1)
    leverage = 1 + risk_minus_cutoff.mean() ** 2 / (risk_minus_cutoff.var() or np.inf)
    return _compute_corrected_rms(z_scores - np.outer(risk_minus_cutoff, slopes), leverage)


def _compute_corrected_rms(residuals: pd.DataFrame, leverage: float = 1) -> float:
    """The root mean square of the columns' means, less twice their sampling variance."""
    error_variance = residuals.var() * leverage / residuals.count()
    return float(np.sqrt(max((residuals.mean() ** 2 - 2 * error_variance).mean(), 0)))


def _suggests_selection(
    model: Model, cohort: TrainingCohort, z_scores: pd.DataFrame, risk: pd.Series, offset: float
) -> bool:
    """For format 1, which lacks the standard deviation of the training risks."""
    # Genes that predict one outcome correlate along their signs, which only adds variance.
    if isinstance(model.scorer, LinearScore):
        coefficients = model.scorer.coefficients[model.genes.index.isin(z_scores.columns)]
        if risk.std() < MAX_RISK_SD_RATIO * np.linalg.norm(coefficients):
            return True
    # Otherwise the risks must explain the genes' means better than one shift of all values does.
    unit_shift = 1 / cohort.get_scale(model.genes.index).std[z_scores.columns]
    shift = unit_shift @ z_scores.mean() / (unit_shift @ unit_shift)
    return offset < _compute_corrected_rms(z_scores - shift * unit_shift) / 1.5
